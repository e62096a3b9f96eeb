// The second judge, who labels each reduced case. Runs in a lane.
#pragma once

#include "engine/triage/discovery.h"

namespace fuzzer {

// Sets `cause.confirmation`, given its verdict. `failure` is what the cause was reduced from.
// If the example's empty blocks hide a mistake from the browser, they get something to show it.
void confirm(Cause& cause, const Failure& failure, const Examiner& examiner);

}  // namespace fuzzer
