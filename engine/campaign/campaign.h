// The one pipeline: generate, run the adapters, judge, reduce, group, write.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "engine/campaign/lanes.h"
#include "engine/campaign/shard.h"
#include "engine/triage/cause_book.h"
#include "engine/triage/known_set.h"

namespace fuzzer {

struct CampaignPlan {
  std::string oracle;
  uint64_t seed = 0;
  uint64_t cases = 0;
  uint64_t timeoutMs = 0;
  std::optional<reduce::Limits> minimize;
  KnownSet known;
  bool findsCauses = false;
  uint64_t findingsPerCause = 0;     // Zero: no cap.
  bool settlesEverySuspect = false;  // Whatever it costs, as a gate must.
  Shard shard;
  double timeMs = 0;  // Unless it is zero, the campaign ends then with what it has committed.
  // By batch, in order. If there is such a selection, no case is generated and the rest count as
  // clean.
  std::optional<std::map<uint64_t, std::vector<Case>>> selection;

  uint64_t ownCases() const { return shard.shareOf(cases); }
};

// What a campaign has committed so far.
struct CampaignTotals {
  uint64_t cases = 0;
  uint64_t findings = 0;
  uint64_t known = 0;
  uint64_t capped = 0;   // Findings whose causes all had their fill.
  uint64_t doubted = 0;  // Findings that the browser contradicts.
  uint64_t duplicates = 0;
  uint64_t unconfirmedSuspects = 0;
  Tally counts;  // The oracle's own.
  Tally tags;
  Tally specRefs;
  CauseBook causes;  // May start with the causes of filed cases.
};

// Where a campaign met a finding.
struct Sighting {
  uint64_t batch = 0;
  uint64_t fingerprint = 0;  // Which its duplicates share.
};

struct CampaignListener {
  // Gets each new finding in the order of the cases, whatever the number of lanes. One that should
  // have been minimized and is not has failed its final replay.
  std::function<void(const Finding&)> onFinding;
  std::function<void()> onProgress;  // A few times a second.
  // Optional. Gets each diagnosed finding in order, even if it is then dropped as known or capped.
  std::function<void(const Finding&, const Sighting&)> onDiagnosed;
};

// Keeps `totals` up to date, so that they are true of what was committed even if this throws.
void runCampaign(const CampaignPlan& plan, const Lanes& lanes, const CampaignListener& listener,
                 CampaignTotals& totals);

}  // namespace fuzzer
