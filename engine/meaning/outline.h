// Whether a parser sees rules and declarations where we do.
#pragma once

#include <optional>
#include <string_view>

#include "engine/css/tree.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning {

// `outline` is an adapter's output for Operation::kOutline on the tree's source, which is valid CSS.
std::optional<Difference> misparse(const css::Tree& tree, std::string_view outline);

}  // namespace fuzzer::meaning
