#include "engine/hunt/folder.h"

#include "engine/base/clock.h"
#include "engine/base/hash.h"
#include "engine/report/finding_folder.h"
#include "engine/report/records.h"
#include "engine/report/stored_causes.h"

namespace fuzzer::hunt {
namespace {

constexpr int kStateVersion = 1;
constexpr const char* kParent = "findings";
// Enough for mutation to go on with, and few enough to write several times a second.
constexpr size_t kSavedKeepers = 1000;

Json stateOf(const HuntTotals& totals) {
  Json state = {
      {"elapsedMs", static_cast<uint64_t>(totals.elapsedMs)},
      {"cases", totals.cases},
      {"counts", totals.counts},
      {"msByFront", totals.msByFront},
      {"causesBySource", totals.causesBySource},
      {"keepers", std::span(totals.keepers).last(std::min(totals.keepers.size(), kSavedKeepers))},
      {"causes", Json::array()},
      {"signatures", Json::array()}};
  for (const auto& [id, entry] : totals.causes.entries()) state["causes"].push_back(toJson(entry));
  for (const auto& [symptom, clues, cause] : totals.causes.signatures().all())
    state["signatures"].push_back({symptom, clues.anchor, clues.context, cause});
  return state;
}

void restore(const Json& state, HuntTotals& totals) {
  const Json& run = state.at("run");
  for (const Json& number :
       {state.at("elapsedMs"), state.at("cases"), run.value("timeMs", Json(0U))}) {
    if (!number.is_number_unsigned()) throw Error("a time or a count is no whole number");
  }
  totals.elapsedMs = state.at("elapsedMs");
  totals.cases = state.at("cases");
  totals.counts = state.at("counts");
  totals.msByFront = state.at("msByFront");
  totals.causesBySource = state.at("causesBySource");
  totals.keepers = state.at("keepers");
  for (const Json& row : state.at("causes")) totals.causes.restore(entryFromJson(row));
  Discoveries known;
  for (const Json& row : state.at("signatures")) {
    if (!totals.causes.entries().contains(row.at(3))) throw Error("a signature has lost its cause");
    known.signatures.push_back({row.at(0), {row.at(1), row.at(2)}, row.at(3)});
  }
  totals.causes.learn(std::move(known));
}

bool isSummary(const Json& document) {
  return document.contains("run") && document["run"].is_object();
}

// The state is saved first, so it has all that the other files of its hunt have.
void requireReplaceable(const fs::path& folder, const CauseBook& book) {
  try {
    for (const fs::path& file : {folder / kCausesFile, folder / kDoubtsFile}) {
      if (!fs::exists(file)) continue;
      for (const CauseBook::Entry& entry : readCauses(file)) {
        if (!book.entries().contains(entry.cause.id))
          throw Error(file.string(), " has a cause that ", kHuntState, " lacks");
      }
    }
    if (const fs::path file = folder / kCampaignSummary;
        fs::exists(file) && !isSummary(readJson(file)))
      throw Error(file.string(), " is not a campaign's summary");
  } catch (const Error& error) {
    throw Error("cannot resume: ", error.what(),
                ". Evidence is never overwritten; move that file away, and it is written anew");
  }
}

bool holdsFinding(const WrittenFinding& files, std::string_view source) {
  try {
    // Reading drops a byte order mark.
    return fs::file_size(files.source) == source.size() &&
           source.ends_with(readText(files.source)) && readJson(files.report).contains("finding");
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

fs::path freshFolder(std::string_view prefix) {
  return fs::path(kParent) / cat(prefix, '-', replaceAll(replaceAll(isoNow(), ":", "-"), ".", "-"));
}

fs::path latestFolder() {
  fs::path latest;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(kParent, absent)) {
    if (entry.path().filename().string().starts_with("hunt-") &&
        fs::exists(entry.path() / kHuntState))
      latest = std::max(latest, entry.path());
  }
  if (latest.empty())
    throw Error("there is no hunt to resume in ", kParent, "; name its folder with --out");
  return latest;
}

HuntFolder::HuntFolder(fs::path path, Opening opening) : path_(std::move(path)) {
  const bool resumes = opening == Opening::kResumed;
  if (resumes && !fs::exists(path_ / kHuntState))
    throw Error("there is no hunt to resume in ", path_.string());
  createFolders(path_);
  lock_ = lockFolder(path_);
  if (!lock_)
    throw Error("another campaign is writing to ", path_.string(), "; choose another --out");
  removeDrafts(path_);
  if (resumes) return;
  if (fs::exists(path_ / kHuntState))
    throw Error(path_.string(),
                " holds a search; choose another --out, or go on with a hunt by --resume");
  for (const auto& entry : fs::directory_iterator(path_)) {
    const fs::path name = entry.path().filename();
    if (name == kCausesFile || name == kDoubtsFile || name == kCampaignSummary ||
        isFindingFile(name, false))
      throw Error(entry.path().string(),
                  " already exists; evidence is never overwritten, so choose another --out");
  }
  if (opening == Opening::kNewForOwner) keepToOwner(path_);
}

Json HuntFolder::load(HuntTotals& totals) const {
  const fs::path file = path_ / kHuntState;
  const auto refuse = [&](std::string_view reason) {
    return Error("cannot resume from ", file.string(), ": ", reason, ". A new hunt can take ",
                 kCausesFile, " as --known");
  };
  Json state;
  try {
    state = readJson(file);
    if (!state.at("version").is_number()) throw Error("its version is no number");
    if (state.at("version") != kStateVersion) throw Error("a later release wrote it");
    if (textAt(state.at("run"), "command") != "hunt") throw Error("it is not that of a hunt");
    restore(state, totals);
  } catch (const Json::exception& error) {
    throw refuse(describe(error));
  } catch (const Error& error) {
    throw refuse(replaceAll(error.what(), file.string(), "it"));
  }
  requireReplaceable(path_, totals.causes);
  return state.at("run");
}

void HuntFolder::saveState(const Json& envelope, const HuntTotals& totals) const {
  Json state = objectFor(12);
  state["version"] = kStateVersion;
  state.update(envelope);
  Json rest = stateOf(totals);
  for (auto& [key, value] : rest.get_ref<Json::object_t&>()) state[key] = std::move(value);
  write(kHuntState, jsonLine(state));
}

std::string HuntFolder::write(const char* name, std::string_view content) const {
  replaceFile(path_ / name, content);
  return path_ / name;
}

WrittenFinding HuntFolder::writeFinding(const Json& envelope, const Cause& cause) const {
  // Two tools' causes may have one example, and each has its own finding.
  Finding finding{{hashOf(cause.id) >> 32, cause.source, {"hunt"}}, cause.results};
  if (cause.objection.exam.operation != Operation::kParse) finding.objections = {cause.objection};
  finding.diagnosis = {cause.verdict, {{cause.kind, cause.tool, cause.message, cause.id}}};
  const Exam& exam = cause.objection.exam;
  if (exam.operation == Operation::kSanitize) finding.testCase.options.sanitize = exam.options;
  const std::string id = findingId(finding);
  WrittenFinding written{id, path_ / sourceFileOf(id), path_ / (id + ".json")};
  Json report = envelope;
  report["finding"] = toJson(finding, {});
  const bool hasSource = fs::exists(written.source);
  const bool hasReport = fs::exists(written.report);
  if (!hasSource && !hasReport) {
    createPair(written.source, cause.source, written.report, jsonDocument(report));
    return written;
  }
  if (!hasSource) createFile(written.source, cause.source);
  if (!hasReport) createFile(written.report, jsonDocument(report));
  written.isDamaged = !holdsFinding(written, cause.source);
  return written;
}

}  // namespace fuzzer::hunt
