#pragma once

#include "engine/merge/source.h"

namespace fuzzer::merging {

// The sources' summaries as one: their counts summed, what their runs have in common, and the list
// of them. `causes` are the merged ones, none of which can be fixed.
Json summarize(const std::vector<Source>& sources, const Causes& causes);

}  // namespace fuzzer::merging
