// A lane's first process. It runs no tool: it starts the worker, stops calls that miss their
// deadline, writes down how the worker died, and puts another in its place.
#pragma once

#include <csignal>

#include "engine/lanes/journal.h"
#include "engine/lanes/setup.h"

namespace fuzzer {

// Tells a spare to look whether it has become the worker. One that comes after the spare has woken
// by itself must do no harm, and this signal is ignored by default.
inline constexpr int kWakeSignal = SIGURG;

// Keeps the lane until the supervisor hangs up, then ends all of the lane's processes and exits.
// Returns only in a forked child, which is to be the worker.
void keepLane(const Journal& journal, const LaneSetup& setup);
// For a process that has become the worker, so that no lane ever has two.
void dieWithKeeper(const Journal& journal);

}  // namespace fuzzer
