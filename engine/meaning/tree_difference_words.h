// The words in which symptoms and evidence speak of a stylesheet's parts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/css/tree.h"

namespace fuzzer::meaning {

inline constexpr std::string_view kInValue = "a value";
inline constexpr std::string_view kInSelector = "a selector";
inline constexpr std::string_view kInMediaQuery = "a media query";
inline constexpr std::string_view kInPrelude = "an at-rule's prelude";

// "a declaration"
std::string_view nounOf(css::ItemKind kind);
// "a string"
std::string_view nounOf(const css::Tree& tree, uint32_t token);
// "a selector". Tools have a parser for each of these places, and so bugs of its own.
std::string_view placeOf(const css::Tree& tree, const css::Item& item, uint32_t token);

// The innermost item that holds the byte, or null.
const css::Item* itemAt(const css::Tree& tree, uint32_t offset);
// The token that holds the byte; size() at the end of the source.
uint32_t tokenAt(const css::Tree& tree, uint32_t offset);

// The part of source[begin, end) that is near `focus`, with an ellipsis at each cut.
std::string excerpt(std::string_view source, uint32_t begin, uint32_t end, uint32_t focus);
// Likewise for an item without its block.
std::string excerpt(const css::Tree& tree, const css::Item& item, uint32_t focus);
// The name that a declaration declares; else empty.
std::string propertyOf(const css::Tree& tree, const css::Item* item);

}  // namespace fuzzer::meaning
