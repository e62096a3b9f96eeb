// Guided search: the pipeline of a campaign, fed with whatever is likeliest to give a new cause.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/campaign/campaign.h"

namespace fuzzer::hunt {

// Each can be turned off, to measure what it is worth. docs/hunt.md has the figures.
struct Techniques {
  bool schedule = true;
  bool screen = true;
  bool steer = true;
  bool mutate = true;
  bool swarm = true;
  bool isUnguided = false;  // None of them, and every oracle on every case.
};

struct HuntPlan {
  uint64_t seed = 0;
  double elapsedMs = 0;  // Before it was resumed.
  double untilMs = 0;
  std::vector<AdapterSpec> adapters;
  std::vector<std::vector<Operation>> operations;  // By adapter: those that the oracles judge.
  Oracles oracles;
  Techniques techniques;
  std::string focus;  // A tool, a spec's slug, an at-keyword or a property.
  bool focusIsProperty = false;
  std::vector<std::string> ownPieces;  // Of the user's stylesheets.
  std::vector<std::string> words;
};

struct HuntTotals : CampaignTotals {
  double elapsedMs = 0;
  std::vector<std::string> keepers;  // Cases that showed something new.
  Tally msByFront;
  Tally causesBySource;
};

// Adds to `totals`, which are true even if this throws. Jobs that run when the time is up are left,
// once one has ended. `onProgress` is called a few times a second.
void runHunt(const HuntPlan& plan, const Lanes& lanes, const std::function<void()>& onProgress,
             HuntTotals& totals);

}  // namespace fuzzer::hunt
