// What `merge` shares with `fuzz`, so that it files cases exactly as `fuzz` does.
#pragma once

#include "engine/campaign/campaign.h"
#include "engine/commands/oracles.h"
#include "engine/report/records.h"

namespace fuzzer::commands {

// Completes a plan with --known-dir, whose causes go into `book`.
void addKnownCases(const Invocation& call, const Court& court, CampaignPlan& plan, CauseBook& book);

// The members of a finding's .json file that follow the envelope.
Json reportOf(const Finding& finding, const RunSeed& seed);

}  // namespace fuzzer::commands
