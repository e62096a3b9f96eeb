#include "engine/meaning/browser/definitions.h"

#include <algorithm>
#include <charconv>

#include "engine/base/text.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;
using css::TokenKind;
using Descriptors = std::map<std::string, std::string>;

constexpr std::string_view kImportConditions = "conditions";

struct Definition {
  std::string atRule;
  Descriptors descriptors;
  std::vector<uint32_t> items;
  bool isConditional = false;
};
using Definitions = std::map<std::string, Definition>;

bool isUnderCondition(const Sheet& sheet, uint32_t index) {
  for (uint32_t at = sheet.item(index).parent; at != kNone; at = sheet.item(at).parent) {
    if (sheet.parts[at].role == Role::kCondition) return true;
  }
  return false;
}

// Chromium writes each range as U+A or U+A-B.
std::string mergedRanges(std::string_view list) {
  std::vector<std::pair<uint32_t, uint32_t>> ranges;
  for (const std::string_view range : split(list, ", ")) {
    if (!range.starts_with("U+")) return std::string(list);
    const std::vector<std::string_view> ends = split(range.substr(2), "-");
    auto& [first, last] = ranges.emplace_back();
    std::from_chars(ends.front().begin(), ends.front().end(), first, 16);
    std::from_chars(ends.back().begin(), ends.back().end(), last, 16);
  }
  std::ranges::sort(ranges);
  const auto hex = [](uint32_t value) {
    std::array<char, 8> digits{};
    return std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
  };
  std::vector<std::string> merged;
  for (size_t i = 0; i < ranges.size();) {
    auto [first, last] = ranges[i];
    for (; i < ranges.size() && ranges[i].first <= last + 1; ++i) {
      last = std::max(last, ranges[i].second);
    }
    merged.push_back(cat("U+", hex(first), '-', hex(last)));
  }
  return join(merged, ", ");
}

// One spelling for each meaning of a descriptor of @font-face, and none for its default.
std::string plainFontValue(const std::string& name, const std::string& value) {
  static const Descriptors kKeywords = {
      {"bold", "700"},      {"ultra-condensed", "50%"},  {"extra-condensed", "62.5%"},
      {"condensed", "75%"}, {"semi-condensed", "87.5%"}, {"semi-expanded", "112.5%"},
      {"expanded", "125%"}, {"extra-expanded", "150%"},  {"ultra-expanded", "200%"}};
  if (name == "font-family") return lowercase(replaceAll(value, "\"", ""));
  if (name == "unicode-range") {
    const std::string merged = mergedRanges(value);
    return merged == "U+0-10ffff" ? "" : merged;
  }
  if (value == "auto" || value == "normal") return "";
  if (!isOneOf(name, "font-weight font-stretch font-width font-style size-adjust")) return value;
  std::vector<std::string> words;
  for (const std::string_view written : split(value, " ")) {
    std::string word(written);
    if (kKeywords.contains(word)) word = kKeywords.at(word);
    if (word == "normal") word = name == "font-weight" ? "400" : "100%";
    if (words.empty() || words.back() != word) words.push_back(std::move(word));
  }
  const std::string plain = join(words, " ");
  if (plain == "oblique 14deg") return "oblique";
  return plain == "400" || plain == "100%" || plain == "oblique 0deg" ? "" : plain;
}

Descriptors importDescriptors(const css::Tree& tree) {
  Descriptors descriptors;
  for (const uint32_t at : tree.components(tree.items()[0].head)) {
    if (descriptors.empty()) {
      const bool isWrapped = tree[at].kind == TokenKind::kFunction;
      const uint32_t url = isWrapped ? tree.skipTrivia(tree.inside(at)) : at;
      descriptors["url"] = cssString(url < tree.size() ? tree.value(url) : "");
      continue;
    }
    if (tree.is(at, TokenKind::kIdent, "all")) continue;
    const std::string_view text = tree.text({at, tree.after(at)});
    const bool isLayer = nameAt(tree, at) == "layer";
    descriptors[std::string(isLayer ? "layer" : kImportConditions)] += cat(text, ' ');
  }
  return descriptors;
}

Descriptors descriptorsOf(const css::Tree& tree, const std::string& atRule) {
  if (atRule == "import") return importDescriptors(tree);
  Descriptors descriptors;
  for (const css::Item& item : tree.items()) {
    if (item.kind != css::ItemKind::kDeclaration) continue;
    std::string name = tree.value(item.tokens.begin);
    std::string value(trim(tree.text(item.head)));
    if (atRule == "page" && (item.parent != 0 || !isOneOf(name, kPageDescriptors))) continue;
    if (atRule == "font-face") value = plainFontValue(name, value);
    if (atRule == "property" && name == "syntax") std::erase_if(value, isSpace);
    if (item.parent != 0) name = cat(tree.text(tree.items()[item.parent].tokens.begin), ' ', name);
    if (!value.empty()) descriptors[name] = std::move(value);
  }
  if (atRule == "function") descriptors["parameters"] = trim(tree.text(tree.items()[0].head));
  return descriptors;
}

Definitions definitionsOf(const Sheet& sheet, Chromium& chromium) {
  Definitions definitions;
  std::map<std::string, std::set<Descriptors>> unnamed;
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    const Part& part = sheet.parts[index];
    const bool isPage = part.role == Role::kPropertyList && part.name == "page";
    if (!part.isLive || (part.role != Role::kDefinition && !isPage)) continue;
    const std::string_view written = sheet.tree.text(sheet.item(index).tokens);
    // Chromium leaves out the conditions of an @import whose supports() fails.
    std::string_view text = part.name == "import" ? written : part.serialization;
    if (isPage) text = chromium.answer(Question::kSerialize, written);
    const css::Tree tree(text);
    if (tree.items().empty()) continue;
    Descriptors descriptors = descriptorsOf(tree, part.name);
    if (descriptors.empty()) continue;
    const css::Range head = tree.trimmed(tree.items()[0].head);
    std::string label(trim(cat('@', part.name, ' ', tree.text(head))));
    if (part.name == "function") label = cat("@function ", tree.value(head.begin));
    if (isOneOf(part.name, "font-face import")) {
      if (!unnamed[part.name].insert(descriptors).second) continue;
      label = cat('@', part.name, " number ", unnamed[part.name].size());
    }
    Definition& definition = definitions[label];
    if (isOneOf(part.name, "page font-feature-values")) descriptors.merge(definition.descriptors);
    definition.atRule = '@' + part.name;
    definition.descriptors = std::move(descriptors);
    definition.items.push_back(index);
    definition.isConditional |= isUnderCondition(sheet, index);
  }
  return definitions;
}

// Named layers by first mention, or nothing if a condition has a say in that.
std::vector<std::string> layersOf(const Sheet& sheet, std::vector<uint32_t>* offsets = nullptr) {
  std::vector<std::string> layers;
  std::set<std::string> known;
  std::map<uint32_t, std::string> paths;
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    if (!sheet.parts[index].isLive || sheet.parts[index].role != Role::kLayer) continue;
    uint32_t outer = sheet.item(index).parent;
    while (outer != kNone && !paths.contains(outer)) outer = sheet.item(outer).parent;
    paths[index] = cat('(', index, ')');
    for (const css::Range name : sheet.tree.splitAtCommas(sheet.item(index).head)) {
      std::string path = outer == kNone ? "" : paths[outer];
      for (const uint32_t at : sheet.tree.components(name)) {
        if (sheet.tree[at].kind != TokenKind::kIdent) continue;
        paths[index] = path += cat(path.empty() ? "" : ".", sheet.tree.value(at));
        if (path.starts_with('(') || !known.insert(path).second) continue;
        if (isUnderCondition(sheet, index)) return {};
        layers.push_back(path);
        if (offsets) offsets->push_back(sheet.offsetOf(index));
      }
    }
  }
  return layers;
}

void compareLayers(const Sheets& sheets, std::vector<Mismatch>& mismatches) {
  Evidence evidence{.element = "@layer", .property = "order"};
  std::array layers = {layersOf(*sheets[0], &evidence.offsets), layersOf(*sheets[1])};
  // Only the order among siblings counts, and a layer that is gone had nothing in it.
  const auto parentOf = [](const std::string& path) { return path.substr(0, path.rfind('.') + 1); };
  for (size_t side = 0; side < 2; ++side) {
    const std::set other(layers[1 - side].begin(), layers[1 - side].end());
    std::erase_if(layers[side], [&](const std::string& path) { return !other.contains(path); });
    std::ranges::stable_sort(layers[side], {}, parentOf);
  }
  if (layers[0] == layers[1]) return;
  evidence.before = join(layers[0], ", ");
  evidence.after = join(layers[1], ", ");
  evidence.reason = changeSentence(evidence);
  mismatches.push_back({Match::kUnequal, "@layer", std::move(evidence)});
}

std::vector<uint32_t> offsetsOf(const Sheet& sheet, const Definition& definition,
                                const std::string& descriptor) {
  std::vector<uint32_t> offsets;
  for (const uint32_t rule : definition.items) {
    for (uint32_t index = rule; index < sheet.item(rule).next; ++index) {
      const bool isCulprit = sheet.parts[index].name == descriptor;
      offsets.insert(isCulprit ? offsets.begin() : offsets.end(), sheet.offsetOf(index));
    }
  }
  return offsets;
}

}  // namespace

std::vector<Mismatch> compareDefinitions(const Sheets& sheets, Chromium& chromium) {
  std::array sides = {definitionsOf(*sheets[0], chromium), definitionsOf(*sheets[1], chromium)};
  for (const auto& entry : sides[1]) sides[0].try_emplace(entry.first, entry.second.atRule);
  std::vector<Mismatch> mismatches;
  for (auto& [label, before] : sides[0]) {
    Definition& after = sides[1][label];
    for (const auto& entry : after.descriptors) before.descriptors.try_emplace(entry.first);
    for (const auto& [name, value] : before.descriptors) {
      const std::string& other = after.descriptors[name];
      if (value == other) continue;
      // Chromium leaves out a style that is upright, unless math says so.
      const std::string omitted = name == "font-style" ? "oblique 0deg" : "";
      Match match =
          matchTokens(value.empty() ? omitted : value, other.empty() ? omitted : other, chromium);
      // Conditions have many spellings, and a rule under one that never holds may be dropped.
      const bool isLoose = (name == kImportConditions && !value.empty() && !other.empty()) ||
                           (before.isConditional && before.items.size() != after.items.size());
      if (isLoose) match = std::min(match, Match::kUnsure);
      if (match == Match::kEqual) continue;
      Evidence evidence{.element = label,
                        .property = name,
                        .before = std::string(trim(value)),
                        .after = std::string(trim(other)),
                        .offsets = offsetsOf(*sheets[0], before, name)};
      evidence.reason = changeSentence(evidence);
      mismatches.push_back({match, before.atRule, std::move(evidence)});
    }
  }
  compareLayers(sheets, mismatches);
  return mismatches;
}

}  // namespace fuzzer::meaning::browser
