// What every kind of campaign does around its run.
#pragma once

#include <functional>

#include "engine/campaign/campaign.h"
#include "engine/commands/oracles.h"

namespace fuzzer::commands {

// With Chromium, and the spec corpus's description unless that is null.
Json describeEnvironment(const Invocation& call, const Court& court, const Json& specCorpus);
Json describePerformance(const LanePool& pool, double elapsedMs);

// Throws an Error if an oracle judged almost nothing.
void requireSight(const Court& court, const CampaignTotals& totals);

// If `run` is interrupted or fails, calls `conclude` before it passes that on.
void concludeAnyway(const std::function<void()>& run, const std::function<void()>& conclude);

}  // namespace fuzzer::commands
