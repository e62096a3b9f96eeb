// Rewrites a stylesheet so that a hidden document shows all that it does.
#pragma once

#include <string>
#include <vector>

#include "engine/meaning/browser/scenes.h"

namespace fuzzer::meaning::browser {

// A block with declarations sets `--reached-N` to this number, which shows where it applies.
constexpr uint32_t markerOf(uint32_t side, uint32_t block) { return block * 2 + side; }

// States and unreadable pseudo-elements get stand-ins of the same specificity, property lists
// become style rules, and conditions follow the pretence. All else stays as it is written.
// A large sheet comes in pieces, each a stylesheet, most of which no pretence changes.
std::vector<std::string> staged(const Sheet& sheet, uint32_t side, const Pretence& pretence);

}  // namespace fuzzer::meaning::browser
