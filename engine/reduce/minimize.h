// Reduction against the tools themselves. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/oracle/oracle.h"
#include "engine/reduce/reducer.h"

namespace fuzzer::reduce {

// The simplest text found on which every tool does what it did on `source`, with the results of a
// last replay of exactly that text under the full timeout. Nothing if that replay differs.
std::optional<Minimized> minimize(std::string source, const Results& results, Runner& runner,
                                  Limits limits);

// The simplest text found on which the suspect result's tool still misses a short deadline.
std::string minimizeSuspect(std::string source, const Results& results, Runner& runner);

}  // namespace fuzzer::reduce
