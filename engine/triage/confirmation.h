// The second judge, who labels each reduced case. Runs in a lane.
#pragma once

#include "engine/triage/discovery.h"

namespace fuzzer {

// Sets `cause.confirmation`, given its verdict. `failure` is what the cause was reduced from.
// If the example's empty blocks hide a mistake from the browser, they get something to show it.
void confirm(Cause& cause, const Failure& failure, const Examiner& examiner);

// Gives a hang an example that has run for the full timeout: the reduced one if it does, unless the
// inquiry would not pay for that, and otherwise the failure's own. False if neither does.
bool proveHang(Cause& cause, const Failure& failure, const Examiner& examiner, Inquiry inquiry);

}  // namespace fuzzer
