// The part of the normalizer that decides how each prelude, value and bracket is read.
#include "engine/meaning/normal.h"
#include "engine/meaning/normal_words.h"

namespace fuzzer::meaning {

using css::ItemKind;
using enum css::TokenKind;

bool Normalizer::isInsideAtRule(uint32_t item, std::string_view name) const {
  if (item == css::kNone) return false;
  const css::Item& rule = tree_.items()[item];
  return rule.kind == ItemKind::kAtRule && hasStandardName(tree_, rule.tokens.begin, name);
}

Normalizer::Frame Normalizer::frameOfItem(const css::Item& item) const {
  switch (item.kind) {
    case ItemKind::kAtRule:
      return frameOfAtRule(item.tokens.begin);
    case ItemKind::kDeclaration:
      return frameOfValue(item.tokens.begin);
    case ItemKind::kQualifiedRule:
      if (isInsideAtRule(item.parent, "keyframes")) return {};
      break;
    case ItemKind::kInvalid:
      break;
  }
  return {.dialect = Dialect::kSelector, .hasNames = true};
}

Normalizer::Frame Normalizer::frameOfAtRule(uint32_t keyword) const {
  const std::string name = standardName(tree_, keyword);
  if (name == "media" || name == "supports" || name == "import" || name == "custom-media" ||
      name == "when" || name == "else") {
    return {.dialect = Dialect::kCondition, .testsSupport = name == "supports"};
  }
  if (name == "container") return {.dialect = Dialect::kCondition, .hasNames = true};
  if (name == "scope") return {.hasSelectors = true};
  if (name == "page" || name == "custom-selector" || name == "nest") {
    return {.dialect = Dialect::kSelector, .hasNames = true};
  }
  if (name == "function" || name == "mixin") return {.dialect = Dialect::kSyntax, .hasNames = true};
  return {.hasNames = name != "font-feature-values", .hasLayerNames = name == "layer"};
}

Normalizer::Frame Normalizer::frameOfValue(uint32_t property) const {
  const std::string name = standardName(tree_, property);
  if (name.starts_with("--") || name == "result" || name == "initial-value") {
    return {.hasNames = true, .integers = Integers::kOnceSubstituted};
  }
  return {.hasNames = takesNames(name),
          .integers = takesIntegers(name) ? Integers::kYes : Integers::kNo};
}

Normalizer::Frame Normalizer::frameInsidePseudo(std::string_view name) {
  if (name == "lang") return {.hasLanguages = true};
  if (name == "dir" || name == "scroll-button" || name == "picker") return {};
  if (name == "part" || name == "state") return {.hasNames = true};
  return {.dialect = Dialect::kSelector, .hasNames = true, .integers = Integers::kYes};
}

Normalizer::Frame Normalizer::frameInside(uint32_t opener) const {
  const css::TokenKind kind = tree_[opener].kind;
  const Dialect dialect = frame_.dialect;
  if (kind == kOpenCurly || dialect == Dialect::kBraces) {
    return {.dialect = Dialect::kBraces, .hasNames = true};
  }
  if (kind == kOpenSquare) {
    return {.dialect = dialect == Dialect::kSelector ? Dialect::kAttribute : Dialect::kValue,
            .hasNames = true};
  }
  const std::string name = kind == kFunction ? standardName(tree_, opener) : "";
  if (dialect == Dialect::kSelector) return frameInsidePseudo(name);
  if (name == "scope" && dialect == Dialect::kCondition) {
    const uint32_t first = tree_.skipTrivia(tree_.inside(opener));
    if (first < tree_.size() && (tree_[first].kind == kOpenParen || tree_.is(first, kIdent, "to")))
      return {.hasSelectors = true};
    return {.dialect = Dialect::kSelector, .hasNames = true};
  }
  if (frame_.hasSelectors || name == "selector") {
    return {.dialect = Dialect::kSelector, .hasNames = true};
  }
  if (name == "type") return {.dialect = Dialect::kSyntax, .hasNames = true};
  if (dialect == Dialect::kSyntax) {
    return {.dialect = dialect, .hasNames = true, .isParameterList = true};
  }
  if (isMathFunction(name) || (frame_.isMath && name.empty())) return {.isMath = true};
  if (name == "style" || name == "media" || name == "supports" || name == "scroll-state" ||
      (dialect == Dialect::kCondition && name.empty())) {
    return {.dialect = Dialect::kCondition,
            .testsSupport = name.empty() ? frame_.testsSupport : name == "supports"};
  }
  Frame frame{.hasNames = frame_.hasNames || functionTakesNames(name),
              .hasLayerNames = name == "layer"};
  if (startsWithInteger(name)) {
    frame.integers = Integers::kYes;
    frame.hasLeadingInteger = true;
  } else if (isSubstitution(name)) {
    frame.integers = frame_.integers;
    frame.isMath = frame_.isMath;
    frame.hasNames |= name.starts_with("--");
  }
  return frame;
}

}  // namespace fuzzer::meaning
