// Negative controls: proof, before a run, that no oracle is blind and none cries wolf.
#pragma once

#include <string>
#include <vector>

#include "engine/oracle/examiner.h"

namespace fuzzer {

// Gives each check that is on a planted bad output and a good one. Returns what went wrong.
// No tool under test is run.
std::vector<std::string> runControls(const Examiner& examiner);

}  // namespace fuzzer
