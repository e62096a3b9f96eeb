#include "engine/base/clock.h"
#include "engine/commands/adapter_table.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/conduct.h"
#include "engine/commands/hunt_plan.h"
#include "engine/commands/publisher.h"
#include "engine/commands/spec_corpus.h"

namespace fuzzer::commands {
namespace {

constexpr const char* kDefaultTime = "10m";

// A hunt needs no set-up, so it does without a corpus that it cannot use, unless one was named.
LoadedCorpus corpusIfAny(const Invocation& call) {
  if (call.options.isGiven("spec-corpus")) return loadCorpus(call);
  try {
    return fs::exists(call.options.text("spec-corpus")) ? loadCorpus(call) : LoadedCorpus();
  } catch (const Error& error) {
    call.output.note(cat("Hunting without spec examples: ", firstLine(error.what())));
    return {};
  }
}

fs::path folderOf(const Options& options) {
  if (options.has("out")) return options.text("out");
  return options.has("resume") ? hunt::latestFolder() : hunt::freshFolder("hunt");
}

}  // namespace

Outcome hunt(const Invocation& call) {
  const Options& options = call.options;
  const Stopwatch sinceStart;
  const bool isSeedPass = options.has("seed-pass");
  for (const char* name : {"time", "resume", "focus", "corpus", "dict", "without"}) {
    if (isSeedPass && options.has(name))
      throw Error("--seed-pass always runs the same cases, and takes no --", name);
  }
  if (!isSeedPass && options.isGiven("iterations"))
    throw Error("--iterations is for --seed-pass; a hunt runs for its --time");
  const double timeMs = durationOf(options.has("time") ? options.text("time") : kDefaultTime);

  const std::unique_ptr<Secrecy> secrecy = secrecyOf(call);

  // A new folder is made only once the options are known to be good.
  std::optional<hunt::HuntFolder> folder;
  hunt::HuntTotals totals;
  const Json earlier = options.has("resume")
                           ? folder.emplace(folderOf(options), hunt::Opening::kResumed).load(totals)
                           : Json::object();
  Json run = describeSearch(options, secrecy.get(), earlier);
  hunt::HuntPlan plan = planHunt(call, run, chooseAdapters(options));
  const double plannedMs = earlier.value("timeMs", 0.0);
  plan.untilMs =
      !options.has("time") && plannedMs > totals.elapsedMs ? plannedMs : totals.elapsedMs + timeMs;
  Standing standing(run);
  // Spec examples change from day to day, which a seed pass must not.
  const LoadedCorpus corpus = isSeedPass ? LoadedCorpus() : corpusIfAny(call);
  LaneSetup setup = laneSetup(call, corpus.examples);
  requireWatchedTools(run, setup.adapters);
  const Court court = openCourt(call, std::move(setup), {true, true, true});
  plan.adapters = court.setup.adapters;
  plan.operations = court.operations;
  plan.oracles = court.oracles;

  if (!folder) folder.emplace(folderOf(options), hunt::Opening::kNew);
  if (!isSeedPass) run["timeMs"] = static_cast<uint64_t>(plan.untilMs);
  Publisher publisher(
      {call,
       court,
       *folder,
       {{"environment", describeEnvironment(call, court, corpus.description)}, {"run", run}},
       secrecy.get()},
      std::move(standing), totals);
  return publisher.conduct([&] {
    if (isSeedPass) {
      // The first cases of `fuzz` under every oracle, which no clock and no number of lanes
      // changes.
      CampaignPlan pass{"chosen", seedIn(run), options.number("iterations"), timeoutMs(options)};
      pass.findsCauses = pass.settlesEverySuspect = true;
      pass.shard = shardIn(run);
      publisher.runCampaign(pass);
      return;
    }
    plan.elapsedMs = totals.elapsedMs + sinceStart.milliseconds();
    const auto onProgress = [&] {
      publisher.showProgress("ms", static_cast<uint64_t>(totals.elapsedMs),
                             static_cast<uint64_t>(plan.untilMs));
    };
    runHunt(plan, court.lanes, onProgress, totals);
  });
}

}  // namespace fuzzer::commands
