#pragma once

#include <string>

#include "engine/base/random.h"
#include "engine/css/tree.h"

namespace fuzzer {

// The stylesheet, made awkward for a tool that reads CSS as text: classes, ids and dashed names
// are renamed throughout to ones that need escapes, free strings and urls gain text that looks like
// syntax, and gaps gain comments or lose whitespace. Unlike respell(), it keeps a stylesheet valid
// but need not keep its meaning. A tree with parse errors stays as it is.
std::string twist(const css::Tree& tree, Random& random);

}  // namespace fuzzer
