#include "engine/meaning/browser/doubts.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "engine/base/text.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;

constexpr size_t kMaxInvalidItems = 16;
constexpr uint32_t kFallbackReach = 16;  // In items.

bool isDropped(const Sheet& sheet, uint32_t index) {
  const uint32_t parent = sheet.item(index).parent;
  return !sheet.parts[index].isKept && (parent == kNone || sheet.parts[parent].isLive);
}

// `&` cannot stand for a pseudo-element, so such a rule does nothing until a tool flattens it.
bool isInPseudoElement(const Sheet& sheet, uint32_t index) {
  const uint32_t parent = sheet.item(index).parent;
  const Role role = sheet.parts[index].role;
  return (role == Role::kStyleRule || role == Role::kScope) && parent != kNone &&
         sheet.parts[parent].hasPseudoElement;
}

bool isHalfKept(const Sheet& sheet, uint32_t index) {
  const Part& part = sheet.parts[index];
  return part.isLive && (part.isPartial || isInPseudoElement(sheet, index));
}

// Why the referee refuses this item itself, if it does.
std::optional<Verdict> faultOf(const Sheet& sheet, uint32_t index, const Referee& referee) {
  // Chromium drops an @import whose supports() fails.
  if (sheet.parts[index].name == "import" && contains(sheet.parts[index].spelling, "supports("))
    return {};
  Verdict verdict = referee.judge(sheet.isolated(index));
  if (verdict.validity != Validity::kInvalid) return {};
  const uint32_t parent = sheet.item(index).parent;
  const bool isInherited = parent != kNone && sheet.parts[parent].role != Role::kDefinition &&
                           referee.isInvalid(sheet.isolated(parent));
  return isInherited ? std::nullopt : std::optional(std::move(verdict));
}

bool isEmptyRule(const Sheet& sheet, uint32_t index) {
  const css::Item& item = sheet.item(index);
  return item.hasBlock() && item.next == index + 1 && item.kind != css::ItemKind::kAtRule;
}

// Each selector of a list counts alone, as tools split and join lists that stay unsupported.
std::vector<std::string> headsOf(const Sheet& sheet, uint32_t index) {
  if (sheet.parts[index].role != Role::kStyleRule) return {sheet.parts[index].spelling};
  std::vector<std::string> heads;
  for (const css::Range selector : sheet.tree.splitAtCommas(sheet.item(index).head)) {
    heads.push_back(spellingOf(sheet.tree, selector, Spaces::kCombine));
  }
  return heads;
}

std::vector<std::vector<std::string>> needsOf(const Sheet& sheet, uint32_t index) {
  const css::Tree& tree = sheet.tree;
  // A nested rule need not be inside what its parent selects.
  for (uint32_t at = index + 1; at < sheet.item(index).next; ++at) {
    if (sheet.item(at).hasBlock()) return {};
  }
  if (sheet.parts[index].role == Role::kDeclaration) index = sheet.item(index).parent;
  if (index == kNone || sheet.parts[index].role != Role::kStyleRule) return {};
  std::vector<std::vector<std::string>> needs;
  for (const css::Range selector : tree.splitAtCommas(sheet.item(index).head)) {
    std::vector<std::string>& names = needs.emplace_back();
    for (uint32_t at : tree.components(selector)) {
      if (tree[at].kind == css::TokenKind::kOpenSquare) at = tree.skipTrivia(tree.inside(at));
      if (at + 1 >= tree.size() || tree[at].kind != css::TokenKind::kIdent) continue;
      const bool isPseudo = at > 0 && tree[at - 1].kind == css::TokenKind::kColon;
      if (!isPseudo && !tree[at].isEscaped && !tree.isDelim(at + 1, '|'))
        names.push_back(nameAt(tree, at));
    }
  }
  return needs;
}

std::string wholeSpelling(const Sheet& sheet, uint32_t index) {
  std::string text;
  for (uint32_t at = index; at < sheet.item(index).next; ++at)
    text += sheet.parts[at].spelling + '\n';
  return text;
}

Evidence refusal(const Sheets& sheets, uint32_t index, const Verdict& verdict) {
  const Part& part = sheets[1]->parts[index];
  const css::Item& item = sheets[1]->item(index);
  Evidence evidence{.after = std::string(trim(sheets[1]->ownText(index)))};
  if (item.parent != kNone) evidence.element = trim(sheets[1]->ownText(item.parent));
  evidence.property = part.name.empty() ? "selector" : part.name;
  if (item.kind == css::ItemKind::kAtRule) evidence.property = '@' + part.name;
  if (part.role == Role::kJunk) evidence.property = "syntax";
  evidence.reason =
      cat("Chromium drops `", excerpt(evidence.after), "`, which is invalid: ", verdict.reason,
          verdict.reason.ends_with('.') ? "" : ".");
  for (uint32_t at = 0; at < sheets[0]->size(); ++at) {
    const Part& source = sheets[0]->parts[at];
    if (source.role == part.role && familyOf(source.name) == familyOf(part.name)) {
      evidence.offsets.push_back(sheets[0]->offsetOf(at));
    }
  }
  return evidence;
}

}  // namespace

Doubts::Doubts(const Sheets& sheets, const Referee& referee) {
  doubtUnsupported(sheets, referee);
  doubtNewVariables(sheets);
  doubtPrefixedFallbacks(sheets);
  doubtLoweredFlow(sheets);
  doubtStandardOverrides(sheets, referee);
  doubtLoweredDirection(sheets);
}

// For old browsers, a tool guesses :dir() from the language.
void Doubts::doubtLoweredDirection(const Sheets& sheets) {
  const auto rulesWith = [](const Sheet& sheet, std::string_view pseudo) {
    std::vector<uint32_t> rules;
    for (uint32_t index = 0; index < sheet.size(); ++index) {
      if (sheet.item(index).hasBlock() && contains(lowercase(sheet.parts[index].spelling), pseudo))
        rules.push_back(index);
    }
    return rules;
  };
  const std::vector<uint32_t> directed = rulesWith(*sheets[0], "dir(");
  if (directed.empty() || !rulesWith(*sheets[1], "dir(").empty()) return;
  const std::vector<uint32_t> guessed = rulesWith(*sheets[1], "lang(");
  if (guessed.empty()) return;
  if (reason_.empty()) reason_ = "The second sheet guesses :dir() from the language.";
  for (const uint32_t index : directed) cast(*sheets[0], index);
  for (const uint32_t index : guessed) cast(*sheets[1], index);
}

// A tool may drop a declaration that a standard one overrides, though Chromium lacks the second.
void Doubts::doubtStandardOverrides(const Sheets& sheets, const Referee& referee) {
  const Sheet& before = *sheets[0];
  for (uint32_t index = 0; index < before.size(); ++index) {
    const Part& part = before.parts[index];
    if (part.role != Role::kDeclaration || !isDropped(before, index)) continue;
    for (uint32_t earlier = index - std::min(index, kFallbackReach); earlier < index; ++earlier) {
      const Part& fallback = before.parts[earlier];
      if (fallback.name != part.name || !fallback.isLive) continue;
      if (std::ranges::count(sheets[1]->parts, fallback.spelling, &Part::spelling) > 0) continue;
      if (!referee.isValid(before.isolated(index))) break;
      if (reason_.empty()) reason_ = cat("Chromium lacks the value of ", part.name, " that wins.");
      cast(before, earlier);
    }
  }
}

// A tool that lowers logical properties has to guess the flow, which a sheet may set otherwise.
void Doubts::doubtLoweredFlow(const Sheets& sheets) {
  const auto setsFlow = [](const Part& part) {
    return isOneOf(unprefixed(part.name), "direction writing-mode");
  };
  const auto isLogical = [](const Part& part) {
    return part.role == Role::kDeclaration && !part.name.starts_with("--") &&
           (contains(part.name, "inline") || contains(part.name, "block") ||
            contains(part.name, "-start") || contains(part.name, "-end"));
  };
  const std::vector<Part>& parts = sheets[0]->parts;
  if (std::ranges::none_of(parts, setsFlow)) return;
  std::set<std::string_view> kept;
  for (const Part& part : sheets[1]->parts) {
    if (isLogical(part)) kept.insert(familyOf(part.name));
  }
  for (uint32_t index = 0; index < parts.size(); ++index) {
    if (!isLogical(parts[index]) || kept.contains(familyOf(parts[index].name))) continue;
    if (reason_.empty())
      reason_ = cat("What ", parts[index].name, " is lowered to depends on the flow.");
    cast(*sheets[0], index);
  }
}

// Where Chromium drops a declaration, it may take the prefixed one that a tool puts beside it.
void Doubts::doubtPrefixedFallbacks(const Sheets& sheets) {
  std::set<std::string_view> families;
  std::unordered_set<std::string_view> written;
  for (const Part& part : sheets[0]->parts) {
    if (part.role != Role::kDeclaration) continue;
    if (!part.isKept) families.insert(familyOf(part.name));
    if (contains(part.spelling, "-webkit-")) written.insert(part.spelling);
  }
  for (uint32_t index = 0; index < sheets[1]->size(); ++index) {
    const Part& part = sheets[1]->parts[index];
    if (part.role != Role::kDeclaration || !part.isLive || !contains(part.spelling, "-webkit-"))
      continue;
    if (written.contains(part.spelling) || !families.contains(familyOf(part.name))) continue;
    if (reason_.empty()) reason_ = cat("Chromium supports ", part.name, " only with a prefix.");
    cast(*sheets[1], index);
  }
}

// A tool may lower a feature to variables of its own, which it expects some sheet to define.
void Doubts::doubtNewVariables(const Sheets& sheets) {
  std::unordered_set<std::string> known;
  for (uint32_t at = 0; at < sheets[0]->tree.size(); ++at) {
    const css::Tree& tree = sheets[0]->tree;
    if (tree[at].kind == css::TokenKind::kIdent && tree.isDashed(at))
      known.insert(nameAt(tree, at));
  }
  const Sheet& after = *sheets[1];
  for (uint32_t index = 0; index < after.size(); ++index) {
    const Part& part = after.parts[index];
    if (after.item(index).kind != css::ItemKind::kDeclaration) continue;
    const auto isNew = [&](const std::string& name) { return !known.contains(lowercase(name)); };
    if (part.name.starts_with("--") && isNew(part.name)) newVariables_.insert(part.name);
    // They come in pairs, as switches. One alone is simply misnamed.
    if (std::ranges::count_if(variablesIn(after.tree, after.item(index).head), isNew) < 2) continue;
    if (reason_.empty())
      reason_ = cat('`', excerpt(after.ownText(index)), "` relies on new variables.");
    cast(after, index);
  }
  if (reason_.empty() && !newVariables_.empty()) {
    reason_ = cat("Only the second stylesheet has ", *newVariables_.begin(), '.');
  }
}

void Doubts::doubtUnsupported(const Sheets& sheets, const Referee& referee) {
  std::array<std::unordered_set<std::string>, 2> heads;
  std::array<std::unordered_set<std::string>, 2> wholes;
  for (size_t side = 0; side < 2; ++side) {
    const Sheet& sheet = *sheets[side];
    for (uint32_t index = 0; index < sheet.size(); ++index) {
      const Part& part = sheet.parts[index];
      if (part.isKept && !part.isPartial && !isHalfKept(sheet, index)) continue;
      for (std::string& head : headsOf(sheet, index)) heads[side].insert(std::move(head));
      if (isDropped(sheet, index)) wholes[side].insert(wholeSpelling(sheet, index));
    }
  }
  bool isFirstSound = true;
  for (size_t side = 0; side < 2; ++side) {
    const Sheet& sheet = *sheets[side];
    for (uint32_t index = 0; index < sheet.size(); ++index) {
      const Part& part = sheet.parts[index];
      const bool isLost = isDropped(sheet, index);
      if ((!isLost && !isHalfKept(sheet, index)) || isEmptyRule(sheet, index)) continue;
      // A test that fails in the second sheet alone fails in every browser or was written wrongly.
      if (side == 1 && !isLost && part.name == "supports") continue;
      const bool isHeadChanged = std::ranges::any_of(
          headsOf(sheet, index), [&](const auto& head) { return !heads[1 - side].contains(head); });
      if (!isHeadChanged && (!isLost || wholes[1 - side].contains(wholeSpelling(sheet, index)))) {
        continue;
      }
      if (reason_.empty()) {
        reason_ = cat("Chromium does not support `", excerpt(sheet.ownText(index)), "`.");
      }
      // A definition is kept or dropped by what it holds, too.
      if (!isHeadChanged && part.role != Role::kDefinition) continue;
      if (side == 0 && (isLost || part.isPartial)) isFirstSound = false;
      if (const auto fault = side == 1 && isLost ? faultOf(sheet, index, referee) : std::nullopt) {
        if (isFirstSound && invalidItems_.size() < kMaxInvalidItems)
          invalidItems_.push_back(refusal(sheets, index, *fault));
        continue;
      }
      cast(sheet, index);
    }
  }
}

void Doubts::cast(const Sheet& sheet, uint32_t index) {
  Shadow& shadow = shadows_.emplace_back(needsOf(sheet, index));
  for (uint32_t at = index; at < sheet.item(index).next; ++at) {
    const Part& part = sheet.parts[at];
    if (part.role == Role::kDeclaration) {
      shadow.names.emplace(familyOf(part.name));
      for (const std::string& name : part.longhands) shadow.names.emplace(familyOf(name));
      // Any value may be computed from these.
      shadow.isTotal |=
          part.name.starts_with("--") ||
          isOneOf(part.name,
                  "all font font-size font-family line-height direction writing-mode zoom");
    } else if (part.role == Role::kDescriptor) {
      shadow.names.insert("@ " + part.name);
      shadow.isTotal |= isOneOf(sheet.parts[sheet.item(at).parent].name, "function property");
    } else {
      if (sheet.item(at).kind == css::ItemKind::kAtRule) shadow.names.insert('@' + part.name);
      shadow.isTotal |=
          part.role == Role::kJunk ||
          isOneOf(part.name,
                  "property function namespace custom-media custom-selector mixin apply layer");
    }
  }
}

bool Doubts::coverProperty(std::string_view property, std::string_view values,
                           std::string_view html) const {
  const bool hasColor = contains(values, "rgb") || contains(values, "color") ||
                        contains(values, "lab(") || contains(values, "lch(");
  const std::string words = "html body " + lowercase(html);
  const auto isMet = [&](const std::vector<std::string>& needs) {
    return std::ranges::all_of(needs,
                               [&](const std::string& name) { return contains(words, name); });
  };
  return newVariables_.contains(property) ||
         std::ranges::any_of(shadows_, [&](const Shadow& shadow) {
           const bool isAffected = shadow.isTotal || shadow.names.contains(familyOf(property)) ||
                                   (hasColor && shadow.names.contains("color"));
           return isAffected && (shadow.needs.empty() || std::ranges::any_of(shadow.needs, isMet));
         });
}

bool Doubts::coverDescriptor(const std::string& atRule, const std::string& descriptor) const {
  return std::ranges::any_of(shadows_, [&](const Shadow& shadow) {
    return (shadow.isTotal && shadow.needs.empty()) || shadow.names.contains(atRule) ||
           shadow.names.contains("@ " + descriptor);
  });
}

}  // namespace fuzzer::meaning::browser
