#pragma once

#include <string>

#include "engine/base/random.h"
#include "engine/css/tree.h"

namespace fuzzer {

// The same stylesheet with a few tokens spelled another way: escapes, letter case, comments,
// whitespace, signs, exponents, quotes and url forms. Text that a browser keeps as it is written,
// such as a custom property's value, stays; so does all of a tree with parse errors, where the
// spelling of one token can decide how far the next reaches.
std::string respell(const css::Tree& tree, Random& random);

}  // namespace fuzzer
