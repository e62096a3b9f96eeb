// Reduction against the tools themselves. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/oracle/oracle.h"
#include "engine/reduce/reducer.h"

namespace fuzzer::reduce {

// The simplest text found on which every tool does what it did on the original, and which stays in
// its family if it has one. The results are those of a last replay of exactly that text under the
// full timeout. Nothing if that replay differs.
std::optional<Minimized> minimize(Observation original, const std::vector<Family>& families,
                                  Runner& runner, Limits limits);

// The simplest text found on which the suspect result's tool still misses a short deadline.
std::string minimizeSuspect(const Observation& suspected, Runner& runner);

}  // namespace fuzzer::reduce
