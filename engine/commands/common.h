// What several commands make of their options.
#pragma once

#include "engine/campaign/lanes.h"
#include "engine/commands/command.h"
#include "engine/report/gate.h"
#include "engine/report/records.h"
#include "engine/triage/known_set.h"

namespace fuzzer::commands {

// What rows call a text that came from no file.
inline constexpr const char* kNoFile = "<input>";

RunSeed seedOf(const Options& options);
reduce::Limits reductionLimits(const Options& options);
uint64_t timeoutMs(const Options& options);
// The value of whichever of two options is given; the first wins.
const std::string& eitherOption(const Options& options, std::string_view first,
                                std::string_view second);

// How to run one of our own scripts, such as "js/targets.cjs".
std::vector<std::string> scriptCommand(const Invocation& call, std::string_view script);

size_t jobsOf(const Options& options);
LaneSetup laneSetupFor(const Invocation& call, std::vector<AdapterSpec> adapters,
                       JobContext context = {});
// With the adapters that the options choose.
LaneSetup laneSetup(const Invocation& call, std::vector<SpecExample> examples = {});
Lanes openLanes(const Invocation& call, const LaneSetup& setup);
Lanes openLanes(const Invocation& call);

std::string readSource(const fs::path& path);
// The stylesheets in a folder, or the one file.
std::vector<FoundFile> findSources(const fs::path& root);

// Replays the cases in --known-dir. Those that still reproduce also go into `cases`.
KnownSet loadKnownCases(const Invocation& call, const Lanes& lanes, bool triesFormatter,
                        std::vector<Observation>* cases = nullptr);

// Sends a gate's report.
Outcome conclude(const Invocation& call, const GateReport& report);

// The versions of everything that a campaign runs on.
Json describeEnvironment(const Invocation& call, const LaneSetup& setup, const Lanes& lanes);

}  // namespace fuzzer::commands
