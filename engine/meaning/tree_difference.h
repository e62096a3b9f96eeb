// What a formatter may change, judged by our own parser. docs/trees.md lists the rules.
#pragma once

#include <vector>

#include "engine/css/tree.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning {

// Empty if the trees are equal but for spelling that cannot matter. Otherwise the first difference
// in each rule's prelude or declaration, in order, as far as the two trees can be kept in step.
std::vector<Difference> treeDifferences(const css::Tree& input, const css::Tree& output);

// Where a formatter's second output first departs from its first. The two texts differ.
Difference instability(const css::Tree& first, const css::Tree& second);

}  // namespace fuzzer::meaning
