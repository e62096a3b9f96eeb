// `fuzz` and the round trips: one pipeline, with another oracle and another summary.
#include "engine/commands/campaigns.h"

#include "engine/archive/stored_finding.h"
#include "engine/base/clock.h"
#include "engine/campaign/campaign.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/conduct.h"
#include "engine/commands/spec_corpus.h"
#include "engine/oracle/output.h"
#include "engine/oracle/status.h"
#include "engine/report/finding_folder.h"
#include "engine/report/shard_log.h"

namespace fuzzer::commands {
namespace {

struct CampaignKind {
  std::string_view command;
  std::string oracle;
  const char* sizeOption;
  const char* summaryName;
  // A gate gives every suspect the full timeout, and knows filed failures of the formatter.
  bool isGate = false;
};

// Adds a kind's own members to the summary.
using Summarize = std::function<void(const CampaignPlan&, const CampaignTotals&, Json& summary)>;

bool writesFiles(const Options& options) { return options.has("out") && !options.has("no-files"); }

Shard shardOf(const Options& options) {
  return options.has("shard") ? Shard::parse(options.text("shard")) : Shard();
}

Json describeRun(const CampaignKind& kind, const Options& options) {
  const uint64_t attempts = options.number("minimize-attempts");
  Json run = {{"command", kind.command},
              {"seed", options.text("seed")},
              {kind.sizeOption, options.number(kind.sizeOption)},
              {"syntax", "css"},
              {"timeoutMs", timeoutMs(options)},
              {"minimize", options.has("minimize")},
              {"minimizeAttempts", attempts == 0 ? Json() : Json(attempts)},
              {"byteMinimize", options.has("byte-minimize")}};
  if (writesFiles(options)) run["outDir"] = options.text("out");
  if (!options.has("no-spec-corpus")) run["specCorpusPath"] = options.text("spec-corpus");
  if (options.has("oracles")) run["oracles"] = options.text("oracles");
  if (options.has("per-cause")) run["perCause"] = options.number("per-cause");
  if (options.has("known-dir")) run["knownDir"] = options.text("known-dir");
  if (options.has("shard")) run["shard"] = shardOf(options).text();
  return run;
}

// Writes the finding, if there is a folder, and returns its row.
Json record(const Finding& finding, const CampaignKind& kind, const RunSeed& seed,
            std::optional<FindingFolder>& folder) {
  const std::string id = findingId(finding);
  Json row = reportOf(finding, seed);
  if (folder) {
    const FindingPaths paths = folder->write(id, finding.finalSource(), row);
    row["jsonPath"] = paths.json;
    row["cssPath"] = paths.css;
  }
  row["type"] = kind.isGate ? "mismatch" : "finding";
  row["id"] = id;
  row["source"] = finding.finalSource();
  row["reason"] = reasonFor(finding.finalResults(), finding.finalObjections());
  row["results"] = toJson(finding.finalResults());
  return row;
}

void markWrongOutputKnown(const fs::path& filed, const Lanes& lanes, CauseBook& book) {
  const std::vector<FoundFile> files = findSources(filed);
  size_t next = 0;
  lanes.runInOrder<CheckJob>(
      [&]() -> std::optional<CheckJob> {
        if (next == files.size()) return std::nullopt;
        const fs::path& path = files[next++].path;
        CheckJob job{readSource(path), plainVariants()};
        if (const auto exam = archive::examBeside(path)) {
          ToolOptions& variant = job.variants.emplace_back();
          (exam->operation == Operation::kFormat ? variant.format : variant.transform) =
              exam->options;
        }
        return job;
      },
      [&](const CheckJob&, Checked checked) {
        book.learn({std::move(checked.causes)});
        book.markKnown(checked.diagnosis.problems);
      });
}

// Returns the summary. If the campaign is cut short, the summary is still written and sent.
Json runAndRecord(const Invocation& call, const CampaignKind& kind, const Summarize& summarize,
                  const std::function<void(const Finding&)>& onFinding = nullptr) {
  const Options& options = call.options;
  const Stopwatch stopwatch;
  const RunSeed seed = seedOf(options);
  const Shard shard = shardOf(options);
  const LoadedCorpus corpus = loadCorpus(call);
  const Oracles chosen = chosenOracles(options);
  if (!chosen.status && !chosen.judgeOutput())
    throw Error("a campaign needs an oracle that runs the tools: status, roundtrip or meaning");
  LaneSetup wanted = laneSetup(call, corpus.examples);
  wanted.loadsFormatters = kind.isGate;
  const Court court = openCourt(call, std::move(wanted), chosen);
  const LaneSetup& setup = court.setup;
  const Lanes& lanes = court.lanes;
  std::optional<FindingFolder> folder;
  if (writesFiles(options)) folder.emplace(options.text("out"), kind.summaryName, kind.isGate);
  Json envelope = {{"environment", describeEnvironment(call, court, corpus.description)},
                   {"run", describeRun(kind, options)}};
  const auto baseline = indexOfRole(setup.adapters, Role::kBaseline);
  if (baseline) envelope["run"]["baseline"] = setup.adapters[*baseline].name;
  if (folder) folder->setEnvelope(envelope);

  CampaignPlan plan{kind.oracle, seed.value, options.number(kind.sizeOption), timeoutMs(options)};
  if (baseline) plan.oracle = "regression";
  plan.settlesEverySuspect = kind.isGate;
  if (options.has("minimize")) plan.minimize = reductionLimits(options);
  plan.findsCauses = !kind.isGate;
  plan.findingsPerCause = options.number("per-cause");
  plan.shard = shard;
  CampaignTotals totals;
  addKnownCases(call, court, plan, totals.causes);

  CampaignListener listener{
      [&](const Finding& finding) {
        if (plan.minimize && !finding.minimized) {
          call.output.note(cat("[warn] ", findingId(finding),
                               ": the reduced case failed its replay; keeping the original"));
        }
        call.output.row(record(finding, kind, seed, folder));
        if (finding.diagnosis)
          totals.causes.attach(finding.diagnosis->problems, findingId(finding));
        if (onFinding) onFinding(finding);
      },
      [&] {
        call.output.progress(
            {"cases", totals.cases, plan.ownCases(), totals.findings, stopwatch.milliseconds()});
      }};
  std::optional<ShardLog> log;
  if (folder && shard.count > 1) {
    log.emplace(options.text("out"));
    listener.onDiagnosed = std::bind_front(&ShardLog::add, &*log);
  }
  const auto finish = [&] {
    Json summary = {{"completedAt", isoNow()}};
    summary.update(envelope);
    summarize(plan, totals, summary);
    summary["interrupted"] = totals.cases < plan.ownCases();
    if (log) summary["shardCases"] = log->size();
    summary["performance"] = describePerformance(lanes.pool(), stopwatch.milliseconds());
    Json causes = toJson(totals.causes.ranked());
    const Json doubts = toJson(totals.causes.ranked(CauseBook::Standing::kDoubted));
    if (folder && !doubts.empty()) summary["doubtsPath"] = folder->writeCauses(kDoubtsFile, doubts);
    if (plan.findsCauses) summary["counts"]["causes"] = causes.size();
    // The summary comes last, as it says that the folder is complete.
    const std::string causesPath =
        folder && plan.findsCauses ? folder->writeCauses(kCausesFile, causes) : "";
    if (folder) summary["summaryPath"] = folder->writeSummary(summary);
    if (!causesPath.empty()) summary["causesPath"] = causesPath;
    if (plan.findsCauses) summary["causes"] = std::move(causes);
    summary["type"] = kind.isGate ? "roundtrip-summary" : "summary";
    call.output.row(summary);
    return summary;
  };
  concludeAnyway(
      [&] {
        runCampaign(plan, lanes, listener, totals);
        requireSight(court, totals);
      },
      finish);
  return finish();
}

Outcome verifyRoundTrip(const Invocation& call, const CampaignKind& kind, std::string_view subject,
                        const std::vector<std::string>& skipCounts) {
  constexpr size_t kListed = 20;
  GateReport report(subject);
  const auto summarize = [&](const CampaignPlan&, const CampaignTotals& totals, Json& summary) {
    Tally counts = totals.counts;
    summary["counts"] = {{"generatedCases", totals.cases},
                         {"checkedOutputs", counts["checkedOutputs"]},
                         {"knownSkipped", totals.known},
                         {"duplicateSkipped", totals.duplicates},
                         {"mismatches", totals.findings},
                         {"writtenFindings", call.options.has("out") ? totals.findings : 0},
                         {"skippedUnchangedOutputs", counts["skippedUnchangedOutputs"]}};
    for (const std::string& name : skipCounts) summary["counts"][name] = counts[name];
  };
  const Json summary = runAndRecord(call, kind, summarize, [&](const Finding& finding) {
    if (report.row()["problems"].size() == kListed) return;
    report.fail(cat("Mismatches (at most ", kListed, " are listed)"), findingId(finding),
                cat(reasonFor(finding.results),
                    "\ninput: ", resultLine(toJson(finding.roundTrip->originalResults)),
                    "\noutput: ", resultLine(toJson(finding.results))));
  });
  for (const auto& [name, value] : summary["counts"].items()) report.count(name, value);
  if (summary.contains("summaryPath")) {
    report.remark("Written", textAt(summary, "summaryPath"),
                  "the summary, which lists each finding's files");
  }
  return conclude(call, report);
}

}  // namespace

void addKnownCases(const Invocation& call, const Court& court, CampaignPlan& plan,
                   CauseBook& book) {
  if (!call.options.has("known-dir")) return;
  DiagnoseJob filed;
  plan.known = loadKnownCases(call, court.lanes, !plan.findsCauses, &filed.cases);
  if (plan.findsCauses) {
    Diagnoses known = court.lanes.run(std::move(filed));
    book.learn(std::move(known.discoveries));
    for (const Diagnosis& diagnosis : known.diagnoses) book.markKnown(diagnosis.problems);
  }
  if (court.oracles.judgeOutput())
    markWrongOutputKnown(call.options.text("known-dir"), court.lanes, book);
}

Json reportOf(const Finding& finding, const RunSeed& seed) {
  Json report = objectFor(9);
  if (finding.roundTrip) report["roundTrip"] = toJson(*finding.roundTrip, seed);
  report["finding"] = toJson(finding, seed);
  return report;
}

Outcome fuzz(const Invocation& call) {
  runAndRecord(call, {"fuzz", "chosen", "iterations", kCampaignSummary},
               [](const CampaignPlan& plan, const CampaignTotals& totals, Json& summary) {
                 summary["counts"] = {{"iterations", totals.cases},
                                      {"newFindings", totals.findings},
                                      {"knownSkipped", totals.known},
                                      {"duplicateSkipped", totals.duplicates},
                                      {"knownSourceFingerprints", plan.known.fingerprintCount()},
                                      {"knownIssueFamilies", plan.known.familyCount()},
                                      {"unconfirmedSuspects", totals.unconfirmedSuspects},
                                      {"perCauseSkipped", totals.capped},
                                      {"doubtsSetAside", totals.doubted}};
                 summary["judged"] = judgedByCheck(totals.counts);
                 summary["coverage"] = {{"generatedTags", toRanking(totals.tags)},
                                        {"generatedSpecRefs", toRanking(totals.specRefs)}};
               });
  return Outcome::kDone;
}

Outcome verifyLightningRoundTrip(const Invocation& call) {
  return verifyRoundTrip(
      call, {"verify-lightning-roundtrip", "lightning-roundtrip", "count", kRoundTripSummary, true},
      "lightningcss roundtrip",
      {"skippedRejectedInputs", "skippedMissingOutputs", "skippedInheritedDisagreements"});
}

Outcome verifyPrettierRoundTrip(const Invocation& call) {
  return verifyRoundTrip(
      call, {"verify-prettier-roundtrip", "prettier-roundtrip", "count", kRoundTripSummary, true},
      "Prettier roundtrip", {"skippedInterestingInputs", "skippedPrettierRejectedInputs"});
}

}  // namespace fuzzer::commands
