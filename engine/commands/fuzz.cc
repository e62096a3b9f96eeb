#include "engine/base/clock.h"
#include "engine/base/error.h"
#include "engine/campaign/campaign.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"
#include "engine/report/finding_folder.h"

namespace fuzzer::commands {
namespace {

Json describeRun(const Options& options) {
  const uint64_t attempts = options.number("minimize-attempts");
  return {{"command", "fuzz"},
          {"seed", options.text("seed")},
          {"iterations", options.number("iterations")},
          {"syntax", "css"},
          {"timeoutMs", timeoutMs(options)},
          {"minimize", options.has("minimize")},
          {"minimizeAttempts", attempts == 0 ? Json() : Json(attempts)},
          {"byteMinimize", options.has("byte-minimize")},
          {"outDir", options.text("out")}};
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

}  // namespace

Outcome fuzz(const Invocation& call) {
  const Options& options = call.options;
  const Stopwatch stopwatch;
  const RunSeed seed = seedOf(options);
  CampaignPlan plan{"status", seed.value, options.number("iterations"), timeoutMs(options)};
  if (options.has("minimize")) plan.minimize = reductionLimits(options);
  const LaneSetup setup = laneSetup(call);
  const Lanes lanes = openLanes(call, setup);
  FindingFolder folder(options.text("out"), "campaign-summary.json", false);
  const Json envelope = {{"environment", describeEnvironment(call, setup, lanes)},
                         {"run", describeRun(options)}};
  folder.setEnvelope(envelope);

  CampaignTotals totals;
  const auto onFinding = [&](const Finding& finding) {
    const std::string id = caseId(finding.testCase);
    if (plan.minimize && !finding.minimized) {
      call.output.note(
          cat("[warn] ", id, ": the reduced case failed its replay; writing the original"));
    }
    Json row = objectFor(6);
    row["finding"] = toJson(finding, seed);
    const FindingPaths paths = folder.write(id, finding.finalSource(), row);
    row["type"] = "finding";
    row["id"] = id;
    row["source"] = finding.finalSource();
    row["jsonPath"] = paths.json;
    row["cssPath"] = paths.css;
    call.output.row(row);
  };
  const auto onProgress = [&] {
    call.output.progress(
        {"cases", totals.cases, plan.cases, totals.findings, stopwatch.milliseconds()});
  };
  const auto summarize = [&] {
    Json summary = {{"completedAt", isoNow()}};
    summary.update(envelope);
    summary["counts"] = {{"iterations", totals.cases},
                         {"newFindings", totals.findings},
                         {"knownSkipped", 0},
                         {"duplicateSkipped", totals.duplicates},
                         {"knownSourceFingerprints", 0},
                         {"knownIssueFamilies", 0},
                         {"unconfirmedSuspects", totals.unconfirmedSuspects}};
    summary["coverage"] = {{"generatedTags", toRanking(totals.tags)},
                           {"generatedSpecRefs", toRanking(totals.specRefs)}};
    summary["interrupted"] = totals.cases < plan.cases;
    summary["performance"] = describePerformance(lanes.pool(), stopwatch.milliseconds());
    summary["summaryPath"] = folder.writeSummary(summary);
    summary["type"] = "summary";
    call.output.row(summary);
  };
  try {
    runCampaign(plan, lanes, {onFinding, onProgress}, totals);
  } catch (const Interrupted&) {
    summarize();
    throw;
  }
  summarize();
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
