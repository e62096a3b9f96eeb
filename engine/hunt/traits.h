// Traits: hashes of what a case shows, by which a hunt tells the new from the familiar.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::hunt {

// Sorted and unique.
using Traits = std::vector<uint32_t>;

// Paths through the grammar: each keyword, function and type of value, with what holds it.
Traits pathTraits(const css::Tree& tree);
// Runs of three tokens by their kinds and spelling, with the kind of place that they are in. Tools
// that treat CSS as text go wrong on those.
Traits spellingTraits(const css::Tree& tree);
// The paths that a tool has taken away or added. None if it has changed nothing of note.
Traits editTraits(const css::Tree& input, const css::Tree& output);

}  // namespace fuzzer::hunt
