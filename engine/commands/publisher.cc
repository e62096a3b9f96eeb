#include "engine/commands/publisher.h"

#include "engine/commands/conduct.h"
#include "engine/commands/report.h"
#include "engine/oracle/output.h"
#include "engine/report/campaign_record.h"
#include "engine/report/finding_folder.h"
#include "engine/report/records.h"

namespace fuzzer::commands {
namespace {

// For the sake of the counts. A new cause is saved at once.
constexpr double kSaveEveryMs = 10'000;

Json keepOnly(const Json& row, std::initializer_list<const char*> keys) {
  Json kept = Json::object();
  for (const char* key : keys) {
    if (row.contains(key)) kept[key] = row[key];
  }
  return kept;
}

}  // namespace

void requireWatchedTools(const Json& run, const std::vector<AdapterSpec>& adapters) {
  const std::string names = textAt(run, "failOn");
  for (const std::string_view name : split(names, ",")) {
    if (!names.empty() && std::ranges::count(adapters, trim(name), &AdapterSpec::name) == 0)
      throw Error("--fail-on names ", name, ", which is not among the adapters of this run");
  }
}

Publisher::Publisher(Setting setting, Standing standing, hunt::HuntTotals& totals)
    : setting_(std::move(setting)),
      publicEnvelope_(setting_.envelope),
      standing_(std::move(standing)),
      totals_(totals) {
  setting_.envelope["run"]["outDir"] = publicEnvelope_["run"]["outDir"] = setting_.folder.path();
  if (setting_.secrecy != nullptr) {
    publicEnvelope_["run"].erase("seed");
    publicEnvelope_["run"]["private"] = true;
  }
  for (const auto& [id, entry] : totals.causes.entries()) announced_.insert(id);
}

Outcome Publisher::conduct(const std::function<void()>& search) {
  save();
  const auto run = [&] {
    try {
      if (standing_.retry(setting_.court, totals_.causes)) save();
      search();
    } catch (const Error& error) {
      if (setting_.secrecy == nullptr) throw;
      // It may quote what a tool printed as it died.
      failure_ = error.what();
      throw Error("the run failed; why is under \"error\" in ",
                  (setting_.folder.path() / kSealedFile).string());
    }
    if (totals_.cases == 0 && !setting_.envelope["run"].contains("shard"))
      throw Error("no case was finished, so this run proves nothing; give it more --time");
    // The user has not picked these oracles, so it is no fault that a mere parser gives them
    // nothing.
    if (hadWriters(totals_.counts)) requireSight(setting_.court, totals_);
  };
  concludeAnyway(run, [&] { finish(true); });
  return finish(false);
}

void Publisher::runCampaign(const CampaignPlan& plan) {
  const Stopwatch stopwatch;
  const auto onProgress = [&] {
    totals_.elapsedMs = stopwatch.milliseconds();
    if (plan.timeMs > 0) {
      showProgress("ms", static_cast<uint64_t>(totals_.elapsedMs),
                   static_cast<uint64_t>(plan.timeMs));
    } else {
      showProgress("cases", totals_.cases, plan.ownCases());
    }
  };
  fuzzer::runCampaign(plan, setting_.court.lanes, {[](const Finding&) {}, onProgress}, totals_);
  totals_.elapsedMs = stopwatch.milliseconds();
}

void Publisher::rank() {
  causes_ = totals_.causes.ranked();
  doubts_ = totals_.causes.ranked(CauseBook::Standing::kDoubted);
  std::erase_if(causes_,
                [](const CauseBook::Entry& entry) { return entry.cause.kind == Kind::kLeniency; });
  if (setting_.secrecy != nullptr) {
    // So that --known and --ignore can do with what a private run has published.
    for (CauseBook::Entry& entry : causes_)
      entry.aliases.push_back(setting_.secrecy->publicId(entry.cause.id));
  }
  standing_.mark(causes_);
}

Json Publisher::forFiles(const std::vector<CauseBook::Entry>& entries) const {
  Json rows = toJson(entries);
  if (setting_.secrecy == nullptr) return rows;
  for (Json& row : rows) {
    const std::string id = setting_.secrecy->publicId(row["id"]);
    row = keepOnly(row, {"kind", "tool", "hits", "confirmedBy", "status"});
    row.update({{"id", id}, {"title", cat(textAt(row, "tool"), ' ', id)}, {"source", ""}});
  }
  return rows;
}

Json Publisher::forRows(const std::vector<CauseBook::Entry>& entries) const {
  Json rows = forFiles(entries);
  if (setting_.rowsShowCases) return rows;
  for (Json& row : rows)
    row = keepOnly(row, {"id", "kind", "tool", "title", "hits", "confirmedBy", "check", "status",
                         "findings", "aliases"});
  return rows;
}

void Publisher::write() {
  const hunt::HuntFolder& folder = setting_.folder;
  // First what all else can be had from again.
  if (setting_.secrecy != nullptr) {
    Json sealed = setting_.envelope;
    sealed.update({{"causes", toJson(causes_)}, {"doubts", toJson(doubts_)}});
    if (!failure_.empty()) sealed["error"] = failure_;
    folder.write(kSealedFile, setting_.secrecy->seal(jsonDocument(sealed)));
  } else {
    folder.saveState(setting_.envelope, totals_);
  }
  folder.write(kCausesFile, jsonDocument(forFiles(causes_)));
  sinceSave_ = {};
  savedEntries_ = totals_.causes.entries().size();
}

void Publisher::save() {
  rank();
  write();
  for (const CauseBook::Entry& entry : causes_) {
    const auto isAnnounced = [&](const std::string& id) { return announced_.contains(id); };
    if (std::ranges::any_of(entry.aliases, isAnnounced) ||
        !announced_.insert(entry.cause.id).second)
      continue;
    Json row = forRows({entry}).front();
    row["type"] = "cause";
    setting_.call.output.row(row);
  }
}

void Publisher::showProgress(std::string_view unit, uint64_t done, uint64_t total) {
  if (sinceSave_.milliseconds() > kSaveEveryMs || totals_.causes.entries().size() > savedEntries_)
    save();
  Progress progress{unit, done, total, causes_.size(), totals_.elapsedMs, totals_.cases};
  for (const CauseBook::Entry& entry : causes_) ++progress.causesByTool[entry.cause.tool];
  setting_.call.output.progress(progress);
}

Outcome Publisher::finish(bool isInterrupted) {
  save();
  const hunt::HuntFolder& folder = setting_.folder;
  Json summary = summarize(isInterrupted);
  Json& files = summary["findings"] = Json::array();
  if (setting_.secrecy == nullptr) {
    for (CauseBook::Entry& entry : causes_) {
      const auto [id, source, report, isDamaged] =
          folder.writeFinding(setting_.envelope, entry.cause);
      if (isDamaged) {
        setting_.call.output.note(cat("[warn] ", source.string(),
                                      " or its .json is damaged, and stays as it is; move both "
                                      "away, and --resume writes them anew"));
      }
      entry.findings = {id};
      files.push_back({{"jsonPath", report}, {"cssPath", source}});
    }
    write();
  }
  const std::string summaryPath = folder.write(kCampaignSummary, jsonDocument(summary));
  summary.erase("findings");
  summary.update({{"summaryPath", summaryPath}, {"causesPath", folder.path() / kCausesFile}});
  if (setting_.secrecy != nullptr) summary["sealedPath"] = folder.path() / kSealedFile;
  if (!doubts_.empty())
    summary["doubtsPath"] = folder.write(kDoubtsFile, jsonDocument(forFiles(doubts_)));
  summary.update(writeReports(setting_.call, folder.path()));
  const Json causes = forRows(causes_);
  const auto failing = std::count_if(causes.begin(), causes.end(),
                                     [&](const Json& cause) { return failsJob(cause, summary); });
  summary.update({{"failing", failing},
                  {"causes", causes},
                  {"fixed", forRows(standing_.fixed())},
                  {"type", "hunt-summary"}});
  setting_.call.output.row(summary);
  return failing > 0 ? Outcome::kFailed : Outcome::kDone;
}

Json Publisher::summarize(bool isInterrupted) const {
  const auto having = [&](std::string_view status) {
    return std::ranges::count(causes_, status, &CauseBook::Entry::status);
  };
  Json summary = {{"completedAt", isoNow()}};
  summary.update(publicEnvelope_);
  summary.update(
      {{"counts",
        {{"iterations", totals_.cases},
         {"causes", causes_.size()},
         {"newCauses", having("new")},
         {"knownCauses", having("known")},
         {"ignoredCauses", having("ignored")},
         {"fixedCauses", standing_.fixed().size()},
         {"doubts", doubts_.size()}}},
       {"judged", judgedByCheck(totals_.counts)},
       {"notes", notesIn(totals_.counts)},
       {"interrupted", isInterrupted},
       {"performance", describePerformance(setting_.court.lanes.pool(), totals_.elapsedMs)},
       {"fixed", forFiles(standing_.fixed())}});
  // Where the causes came from is a hint at what they are.
  if (!totals_.msByFront.empty() && setting_.secrecy == nullptr)
    summary["search"] = {{"msByFront", totals_.msByFront},
                         {"causesBySource", totals_.causesBySource}};
  return summary;
}

}  // namespace fuzzer::commands
