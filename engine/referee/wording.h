// Puts what the inspector has found into words.
#pragma once

#include "engine/referee/inspector.h"
#include "engine/referee/referee.h"

namespace fuzzer::referee {

Verdict verdictOn(const Fault& fault, const Terms& terms, const grammar::Grammar& grammar);

// For a stylesheet without faults. `mostNotable` may be null.
Verdict validVerdict(const Definition* mostNotable);

}  // namespace fuzzer::referee
