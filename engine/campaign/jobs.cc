#include "engine/campaign/jobs.h"

#include <algorithm>

#include "engine/base/clock.h"
#include "engine/base/wire.h"
#include "engine/generate/css_generator.h"
#include "engine/oracle/status.h"
#include "engine/reduce/minimize.h"

namespace fuzzer {

ReplayJob::Reply ReplayJob::run(const Workshop& lane) const {
  const std::vector<std::string_view> views(sources.begin(), sources.end());
  return parseAll(views, lane.runner, Patience::kFull);
}

Scan ScanJob::run(const Workshop& lane) const {
  Scan scan{.cases = count};
  const Generator& generator = lane.generator();
  std::vector<Case> cases;
  cases.reserve(count);
  for (uint64_t index = first; index < first + count; ++index) {
    const Case& generated = cases.emplace_back(generator.generate(caseSeed(seed, index)));
    for (const std::string& tag : generated.tags) ++scan.tags[tag];
    for (const std::string& slug : generated.specRefs) ++scan.specRefs[slug];
  }
  scan.findings = oracleNamed(oracle)(std::move(cases), lane.runner, Patience::kShort, scan.counts);
  return scan;
}

Settlement SettleJob::run(const Workshop& lane) const {
  Settlement settlement;
  settlement.reducedText =
      reduce::minimizeSuspect(suspect.testCase.source, suspect.results, lane.runner);
  settlement.isRepeat = std::ranges::count(knownHangs, settlement.reducedText) > 0;
  if (!settlement.isRepeat) {
    settlement.findings = oracleNamed(oracle)({lane.generator().generate(suspect.testCase.seed)},
                                              lane.runner, Patience::kFull, settlement.counts);
  }
  return settlement;
}

MinimizeJob::Reply MinimizeJob::run(const Workshop& lane) const {
  const Stopwatch stopwatch;
  auto minimized = reduce::minimize(source, results, lane.runner, limits);
  if (minimized) minimized->durationMs = stopwatch.milliseconds();
  return minimized;
}

Timing BenchJob::run(const Workshop& lane) const {
  Timing timing;
  for (uint64_t round = 0; round < rounds; ++round) {
    for (const std::string& source : sources) {
      const Result result =
          lane.runner.run({.adapter = adapter, .source = source, .keepsOutput = false});
      timing.totalMs += result.durationMs;
      ++timing.statuses[std::string(nameOf(result.status))];
    }
  }
  return timing;
}

JobHandler makeJobHandler(const LaneSetup& setup, const LaneDescription& description) {
  return [context = wire::decode<JobContext>(setup.context), description,
          generator = std::shared_ptr<Generator>()](std::string_view job, Runner& runner) mutable {
    const Workshop lane{runner, description, [&]() -> const Generator& {
                          if (!generator)
                            generator = std::make_shared<CssGenerator>(context.packageRoot);
                          return *generator;
                        }};
    return std::visit([&](const auto& work) { return wire::encode(work.run(lane)); },
                      wire::decode<Job>(job));
  };
}

}  // namespace fuzzer
