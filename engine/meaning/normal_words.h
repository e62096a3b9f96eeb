// Which properties, functions and at-rules read their tokens in a way of their own. Every name is
// taken in lower case and without its vendor prefix. A test holds the lists against the grammar.
#pragma once

#include <string>
#include <string_view>

#include "engine/css/tree.h"

namespace fuzzer::meaning {

// The token's name in that form. A dashed name keeps its dashes.
std::string standardName(const css::Tree& tree, uint32_t token);
// Costs little however long the token is, so it may be asked for each thing inside a block.
bool hasStandardName(const css::Tree& tree, uint32_t token, std::string_view name);

// Of a property or descriptor: whether its value can hold a name in which letter case counts,
bool takesNames(std::string_view property);
// and whether a number outside any function may have to be an integer. Media features count too.
bool takesIntegers(std::string_view property);

bool functionTakesNames(std::string_view function);
bool startsWithInteger(std::string_view function);
bool isMathFunction(std::string_view function);
// Whether one of its arguments may come to stand in its place.
bool isSubstitution(std::string_view function);

// These two take any letter case.
bool isCssWideKeyword(std::string_view name);
// A constant or a colour channel, which can stand in a sum.
bool isMathKeyword(std::string_view name);

}  // namespace fuzzer::meaning
