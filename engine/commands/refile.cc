#include "engine/commands/refile.h"

#include <algorithm>

#include "engine/base/clock.h"
#include "engine/commands/adapter_table.h"
#include "engine/commands/campaigns.h"
#include "engine/commands/common.h"
#include "engine/merge/causes.h"

namespace fuzzer::commands {
namespace {

// Without a cap the shards have written every finding, and a cause lists no more than this.
constexpr uint64_t kFindingsToList = 10;

// The options of `fuzz`: from the run, the plain values that shape a campaign; from the user,
// everything that names a file or a program.
Options optionsOfRun(const Options& own, const merging::Source& shard) {
  const Json& run = shard.run();
  const OptionSpecs& specs = commandNamed("fuzz").options;
  std::map<std::string, std::string, std::less<>> given;
  for (const OptionSpec& spec : specs) {
    if (own.isGiven(spec.name)) given.emplace(spec.name, own.text(spec.name));
  }
  for (const auto& [option, key] :
       {std::pair("seed", "seed"), std::pair("iterations", "iterations"),
        std::pair("oracles", "oracles"), std::pair("per-cause", "perCause"),
        std::pair("minimize", "minimize"), std::pair("minimize-attempts", "minimizeAttempts"),
        std::pair("byte-minimize", "byteMinimize"), std::pair("timeout-ms", "timeoutMs")}) {
    const Json value = run.value(key, Json());
    if (!value.is_null() && value != false)
      given.emplace(option, value.is_string() ? value.get<std::string>() : jsonLine(value));
  }
  if (!run.contains("knownDir")) given.erase("known-dir");
  if (!shard.environment().contains("chromium")) given.emplace("no-browser", "");
  return {specs, std::move(given)};
}

// Those of the user's adapters that the shards ran, in the shards' order.
std::vector<AdapterSpec> adaptersOf(const Options& options, const merging::Source& shard) {
  const std::vector<AdapterSpec> offered = chooseAdapters(options);
  std::vector<AdapterSpec> adapters;
  for (const Json& tool : shard.environment().at("parsers")) {
    const std::string name = textAt(tool, "parser");
    const auto found = std::ranges::find(offered, name, &AdapterSpec::name);
    if (found == offered.end())
      throw Error("they ran ", name, ", which merge's own options and config do not name");
    adapters.push_back(*found);
  }
  const auto baseline = indexOfRole(adapters, Role::kBaseline);
  if (adapters.empty() ||
      (baseline ? adapters[*baseline].name : "") != textAt(shard.run(), "baseline"))
    throw Error("merge was not given their tools and --baseline");
  return adapters;
}

std::vector<LoggedFinding> readLogs(std::span<const merging::Source> shards) {
  std::vector<LoggedFinding> all;
  for (const merging::Source& shard : shards) {
    std::vector<LoggedFinding> log = readShardLog(shard.path);
    if (shard.summary.value("shardCases", Json()) != log.size())
      throw Error((shard.path / kShardLog).string(), " is incomplete");
    std::ranges::move(log, std::back_inserter(all));
  }
  return all;
}

void requireSameTools(std::span<const merging::Source> shards, const Json* ours) {
  std::vector<const Json*> environments;
  for (const merging::Source& shard : shards) environments.push_back(&shard.environment());
  if (ours != nullptr) environments.push_back(ours);
  if (const auto differences = merging::toolDifferences(environments); !differences.empty()) {
    throw Error(ours != nullptr ? "the tools here are not theirs (" : "their tools differ (",
                join(differences, "; "), ')');
  }
}

CampaignPlan planOf(const Options& options, const std::vector<LoggedFinding>& log) {
  CampaignPlan plan{
      .seed = seedOf(options).value,
      .timeoutMs = timeoutMs(options),
      .findsCauses = true,
      .findingsPerCause = options.has("per-cause") ? options.number("per-cause") : kFindingsToList,
      .settlesEverySuspect = true};
  if (options.has("minimize")) plan.minimize = reductionLimits(options);
  plan.selection.emplace();
  for (const auto& [sighting, testCase, problems] : log) {
    if (sighting.batch > options.number("iterations") / kBatchCases)
      throw Error("a case in ", kShardLog, " is from beyond the end of the run");
    plan.cases = std::max(plan.cases, (sighting.batch + 1) * kBatchCases);
    std::vector<Case>& cases = (*plan.selection)[sighting.batch];
    if (cases.empty() || cases.back().seed != testCase.seed) cases.push_back(testCase);
  }
  return plan;
}

}  // namespace

merging::Causes refile(const Invocation& own, std::span<const merging::Source> shards,
                       FindingFolder& folder, merging::FindingPool& pool) {
  const merging::Source& first = shards.front();
  requireSameTools(shards, nullptr);
  if (first.run().contains("knownDir") && !own.options.has("known-dir"))
    throw Error("they ran with --known-dir, and merge was not given it");
  const std::vector<LoggedFinding> log = readLogs(shards);
  const Options options = optionsOfRun(own.options, first);
  const Invocation call{own.host, options, own.output, own.stop};
  CampaignPlan plan = planOf(options, log);
  plan.oracle = first.run().contains("baseline") ? "regression" : "chosen";

  const Court court =
      openCourt(call, laneSetupFor(call, adaptersOf(options, first)), chosenOracles(options));
  Json environment = describeEnvironment(call, court.setup, court.lanes);
  if (court.oracles.hasBrowser) environment["chromium"] = court.chromiumVersion;
  requireSameTools(shards, &environment);
  CampaignTotals totals;
  addKnownCases(call, court, plan, totals.causes);
  if (first.summary["counts"].value("knownSourceFingerprints", Json()) !=
      plan.known.fingerprintCount())
    throw Error("--known-dir holds other cases than theirs did");

  Json run = first.run();
  run.erase("shard");
  run["outDir"] = options.text("out");
  folder.setEnvelope({{"environment", first.environment()}, {"run", run}});
  const Stopwatch stopwatch;
  merging::Refiled refiled;
  const CampaignListener listener{
      [&](const Finding& finding) {
        const std::string id = findingId(finding);
        pool.add(id, finding.finalSource(), reportOf(finding, seedOf(options)));
        totals.causes.attach(finding.diagnosis->problems, id);
      },
      [&] {
        call.output.progress({"cases", totals.cases, plan.cases, {}, stopwatch.milliseconds()});
      },
      [&](const Finding& finding, const Sighting& sighting) {
        refiled[sighting.fingerprint] = finding.diagnosis->problems;
      }};
  runCampaign(plan, court.lanes, listener, totals);
  return merging::reconcile(std::move(totals.causes), shards, log, refiled);
}

}  // namespace fuzzer::commands
