// The regression oracle: one install of a tool does worse than another, the baseline.
#pragma once

#include "engine/oracle/oracle.h"

namespace fuzzer {

// Whether the subject's status is worse than the baseline's: accepting is best, then recovering,
// then rejecting, and crashing or hanging is worst. The adapters must include both roles.
bool isRegression(const std::vector<AdapterSpec>& adapters, const Results& results);

std::vector<Finding> judgeRegressions(std::vector<Case> cases, const Bench& bench);

}  // namespace fuzzer
