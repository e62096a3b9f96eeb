#include "engine/commands/conduct.h"

#include <cmath>

#include "engine/commands/common.h"
#include "engine/oracle/output.h"

namespace fuzzer::commands {

Json describeEnvironment(const Invocation& call, const Court& court, const Json& specCorpus) {
  Json environment = describeEnvironment(call, court.setup, court.lanes);
  if (!specCorpus.is_null()) environment["specCorpus"] = specCorpus;
  if (court.oracles.hasBrowser) environment["chromium"] = court.chromiumVersion;
  return environment;
}

Json describePerformance(const LanePool& pool, double elapsedMs) {
  const LaneStats stats = pool.stats();
  return {{"jobs", pool.maxLanes()},
          {"elapsedMs", std::llround(elapsedMs)},
          {"toolMs", std::llround(stats.toolMs)},
          {"recoveries", stats.recoveries},
          {"missedDeadlines", stats.missedDeadlines},
          {"forks", stats.forks},
          {"peakLaneBytes", stats.peakResidentBytes}};
}

void requireSight(const Court& court, const CampaignTotals& totals) {
  if (const auto idle = idleOracles(totals.counts, court.oracles); !idle.empty()) {
    throw Error(
        "this run proves little: the oracle ", join(idle, " and the oracle "),
        court.oracles.sanitizers
            ? " judged too few of the outputs"
            : " judged almost nothing. Does an adapter format or transform, and accept valid CSS?");
  }
}

void concludeAnyway(const std::function<void()>& run, const std::function<void()>& conclude) {
  try {
    run();
  } catch (const Interrupted&) {
    conclude();
    throw;
  } catch (const std::exception& error) {
    // The first error is the one to report: a full disk refuses the summary too.
    try {
      conclude();
    } catch (const std::exception&) {
      throw Error(reasonOf(error));
    }
    throw Error(reasonOf(error));
  }
}

}  // namespace fuzzer::commands
