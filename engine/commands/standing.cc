#include "engine/commands/standing.h"

#include <algorithm>

#include "engine/report/stored_causes.h"
#include "engine/triage/shape.h"

namespace fuzzer::commands {
namespace {

constexpr size_t kRetrialsInAJob = 8;

template <class Matches>
bool anyId(const CauseBook::Entry& entry, Matches matches) {
  return matches(entry.cause.id) || std::ranges::any_of(entry.aliases, matches);
}

}  // namespace

Standing::Standing(const Json& run) {
  if (run.contains("known")) earlier_ = readCauses(textAt(run, "known"));
  if (run.contains("ignore")) readIgnored(textAt(run, "ignore"));
  for (const CauseBook::Entry& entry : earlier_) {
    knownIds_.insert(entry.cause.id);
    knownIds_.insert(entry.aliases.begin(), entry.aliases.end());
  }
}

void Standing::readIgnored(const fs::path& path) {
  const Json rows = readJson(path);
  if (!rows.is_array()) throw Error(path.string(), R"( must be an array of {"id", "reason"})");
  for (const Json& row : rows) {
    const Ignored& added =
        ignored_.emplace_back(Ignored{textAt(row, "id"), textAt(row, "tool"), textAt(row, "kind"),
                                      textAt(row, "title"), textAt(row, "reason")});
    const auto parts = {&added.id, &added.tool, &added.kind, &added.title, &added.reason};
    // A misspelled key would widen the entry, and hide causes in silence.
    const size_t given =
        std::ranges::count_if(parts, [](const std::string* part) { return !trim(*part).empty(); });
    if (trim(added.reason).empty() || given < 2 || given != row.size()) {
      throw Error(path.string(), ": entry ", ignored_.size(),
                  " must have a reason, one or more of id, tool, kind and title, and nothing else");
    }
  }
}

bool Standing::Ignored::matches(const CauseBook::Entry& entry) const {
  const Cause& cause = entry.cause;
  return (id.empty() || anyId(entry, [&](const std::string& each) { return each == id; })) &&
         (tool.empty() || tool == cause.tool) && (kind.empty() || kind == nameOf(cause.kind)) &&
         (title.empty() || matchesGlob(title, cause.title));
}

bool Standing::retry(const Court& court, CauseBook& book) {
  const std::vector<AdapterSpec>& adapters = court.setup.adapters;
  // What cannot be tried today is not fixed, and stays known by its id.
  std::vector<const CauseBook::Entry*> tried;
  for (CauseBook::Entry& entry : earlier_) {
    Objection& objection = entry.cause.objection;
    objection.exam.adapter =
        std::ranges::find(adapters, entry.cause.tool, &AdapterSpec::name) - adapters.begin();
    if (objection.exam.adapter < adapters.size() && entry.cause.kind != Kind::kLeniency &&
        !entry.cause.source.empty() &&
        court.oracles.sanitizers == (objection.exam.operation == Operation::kSanitize) &&
        (court.oracles.hasBrowser || objection.charge != Charge::kChangesMeaning)) {
      tried.push_back(&entry);
    }
  }
  size_t submitted = 0;
  size_t answered = 0;
  court.lanes.runInOrder<RetrialJob>(
      [&]() -> std::optional<RetrialJob> {
        RetrialJob job;
        while (submitted < tried.size() && job.causes.size() < kRetrialsInAJob)
          job.causes.push_back(tried[submitted++]->cause);
        return job.causes.empty() ? std::nullopt : std::optional(std::move(job));
      },
      [&](const RetrialJob&, Diagnoses reply) {
        book.learn(std::move(reply.discoveries));
        for (const Diagnosis& diagnosis : reply.diagnoses) {
          const CauseBook::Entry& earlier = *tried[answered++];
          std::vector<Problem> alike;
          std::ranges::copy_if(
              diagnosis.problems, std::back_inserter(alike),
              [&](const Problem& problem) { return problem.kind == earlier.cause.kind; });
          if (alike.empty()) fixed_.push_back(earlier);
          for (const Problem& problem : alike) knownIds_.insert(problem.cause);
          book.countHits(diagnosis.problems);
        }
      });
  return !tried.empty();
}

void Standing::mark(std::vector<CauseBook::Entry>& entries) const {
  for (CauseBook::Entry& entry : entries) {
    const auto rule =
        std::ranges::find_if(ignored_, [&](const Ignored& each) { return each.matches(entry); });
    const bool isKnown =
        anyId(entry, [&](const std::string& id) { return knownIds_.contains(id); });
    entry.status = isKnown ? "known" : "new";
    if (rule == ignored_.end()) continue;
    entry.status = "ignored";
    entry.ignoredBecause = rule->reason;
  }
}

}  // namespace fuzzer::commands
