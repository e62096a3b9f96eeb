// Whether a parser sees rules and declarations where we do. docs/trees.md lists the rules.
//
// An outline is the unit of its offsets, `b` for bytes or `u` for UTF-16 units, and then an entry
// for each rule and declaration, in source order: a letter, the start, a comma and the end. The
// letter is `a` for an at-rule, `r` for any other rule and `d` for a declaration. A capital says
// that the parser does not look inside the block. So `a{b:c}` is `br0,6d2,5`.
#pragma once

#include <optional>
#include <string_view>

#include "engine/css/tree.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning {

// `outline` is an adapter's output for Operation::kOutline on the tree's source, which is valid
// CSS. One that is not in the form above gives nothing.
std::optional<Difference> misparse(const css::Tree& tree, std::string_view outline);

}  // namespace fuzzer::meaning
