#include "engine/campaign/jobs.h"

#include <algorithm>

#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/base/wire.h"
#include "engine/generate/output_generator.h"
#include "engine/oracle/controls.h"
#include "engine/oracle/roundtrip.h"
#include "engine/oracle/status.h"
#include "engine/reduce/minimize.h"
#include "engine/report/records.h"

namespace fuzzer {
namespace {

std::vector<Finding> judge(const Workshop& lane, const std::string& oracle, std::vector<Case> cases,
                           Patience patience, Tally& counts) {
  const Examiner examiner = lane.examiner();
  std::vector<Finding> findings =
      oracleNamed(oracle)(std::move(cases), {examiner, patience, counts});
  for (Finding& finding : findings) {
    if (finding.objections.empty())
      finding.family =
          classify(lane.families, finding.testCase.source, finding.results, lane.runner);
  }
  return findings;
}

}  // namespace

ControlReport ControlJob::run(const Workshop& lane) {
  const Examiner examiner = lane.examiner();
  ControlReport report;
  try {
    if (examiner.browser() != nullptr) report.chromiumVersion = examiner.browser()->version();
  } catch (const Error& error) {
    return {.browserError = error.what()};
  }
  report.faults = runControls(examiner);
  for (size_t adapter = 0; adapter < lane.runner.adapters().size(); ++adapter)
    report.operations.push_back(examiner.operationsOf(adapter));
  return report;
}

CompareJob::Reply CompareJob::run(const Workshop& lane) const {
  std::vector<meaning::Pair> views;
  views.reserve(pairs.size());
  for (const auto& [before, after] : pairs) views.push_back({before, after});
  return lane.examiner().compare(views);
}

ReplayJob::Reply ReplayJob::run(const Workshop& lane) const {
  std::vector<std::string_view> sources(probes.size());
  std::ranges::transform(probes, sources.begin(), &Probe::source);
  std::vector<Results> parsed = parseAll(sources, lane.runner, Patience::kFull);
  Reply observations;
  for (size_t index = 0; index < probes.size(); ++index) {
    const auto& [source, triesFormatter, exam] = probes[index];
    Results& results = parsed[index];
    if (triesFormatter) addFormatterFailure(results, source, lane.runner);
    FamilyClaim family = classify(lane.families, source, results, lane.runner);
    observations.push_back({source, std::move(results), std::move(family)});
    if (exam)
      observations.back().objections = lane.examiner().examine({*exam, source}, Patience::kFull);
  }
  return observations;
}

Scan ScanJob::run(const Workshop& lane) const {
  Scan scan{.cases = count};
  if (!given.empty()) {
    scan.findings = judge(lane, oracle, given, Patience::kShort, scan.counts);
    return scan;
  }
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
  const Examiner examiner = lane.examiner();
  const Result* result = suspect.find(Status::kSuspect);
  const Objection hang =
      suspect.objections.empty()
          ? failureOf({static_cast<size_t>(result - suspect.results.data()), result->operation},
                      *result)
          : suspect.objections.front();
  settlement.reducedText = reduce::reduceWhile(suspect.testCase.source, [&](std::string_view text) {
    return examiner.repeat(hang, {hang.exam, text}).has_value();
  });
  settlement.isRepeat = std::ranges::count(knownHangs, settlement.reducedText) > 0;
  if (!settlement.isRepeat) {
    Tally countedAlready;
    settlement.findings = judge(
        lane, oracle, {suspect.roundTrip ? suspect.roundTrip->originalCase : suspect.testCase},
        Patience::kFull, countedAlready);
    // The case's other findings were not in doubt, and have gone their way.
    if (lane.oracles.judgeOutput())
      std::erase_if(settlement.findings, [&](const Finding& finding) {
        return findingId(finding) != findingId(suspect);
      });
  }
  return settlement;
}

MinimizeJob::Reply MinimizeJob::run(const Workshop& lane) const {
  const Stopwatch stopwatch;
  auto minimized =
      original.objections.empty()
          ? reduce::minimize(original, lane.families, lane.referee(), lane.runner, limits)
          : reduce::minimizeObjection(original, lane.examiner(), limits);
  if (minimized) minimized->durationMs = stopwatch.milliseconds();
  return minimized;
}

Diagnoses DiagnoseJob::run(const Workshop& lane) const {
  const Examiner examiner = lane.examiner();
  Diagnoser diagnoser(examiner, inquiry, known);
  Diagnoses reply;
  for (const Observation& each : cases) reply.diagnoses.push_back(diagnoser.diagnose(each));
  reply.discoveries = diagnoser.takeDiscoveries();
  return reply;
}

Diagnoses RetrialJob::run(const Workshop& lane) const {
  const Examiner examiner = lane.examiner();
  Diagnoser diagnoser(examiner, Inquiry::kHunt, {});
  Diagnoses reply;
  for (const Cause& cause : causes) {
    Objections objections =
        examiner.examine({cause.objection.exam, cause.source}, Patience::kShort);
    reply.diagnoses.push_back(
        diagnoser.diagnose({.source = cause.source, .objections = std::move(objections)}));
  }
  reply.discoveries = diagnoser.takeDiscoveries();
  return reply;
}

Checked CheckJob::run(const Workshop& lane) const {
  const Examiner examiner = lane.examiner();
  Diagnoser diagnoser(examiner, Inquiry::kCheck, {});
  Checked checked{parseOne(source, lane.runner)};
  checked.diagnosis = diagnoser.check({source, checked.results}, variants);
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

std::string encodeJob(const Job& job) { return wire::encode(job); }

JobHandler makeJobHandler(const LaneSetup& setup, const LaneDescription& description) {
  auto decoded = wire::decode<JobContext>(setup.context);
  if (decoded.families.empty())
    decoded.families = loadFamilies({fs::path(decoded.packageRoot) / kOurFamilies});
  return [context = std::move(decoded), description, generator = std::shared_ptr<Generator>(),
          referee = std::shared_ptr<Referee>()](std::string_view job, Runner& runner) mutable {
    const Workshop lane{runner,
                        description,
                        context.families,
                        [&]() -> const Generator& {
                          if (!generator && context.oracles.sanitizers)
                            generator = std::make_shared<sanitize::MarkupGenerator>(
                                context.packageRoot, context.markup);
                          if (!generator)
                            generator = makeGenerator(context.packageRoot, context.examples,
                                                      context.oracles.judgeOutput());
                          return *generator;
                        },
                        [&]() -> const Referee& {
                          if (!referee) referee = std::make_shared<Referee>(context.packageRoot);
                          return *referee;
                        },
                        context.oracles};
    return std::visit([&](const auto& work) { return wire::encode(work.run(lane)); },
                      wire::decode<Job>(job));
  };
}

}  // namespace fuzzer
