#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer::css {

// What becomes of the block of a rule that is blanked: it stays under a plain selector, or goes
// too.
enum class Blocks : uint8_t { kKept, kDropped };

// The source with spaces in place of these items, so that all else keeps its offset. The index past
// the last item stands for the comments at the end.
std::string blankItems(const Tree& tree, const std::vector<uint32_t>& items, Blocks blocks);

// The item whose own tokens hold this byte, or else the next one. Past the last, the count of
// items.
uint32_t itemAt(const Tree& tree, uint32_t offset);

}  // namespace fuzzer::css
