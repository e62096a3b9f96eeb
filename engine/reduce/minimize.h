// Reduction against the tools themselves. Runs in a lane.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/oracle/oracle.h"
#include "engine/reduce/reducer.h"

namespace fuzzer::reduce {

// Whether the adapter does on `text` what it did to give `wanted`. A short deadline stands in for
// the timeout.
bool repeats(const Result& wanted, size_t adapter, std::string_view text, Runner& runner);

// The simplest text found on which every tool does what it did on the original, which is no less
// valid, and which stays in its family if it has one. The results are those of a last replay of
// exactly that text under the full timeout. Nothing if that replay differs.
std::optional<Minimized> minimize(Observation original, const std::vector<Family>& families,
                                  const Referee& referee, Runner& runner, Limits limits);

// Likewise for the first objection to a tool's output, whose options are reduced too.
std::optional<Minimized> minimizeObjection(const Observation& original, const Examiner& examiner,
                                           Limits limits);

}  // namespace fuzzer::reduce
