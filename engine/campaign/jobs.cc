#include "engine/campaign/jobs.h"

#include <algorithm>

#include "engine/base/clock.h"
#include "engine/base/wire.h"
#include "engine/oracle/roundtrip.h"
#include "engine/oracle/status.h"
#include "engine/reduce/minimize.h"

namespace fuzzer {
namespace {

std::vector<Finding> judge(const Workshop& lane, const std::string& oracle, std::vector<Case> cases,
                           Patience patience, Tally& counts) {
  std::vector<Finding> findings =
      oracleNamed(oracle)(std::move(cases), {lane.runner, lane.referee(), patience, counts});
  for (Finding& finding : findings) {
    finding.family = classify(lane.families, finding.testCase.source, finding.results, lane.runner);
  }
  return findings;
}

template <class T, class... Arguments>
const T& loadOnce(std::shared_ptr<T>& slot, const Arguments&... arguments) {
  if (!slot) slot = std::make_shared<T>(arguments...);
  return *slot;
}

}  // namespace

ReplayJob::Reply ReplayJob::run(const Workshop& lane) const {
  std::vector<std::string_view> sources(probes.size());
  std::ranges::transform(probes, sources.begin(), &Probe::source);
  std::vector<Results> parsed = parseAll(sources, lane.runner, Patience::kFull);
  Reply observations;
  for (size_t index = 0; index < probes.size(); ++index) {
    const auto& [source, triesFormatter] = probes[index];
    Results& results = parsed[index];
    if (triesFormatter) addFormatterFailure(results, source, lane.runner);
    FamilyClaim family = classify(lane.families, source, results, lane.runner);
    observations.push_back({source, std::move(results), std::move(family)});
  }
  return observations;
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
  scan.findings = judge(lane, oracle, std::move(cases), Patience::kShort, scan.counts);
  return scan;
}

Settlement SettleJob::run(const Workshop& lane) const {
  Settlement settlement;
  const Result* hang = findStatus(suspect.results, Status::kSuspect);
  settlement.reducedText = reduce::reduceWhile(suspect.testCase.source, [&](std::string_view text) {
    return reduce::repeats(*hang, hang - suspect.results.data(), text, lane.runner);
  });
  settlement.isRepeat = std::ranges::count(knownHangs, settlement.reducedText) > 0;
  if (!settlement.isRepeat) {
    Tally countedAlready;
    settlement.findings = judge(lane, oracle, {lane.generator().generate(suspect.testCase.seed)},
                                Patience::kFull, countedAlready);
  }
  return settlement;
}

MinimizeJob::Reply MinimizeJob::run(const Workshop& lane) const {
  const Stopwatch stopwatch;
  auto minimized = reduce::minimize(original, lane.families, lane.referee(), lane.runner, limits);
  if (minimized) minimized->durationMs = stopwatch.milliseconds();
  return minimized;
}

Diagnoses DiagnoseJob::run(const Workshop& lane) const {
  Diagnoser diagnoser(lane.referee(), lane.runner, inquiry, known);
  Diagnoses reply;
  for (const Observation& each : cases)
    reply.diagnoses.push_back(diagnoser.diagnose(each.source, each.results));
  reply.discoveries = diagnoser.takeDiscoveries();
  return reply;
}

Checked CheckJob::run(const Workshop& lane) const {
  Diagnoser diagnoser(lane.referee(), lane.runner, Inquiry::kCheck, {});
  Checked checked{parseOne(source, lane.runner)};
  checked.diagnosis = diagnoser.diagnose(source, checked.results);
  checked.causes = diagnoser.takeDiscoveries().causes;
  for (Result& result : checked.results) result.output.reset();
  return checked;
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
  auto decoded = wire::decode<JobContext>(setup.context);
  if (decoded.families.empty())
    decoded.families = loadFamilies({fs::path(decoded.packageRoot) / kOurFamilies});
  return [context = std::move(decoded), description, generator = std::shared_ptr<CssGenerator>(),
          referee = std::shared_ptr<Referee>()](std::string_view job, Runner& runner) mutable {
    const Workshop lane{runner, description, context.families,
                        [&]() -> const Generator& {
                          return loadOnce(generator, context.packageRoot, context.examples);
                        },
                        [&]() -> const Referee& { return loadOnce(referee, context.packageRoot); }};
    return std::visit([&](const auto& work) { return wire::encode(work.run(lane)); },
                      wire::decode<Job>(job));
  };
}

}  // namespace fuzzer
