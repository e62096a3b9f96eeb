#include "engine/triage/rewrite.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "engine/base/text.h"
#include "engine/css/vendor.h"
#include "engine/triage/atoms.h"
#include "engine/triage/vocabulary.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;

// "border" for "-webkit-border-top-color". A minifier's code is divided by shorthand, and its bugs
// with it. Ids are made of these, so they must not follow the browser's wider familyOf.
std::string rootOf(std::string_view property) {
  static const std::map<std::string_view, std::string_view> kJoined = {
      {"translate", "transform"}, {"rotate", "transform"}, {"scale", "transform"},
      {"align", "place"},         {"justify", "place"},    {"top", "inset"},
      {"right", "inset"},         {"bottom", "inset"},     {"left", "inset"},
      {"line", "font"},           {"min", "width"},        {"max", "width"},
      {"height", "width"}};
  if (property.starts_with("--")) return "--*";
  const std::vector<std::string_view> words = split(css::unprefixed(property), "-");
  // These stand beside the shorthand of their first word, and not under it.
  const bool isApart =
      words.size() > 1 && (words[0] == "text" || isOneOf(words[1], "image radius origin border")) &&
      words[0] != "background" && property != "mask-image" && property != "mask-origin";
  if (isApart) return cat(words[0], '-', words[1]);
  const auto joined = kJoined.find(words[0]);
  return std::string(joined != kJoined.end() ? joined->second : words[0]);
}

Names rootsOf(const Names& properties) {
  Names roots;
  for (const std::string& property : properties) roots.insert(rootOf(property));
  return roots;
}

// Where a mistake was made, and the words that tell it from others there.
struct Edit {
  std::string place;
  Names words;
};

// A function that the tool has worked out, whichever property it was in.
std::optional<Edit> foldingOf(const Vocabulary& in, const Vocabulary& out, Charge charge) {
  Names folded = in.functions - out.functions;
  if (in.keywords.contains("from") && !out.keywords.contains("from")) {
    const bool hasAlpha = in.marks.contains("/") || in.marks.contains("<alpha>") ||
                          in.keywords.contains("transparent");
    return Edit{"relative colour", {hasAlpha ? "<alpha>" : "from"}};
  }
  if (in.functions.contains("color-mix(")) {
    if (!folded.contains("color-mix(")) return Edit{"color-mix(", {"kept"}};
    const char* detail = in.keywords.contains("hue") ? "hue" : "mixed";
    const bool isInRgb = in.keywords.contains("hsl") || in.keywords.contains("hwb");
    return Edit{"color-mix(", {detail, isInRgb ? "hsl" : "lab"}};
  }
  Names math;
  std::ranges::copy_if(folded, std::inserter(math, math.end()), isMath);
  if (math.empty()) return std::nullopt;
  // Any function can give a result that does not fit, so that is about the result.
  if (out.numbers.contains("<huge>")) return Edit{"math", {"<huge>"}};
  if (out.marks.contains("+") || out.marks.contains("-")) return Edit{"math", {"<unwrapped>"}};
  const bool isNegative = out.numbers.contains("<negative>");
  if (charge != Charge::kChangesMeaning || (isNegative && !math.contains("round(")))
    return Edit{"math", {isNegative ? "<negative>" : "<out of range>"}};
  if (math.size() > 1) math.erase("calc(");
  return Edit{"math", {*math.rbegin()}};
}

Edit editOfRules(const Vocabulary& in) {
  if (in.conditions.contains("<math>")) return {"rules", {"<math>"}};
  if (in.selectors.contains("<prefix>")) return {"rules", {"<prefix>"}};
  const bool isNested = in.rules.contains(kNestedAtom);
  // A list that forgives drops what the parser does not know.
  const Names signs = in.selectors + in.conditions;
  if (!isNested && (signs.contains("/") || signs.contains("*"))) return {"rules", {"<forgiven>"}};
  if (isNested && in.selectors.contains("<pseudo-element>"))
    return {"rules", {kNestedAtom, "<pseudo-element>"}};
  const Names atRules = in.rules - Names{kNestedAtom};
  if (!atRules.empty()) {
    Names logic;
    std::ranges::set_intersection(in.conditions,
                                  Names{"not", "or", "style", "selector", "supports"},
                                  std::inserter(logic, logic.end()));
    return {"rules", (logic.empty() ? in.rules : atRules) + logic};
  }
  if (isNested && in.selectors.contains("&")) return {"rules", {kNestedAtom, "&"}};
  Names functional;
  std::ranges::copy_if(in.selectors, std::inserter(functional, functional.end()),
                       [](const std::string& each) { return each.ends_with('('); });
  // A list is rewritten as a whole, for the sake of whichever selector is in it.
  if (in.selectors.contains(",")) return {"rules", in.rules + Names{","}};
  return {"rules", in.rules + (functional.empty() ? in.selectors : Names{*functional.rbegin()})};
}

Edit editOf(const Vocabulary& in, const Vocabulary& out, Charge charge) {
  const bool hasVar = in.functions.contains("var(");
  if (in.marks.contains("!important")) return {"importance"};
  if (in.rules.contains("@keyframes") && out.declared.empty()) return {"emptied", {"@keyframes"}};
  if (auto folding = foldingOf(in, out, charge)) return std::move(*folding);
  if (in.numbers.contains("<huge>")) return {"number", {"<huge>"}};
  const bool hasGroups = std::ranges::any_of(in.rules, [](const std::string& rule) {
    return isOneOf(rule, "@media @supports @container @scope @layer @import @starting-style");
  });
  if (!in.selectors.empty() || hasGroups || in.rules.contains(kNestedAtom)) {
    Edit edit = editOfRules(in);
    if (charge != Charge::kChangesMeaning) edit.words.insert("<invalid>");
    return edit;
  }
  Names roots = rootsOf(in.properties);
  if (roots.size() > 1) roots.erase("--*");
  // An at-rule that defines something is written by one piece of code.
  if (const Names defining = in.rules - Names{"@keyframes"}; !defining.empty())
    return {"descriptors", defining};
  // Declarations with var() are kept apart from the rest, and those with a prefix beside them.
  if (hasVar && !in.properties.contains("--*"))
    return {"var", {in.hasVendorPrefix ? "<prefix>" : "var("}};
  // What a minifier does not know, it writes out before what it does.
  if (in.declared != out.declared && std::ranges::is_permutation(in.declared, out.declared) &&
      charge == Charge::kChangesMeaning)
    return {"order", {hasVar ? "var(" : "", in.hasVendorPrefix && !hasVar ? "<prefix>" : ""}};
  if (in.hasVendorPrefix && in.declared.size() > 1)
    return {"prefix", roots.contains("box") ? Names{"box"} : roots};
  if (in.declared.size() == 1) {
    const auto gradient = std::ranges::find_if(
        in.functions, [](const std::string& each) { return each.ends_with("gradient("); });
    if (const Names folded = in.functions - out.functions; !folded.empty())
      return {"function", {*folded.begin()}};
    if (gradient != in.functions.end()) return {"function", {"gradient("}};
  }
  return {"properties", roots};
}

// The atoms of the last item that has one of these words, and any others of them as its context.
Clues cluesOf(std::string_view source, const std::string& place, const Names& words) {
  const css::Tree tree(source);
  const std::vector<TokenAtoms> atoms = atomsOfTokens(tree);
  const bool isAboutProperties = isOneOf(place, "properties prefix var order");
  Clues clues;
  uint32_t anchorItem = css::kNone;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const auto& [part, exact, general] = atoms[at];
    const bool isName = (tree[at].kind == kFunction && !tree.isDashed(at)) ||
                        tree[at].kind == kAtKeyword || isPseudo(part);
    const bool isSubject = (part == Part::kProperty && isAboutProperties && !tree.isDashed(at)) ||
                           (tree[at].isNumeric() && place == "number") ||
                           (exact == "important" && place == "importance");
    std::string clue = words.contains(general) ? general : "";
    if (words.contains(exact) || isSubject || (isName && clue.empty())) clue = exact;
    if (clue.empty()) continue;
    const uint32_t item = itemOfToken(tree, at);
    if (std::exchange(anchorItem, item) != item) clues.moveAnchorToContext();
    clues.anchor.push_back(std::move(clue));
  }
  return clues;
}

}  // namespace

Rewrite describeRewrite(std::string_view reduced, const Objection& objection) {
  const std::string& output = *objection.result.output;
  const auto [place, words] = editOf(Vocabulary(reduced), Vocabulary(output), objection.charge);
  const bool isInvalid = objection.charge != Charge::kChangesMeaning;
  return {cat(place, ' ', join(words, " ")),
          cat(isInvalid ? "writes invalid CSS for " : "changes the meaning of ",
              abridged(trim(reduced), 120)),
          cluesOf(reduced, place, words)};
}

}  // namespace fuzzer
