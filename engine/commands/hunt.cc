#include "engine/base/clock.h"
#include "engine/commands/adapter_table.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/conduct.h"
#include "engine/commands/hunt_plan.h"
#include "engine/commands/report.h"
#include "engine/commands/spec_corpus.h"
#include "engine/commands/standing.h"
#include "engine/hunt/folder.h"
#include "engine/oracle/output.h"
#include "engine/report/campaign_record.h"
#include "engine/report/finding_folder.h"

namespace fuzzer::commands {
namespace {

constexpr const char* kParentFolder = "findings";
constexpr const char* kDefaultTime = "10m";
constexpr double kSaveEveryMs = 10'000;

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
  return options.has("resume") ? hunt::latestFolder(kParentFolder)
                               : hunt::freshFolder(kParentFolder);
}

void requireTools(const Json& run, const std::vector<AdapterSpec>& adapters) {
  const std::string names = textAt(run, "failOn");
  for (const std::string_view name : split(names, ",")) {
    if (!names.empty() && std::ranges::count(adapters, name, &AdapterSpec::name) == 0)
      throw Error("--fail-on names ", name, ", which is not among the adapters of this hunt");
  }
}

// The hunt's causes on their way to the user: the folder, rows and the status line.
class Publisher {
 public:
  Publisher(const Invocation& call, const hunt::HuntFolder& folder, Json envelope,
            const Standing& standing, const hunt::HuntTotals& totals)
      : call_(call),
        folder_(folder),
        envelope_(std::move(envelope)),
        standing_(standing),
        totals_(totals) {
    for (const auto& [id, entry] : totals.causes.entries()) announced_.insert(id);
  }

  // A cause is announced only once it is on disk.
  void save() {
    rank();
    folder_.save(envelope_, totals_, causes_);
    sinceSave_ = {};
    for (const CauseBook::Entry& entry : causes_) {
      const bool isNews = announced_.insert(entry.cause.id).second &&
                          std::ranges::none_of(entry.aliases, [&](const std::string& id) {
                            return announced_.contains(id);
                          });
      if (!isNews) continue;
      Json row = toJson(entry);
      row["type"] = "cause";
      call_.output.row(row);
    }
  }

  void showProgress(std::string_view unit, uint64_t done, uint64_t total) {
    if (sinceSave_.milliseconds() > kSaveEveryMs) save();
    Progress progress{unit, done, total, causes_.size(), totals_.elapsedMs, totals_.cases};
    for (const CauseBook::Entry& entry : causes_) ++progress.causesByTool[entry.cause.tool];
    call_.output.progress(progress);
  }

  // Writes the findings, the summary and the reports, and sends the summary.
  Outcome finish(const Lanes& lanes, bool isInterrupted) {
    save();
    Json files = Json::array();
    for (CauseBook::Entry& entry : causes_) {
      entry.findings = {folder_.writeFinding(envelope_, entry.cause)};
      const std::string stem = folder_.path() / entry.findings.front();
      files.push_back({{"jsonPath", stem + ".json"}, {"cssPath", stem + ".css"}});
    }
    folder_.save(envelope_, totals_, causes_);
    const auto doubts = totals_.causes.ranked(CauseBook::Standing::kDoubted);
    Json summary = summarize(lanes, isInterrupted, doubts.size());
    summary["findings"] = std::move(files);
    summary["summaryPath"] = write(kCampaignSummary, summary);
    summary.erase("findings");
    summary["causesPath"] = folder_.path() / kCausesFile;
    if (!doubts.empty()) summary["doubtsPath"] = write(kDoubtsFile, toJson(doubts));
    summary.update(writeReports(call_, folder_.path()));
    const Json causes = toJson(causes_);
    const auto failing = std::count_if(causes.begin(), causes.end(),
                                       [&](const Json& cause) { return failsJob(cause, summary); });
    summary.update({{"failing", failing}, {"causes", causes}, {"type", "hunt-summary"}});
    call_.output.row(summary);
    return failing > 0 ? Outcome::kFailed : Outcome::kDone;
  }

 private:
  void rank() {
    causes_ = totals_.causes.ranked();
    std::erase_if(
        causes_, [](const CauseBook::Entry& entry) { return entry.cause.kind == Kind::kLeniency; });
    standing_.mark(causes_);
  }

  std::string write(const char* name, const Json& content) const {
    replaceFile(folder_.path() / name, jsonDocument(content));
    return folder_.path() / name;
  }

  Json summarize(const Lanes& lanes, bool isInterrupted, size_t doubts) const {
    const auto having = [&](std::string_view status) {
      return std::ranges::count(causes_, status, &CauseBook::Entry::status);
    };
    Json summary = {{"completedAt", isoNow()}};
    summary.update(envelope_);
    summary.update(
        {{"counts",
          {{"iterations", totals_.cases},
           {"causes", causes_.size()},
           {"newCauses", having("new")},
           {"knownCauses", having("known")},
           {"ignoredCauses", having("ignored")},
           {"fixedCauses", standing_.fixed().size()},
           {"doubts", doubts}}},
         {"judged", judgedByCheck(totals_.counts)},
         {"search", {{"msByFront", totals_.msByFront}, {"causesBySource", totals_.causesBySource}}},
         {"interrupted", isInterrupted},
         {"performance", describePerformance(lanes.pool(), totals_.elapsedMs)},
         {"fixed", toJson(standing_.fixed())}});
    return summary;
  }

  const Invocation& call_;
  const hunt::HuntFolder& folder_;
  Json envelope_;
  const Standing& standing_;
  const hunt::HuntTotals& totals_;
  std::vector<CauseBook::Entry> causes_;
  std::set<std::string> announced_;
  Stopwatch sinceSave_;
};

// The first cases of `fuzz` under every oracle, which no clock and no number of lanes changes.
void runSeedPass(const Invocation& call, const hunt::HuntPlan& hunt, const Court& court,
                 Publisher& publisher, hunt::HuntTotals& totals) {
  CampaignPlan plan{"chosen", hunt.seed, call.options.number("iterations"),
                    timeoutMs(call.options)};
  plan.findsCauses = plan.settlesEverySuspect = true;
  const Stopwatch stopwatch;
  runCampaign(plan, court.lanes,
              {[](const Finding&) {},
               [&] {
                 totals.elapsedMs = stopwatch.milliseconds();
                 publisher.showProgress("cases", totals.cases, plan.cases);
               }},
              totals);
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

  // A new folder is made only once the options are known to be good.
  std::optional<hunt::HuntFolder> folder;
  hunt::HuntTotals totals;
  const Json earlier =
      options.has("resume") ? folder.emplace(folderOf(options), true).load(totals) : Json::object();
  Json run = describeHunt(options, earlier);
  hunt::HuntPlan plan = planHunt(call, run, chooseAdapters(options));
  const double plannedMs = earlier.value("timeMs", 0.0);
  plan.untilMs =
      !options.has("time") && plannedMs > totals.elapsedMs ? plannedMs : totals.elapsedMs + timeMs;
  Standing standing(run);
  // Spec examples change from day to day, which a seed pass must not.
  const LoadedCorpus corpus = isSeedPass ? LoadedCorpus() : corpusIfAny(call);
  LaneSetup setup = laneSetup(call, corpus.examples);
  requireTools(run, setup.adapters);
  const Court court = openCourt(call, std::move(setup), {true, true, true});
  plan.adapters = court.setup.adapters;
  plan.operations = court.operations;
  plan.oracles = court.oracles;

  if (!folder) folder.emplace(folderOf(options), false);
  if (!isSeedPass) run["timeMs"] = static_cast<uint64_t>(plan.untilMs);
  run["outDir"] = folder->path();
  Publisher publisher(
      call, *folder,
      {{"environment", describeEnvironment(call, court, corpus.description)}, {"run", run}},
      standing, totals);
  publisher.save();
  concludeAnyway(
      [&] {
        standing.retry(court, totals.causes);
        publisher.save();
        if (isSeedPass) {
          runSeedPass(call, plan, court, publisher, totals);
        } else {
          plan.elapsedMs = totals.elapsedMs + sinceStart.milliseconds();
          runHunt(plan, court.lanes,
                  {[&] { publisher.save(); },
                   [&] {
                     publisher.showProgress("ms", static_cast<uint64_t>(totals.elapsedMs),
                                            static_cast<uint64_t>(plan.untilMs));
                   }},
                  totals);
        }
        // The user has not asked for these oracles, so it is no fault that a mere parser gives them
        // nothing.
        if (totals.counts.contains(kCasesForWriters)) requireSight(court, totals);
      },
      [&] { publisher.finish(court.lanes, true); });
  return publisher.finish(court.lanes, false);
}

}  // namespace fuzzer::commands
