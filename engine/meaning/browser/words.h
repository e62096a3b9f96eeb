// Small helpers for the names and spellings of CSS.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "engine/css/tree.h"
#include "engine/css/vendor.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning::browser {

using css::unprefixed;

// "border" for "-webkit-border-top-color".
std::string_view firstWordOf(std::string_view property);
// Properties of one family may set or adjust each other's values.
std::string_view familyOf(std::string_view property);
// As a CSS string.
std::string cssString(std::string_view text);
// As a CSS identifier. It starts with a letter or two dashes.
std::string cssName(std::string_view name);
// The start of the text, on one line.
std::string excerpt(std::string_view text);
// Says that the evidence's property changes on its element.
std::string changeSentence(const Evidence& evidence);
// The token's value in lower case.
std::string nameAt(const css::Tree& tree, uint32_t token);
// With at most four decimals, and no zeros after them.
std::string numberText(double value);
// The custom properties that var() names in this range.
std::set<std::string> variablesIn(const css::Tree& tree, css::Range range);

enum class Spaces : uint8_t { kIgnored, kCombine };
// Equal for texts that differ only in comments, whitespace, escapes, quotes and the spelling of
// numbers. With kCombine, whitespace that may be a descendant combinator counts.
std::string spellingOf(const css::Tree& tree, css::Range range, Spaces spaces = Spaces::kIgnored);

}  // namespace fuzzer::meaning::browser
