#pragma once

#include <string>
#include <vector>

#include "engine/commands/command.h"

namespace fuzzer::cli {

// Runs a command line, given without the program's name, and returns the exit code: 0 when done,
// 1 when a gate failed, 2 when it could not run, and 128 plus the signal that stopped it.
// It takes over the process's standard streams and its signals to stop.
int run(const Host& host, const std::vector<std::string>& arguments);

}  // namespace fuzzer::cli
