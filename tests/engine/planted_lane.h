// Lanes whose tools have planted faults. The test program is their host.
#pragma once

#include "engine/campaign/lanes.h"

namespace fuzzer {

inline constexpr const char* kAsLane = "--as-lane";

// Two adapters. "steady" accepts everything, and its output counts the calls that its process has
// seen. "faulty" does what the source says: abort, segv, exit, spin, reject, or, given a path after
// the word, kill-once and abort-once, which create that file so as not to do it again.
// "compile" takes 50 ms, once in a process.
LaneSetup plantedSetup(bool recoversByFork = true);
Lanes openLanes(const LaneSetup& setup, size_t jobs = 1);
[[noreturn]] void runPlantedLane();

}  // namespace fuzzer
