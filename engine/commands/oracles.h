// What --oracles, --chromium and --no-browser come to.
#pragma once

#include <optional>
#include <string>

#include "engine/campaign/lanes.h"
#include "engine/commands/command.h"

namespace fuzzer::commands {

// Without the browser, which `openCourt` finds. A command without --oracles has the status oracle.
Oracles chosenOracles(const Options& options);

// Lanes whose oracles have passed their controls.
struct Court {
  LaneSetup setup;
  Lanes lanes;
  Oracles oracles;
  std::string chromiumVersion;                     // Empty without the browser.
  std::vector<std::vector<Operation>> operations;  // By adapter: those that the oracles judge.
};

// Starts Chromium too if the meaning oracle is on, or says in one line why not. Throws an Error if
// a control fails, or if a Chromium that the user named does not start.
Court openCourt(const Invocation& call, LaneSetup setup, Oracles oracles);

}  // namespace fuzzer::commands
