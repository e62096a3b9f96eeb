// What `report` writes, for commands that end with it.
#pragma once

#include "engine/commands/command.h"

namespace fuzzer {

// --junit, --summary and --fixtures.
OptionSpecs reportOptions();

// Writes report.html into a campaign's folder, and what those options ask for, from the JSON that
// is there. Returns `reportPath`, and `junitPath`, `jobSummaryPath` and `fixturesPath` if asked
// for.
Json writeReports(const Invocation& call, const fs::path& folder);

}  // namespace fuzzer
