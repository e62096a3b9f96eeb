#include "engine/triage/cause_book.h"

#include <algorithm>

#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

constexpr size_t kListedFindings = 10;

bool isValid(const Cause& cause) { return cause.verdict.validity == Validity::kValid; }

// Crashes and hangs on valid CSS, then on any, then valid CSS refused, then leniency.
auto rankOf(const CauseBook::Entry& entry) {
  const Cause& cause = entry.cause;
  return std::tuple(std::max(cause.kind, Kind::kHang), cause.verdict.validity, ~entry.hits,
                    std::string_view(cause.id));
}

}  // namespace

void CauseBook::learn(Discoveries discoveries) {
  for (Cause& cause : discoveries.causes) {
    Cause& kept = entries_[cause.id].cause;
    if (kept.id.empty() || std::pair(!isValid(cause), cause.source.size()) <
                               std::pair(!isValid(kept), kept.source.size())) {
      kept = std::move(cause);
    }
  }
  for (Signature& signature : discoveries.signatures) {
    if (std::ranges::count(signatures_, signature) == 0)
      signatures_.push_back(std::move(signature));
  }
}

void CauseBook::markKnown(const std::vector<Problem>& problems) {
  for (const Problem& problem : problems)
    entries_.at(problem.cause).isKnown = problem.kind != Kind::kLeniency;
}

bool CauseBook::areAllKnown(const std::vector<Problem>& problems) const {
  return !problems.empty() && std::ranges::all_of(problems, [&](const Problem& problem) {
    return entries_.at(problem.cause).isKnown;
  });
}

void CauseBook::countHits(const std::vector<Problem>& problems) {
  for (const Problem& problem : problems) ++entries_.at(problem.cause).hits;
}

bool CauseBook::admit(const std::vector<Problem>& problems, uint64_t cap) {
  const bool hasRoom = std::ranges::any_of(problems, [&](const Problem& problem) {
    const Entry& entry = entries_.at(problem.cause);
    return !entry.isKnown && entry.admitted < cap;
  });
  for (const Problem& problem : problems) entries_.at(problem.cause).admitted += hasRoom ? 1 : 0;
  return hasRoom;
}

void CauseBook::attach(const std::vector<Problem>& problems, const std::string& findingId) {
  for (const Problem& problem : problems) {
    std::vector<std::string>& findings = entries_.at(problem.cause).findings;
    if (findings.size() < kListedFindings) findings.push_back(findingId);
  }
}

std::vector<CauseBook::Entry> CauseBook::ranked() const {
  std::vector<Entry> all;
  for (const auto& [id, entry] : entries_) {
    if (entry.hits > 0 && !entry.isKnown) all.push_back(entry);
  }
  std::ranges::sort(all, {}, rankOf);
  // A crash that only invalid CSS has shown is grouped by its message, and is no bug of its own if
  // valid CSS has shown that message too.
  std::vector<Entry> distinct;
  for (Entry& entry : all) {
    const Cause& cause = entry.cause;
    const bool mayRepeat = cause.kind == Kind::kCrash && !isValid(cause);
    const auto twin =
        !mayRepeat ? distinct.end() : std::ranges::find_if(distinct, [&](const Entry& other) {
          return other.cause.kind == cause.kind && other.cause.tool == cause.tool &&
                 stableMessage(other.cause.message) == stableMessage(cause.message);
        });
    if (twin == distinct.end()) {
      distinct.push_back(std::move(entry));
    } else {
      twin->hits += entry.hits;
      twin->aliases.push_back(cause.id);
    }
  }
  return distinct;
}

}  // namespace fuzzer
