#include "engine/meaning/normal_words.h"

#include <algorithm>
#include <initializer_list>

#include "engine/base/text.h"

namespace fuzzer::meaning {
namespace {

using Words = std::initializer_list<std::string_view>;

bool isAmong(std::string_view name, Words words) {
  return std::ranges::find(words, name) != words.end();
}

bool startsWithAny(std::string_view name, Words starts) {
  return std::ranges::any_of(starts, [name](auto start) { return name.starts_with(start); });
}

bool isAmongIgnoringCase(std::string_view name, Words words) {
  return std::ranges::any_of(words, [name](auto word) { return equalsIgnoringCase(name, word); });
}

}  // namespace

std::string standardName(const css::Tree& tree, uint32_t token) {
  std::string name = tree.value(token);
  for (char& c : name) c = toLower(c);
  if (name.starts_with('-') && !name.starts_with("--")) name.erase(0, name.find('-', 1) + 1);
  return name;
}

bool hasStandardName(const css::Tree& tree, uint32_t token, std::string_view name) {
  // Room for a prefix, and for every character as an escape.
  constexpr size_t kLongestSpelling = 512;
  return tree.text(token).size() <= kLongestSpelling && standardName(tree, token) == name;
}

bool takesNames(std::string_view property) {
  return startsWithAny(property, {"grid-row", "grid-column", "counter-", "view-transition-",
                                  "flow-", "nav-"}) ||
         isAmong(property,
                 {"animation",      "animation-name", "grid-area",       "container",
                  "container-name", "list-style",     "list-style-type", "page",
                  "string-set",     "copy-into",      "color-scheme",    "system",
                  "fallback",       "speak-as",       "symbols",         "additive-symbols",
                  "negative",       "prefix",         "suffix",          "pad",
                  "types",          "components"});
}

bool takesIntegers(std::string_view property) {
  if (property.starts_with("min-") || property.starts_with("max-")) {
    if (property == "max-lines") return true;
    property.remove_prefix(4);
  }
  return startsWithAny(property, {"grid-row", "grid-column", "counter-", "hyphenate-limit-"}) ||
         isAmong(property, {"z-index",
                            "column-span",
                            "flex-line-count",
                            "voice-family",
                            "glyph-orientation-vertical",
                            "transform-3d",
                            "order",
                            "orphans",
                            "widows",
                            "columns",
                            "column-count",
                            "grid-area",
                            "line-clamp",
                            "math-depth",
                            "reading-order",
                            "bookmark-level",
                            "float-defer",
                            "initial-letter",
                            "box-ordinal-group",
                            "text-combine-upright",
                            "font-feature-settings",
                            "system",
                            "range",
                            "pad",
                            "additive-symbols",
                            "base-palette",
                            "override-colors",
                            "color",
                            "color-index",
                            "monochrome",
                            "grid",
                            "horizontal-viewport-segments",
                            "vertical-viewport-segments"});
}

bool functionTakesNames(std::string_view function) {
  return isAmong(function, {"attr",
                            "env",
                            "ident",
                            "counter",
                            "counters",
                            "target-counter",
                            "target-counters",
                            "reversed",
                            "string",
                            "running",
                            "element",
                            "paint",
                            "layout",
                            "layer",
                            "stylistic",
                            "styleset",
                            "character-variant",
                            "swash",
                            "ornaments",
                            "annotation"});
}

bool startsWithInteger(std::string_view function) {
  return isAmong(function, {"steps", "repeat", "env", "ident", "add"});
}

bool isMathFunction(std::string_view function) {
  return isAmong(function, {"calc", "min",   "max", "clamp", "round", "mod",  "rem",
                            "abs",  "sign",  "sin", "cos",   "tan",   "asin", "acos",
                            "atan", "atan2", "pow", "sqrt",  "hypot", "log",  "exp"});
}

bool isSubstitution(std::string_view function) {
  return function.starts_with("--") || isAmong(function, {"var", "env", "attr", "if", "inherit",
                                                          "first-valid", "toggle", "random-item"});
}

bool isCssWideKeyword(std::string_view name) {
  return isAmongIgnoringCase(
      name, {"initial", "inherit", "unset", "revert", "revert-layer", "revert-rule"});
}

bool isMathKeyword(std::string_view name) {
  return name.size() == 1 ||
         isAmongIgnoringCase(name, {"pi", "infinity", "-infinity", "nan", "alpha", "size"});
}

}  // namespace fuzzer::meaning
