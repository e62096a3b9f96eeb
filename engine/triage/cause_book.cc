#include "engine/triage/cause_book.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/triage/atoms.h"
#include "engine/triage/fingerprint.h"
#include "engine/triage/topic.h"
#include "engine/triage/vocabulary.h"

namespace fuzzer {
namespace {

constexpr size_t kListedFindings = 10;

bool isValid(const Cause& cause) { return cause.verdict.validity == Validity::kValid; }

bool isDoubted(const Cause& cause) { return cause.confirmation == Confirmation::kDoubted; }

// Crashes and hangs on valid CSS, then on any, then the other kinds in their order.
auto rankOf(const CauseBook::Entry& entry) {
  const Cause& cause = entry.cause;
  return std::tuple(std::max(cause.kind, Kind::kHang), cause.verdict.validity, ~entry.hits,
                    std::string_view(cause.id));
}

// Of two examples of one cause, the lesser is kept.
auto costOfReading(const Cause& cause) {
  return std::tuple(!isValid(cause), cause.confirmation != Confirmation::kBrowser,
                    cause.source.size());
}

CauseBook::Marks marksOf(const Cause& cause) {
  CauseBook::Marks marks{{cause.atoms.begin(), cause.atoms.end()}};
  for (const auto& ofItem : atomsOfItems(css::Tree(cause.source)))
    marks.atoms.insert(ofItem.begin(), ofItem.end());
  if (cause.kind == Kind::kRejectsValid) marks.topic = topicOf(cause.source, cause.atoms);
  if (const std::string oddity = Vocabulary(cause.source).oddity.what;
      cause.kind == Kind::kCrash && !oddity.empty())
    marks.topic = cat(oddity, ' ', stableMessage(cause.message));
  return marks;
}

// Whether `specific` is only `general` in another setting.
bool explains(const CauseBook::Entry& general, const CauseBook::Entry& specific) {
  const Cause& cause = general.cause;
  const Cause& other = specific.cause;
  const auto& [atoms, topic] = specific.marks;
  if (cause.tool != other.tool || cause.kind != other.kind || cause.kind == Kind::kLeniency ||
      cause.objection.charge != Charge::kFails || isDoubted(cause) != isDoubted(other))
    return false;
  if (!topic.empty() && topic == general.marks.topic) return true;
  // A crash that is known only by its message is no bug of its own if another has that message.
  if (other.atoms.empty()) return stableMessage(cause.message) == stableMessage(other.message);
  // A long name counts within a longer one too, as `resolution` does in `min-resolution`.
  const auto isPresent = [&](const std::string& atom) {
    return atoms.contains(atom) ||
           (atom.size() > 6 && std::ranges::any_of(atoms, [&](const std::string& each) {
              return contains(each, atom);
            }));
  };
  // An at-rule alone is too little to go by: it has room for many bugs.
  return std::ranges::any_of(cause.atoms,
                             [](const std::string& atom) { return !atom.starts_with('@'); }) &&
         std::ranges::all_of(cause.atoms, isPresent);
}

}  // namespace

std::string CauseBook::groupOf(const Entry& added) const {
  for (const auto& [id, entry] : entries_) {
    if (explains(entry, added) || explains(added, entry)) return entry.group;
  }
  return added.cause.id;
}

void CauseBook::learn(Discoveries discoveries, Moment now) {
  for (Cause& cause : discoveries.causes) {
    const std::string id = cause.id;
    Entry added{.cause = std::move(cause), .foundAt = now};
    added.marks = marksOf(added.cause);
    if (const auto kept = entries_.find(id); kept == entries_.end()) {
      added.group = groupOf(added);
      if (added.group == id && !isDoubted(added.cause)) ++groupCount_;
      entries_[id] = std::move(added);
    } else if (costOfReading(added.cause) < costOfReading(kept->second.cause)) {
      kept->second.cause = std::move(added.cause);
      kept->second.marks = std::move(added.marks);
    }
  }
  for (const Signature& signature : discoveries.signatures) signatures_.add(signature);
}

void CauseBook::restore(Entry stored) {
  const std::string id = stored.cause.id;
  learn({{std::move(stored.cause)}}, stored.foundAt);
  Entry& entry = entries_.at(id);
  entry.hits += stored.hits;
  entry.foundAt = std::min(entry.foundAt, stored.foundAt);
  std::ranges::move(stored.findings, std::back_inserter(entry.findings));
  entry.findings.resize(std::min(entry.findings.size(), kListedFindings));
  for (std::string& alias : stored.aliases) {
    if (std::ranges::count(entry.aliases, alias) == 0) entry.aliases.push_back(std::move(alias));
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

bool CauseBook::areAllDoubted(const std::vector<Problem>& problems) const {
  return !problems.empty() && std::ranges::all_of(problems, [&](const Problem& problem) {
    return isDoubted(entries_.at(problem.cause).cause);
  });
}

void CauseBook::countHits(const std::vector<Problem>& problems) {
  for (const Problem& problem : problems) ++entries_.at(problem.cause).hits;
}

bool CauseBook::admit(const std::vector<Problem>& problems, uint64_t cap) {
  const bool hasRoom = std::ranges::any_of(problems, [&](const Problem& problem) {
    const Entry& entry = entries_.at(problem.cause);
    return !entry.isKnown && admitted_[entry.group] < cap;
  });
  for (const Problem& problem : problems)
    admitted_[entries_.at(problem.cause).group] += hasRoom ? 1 : 0;
  return hasRoom;
}

void CauseBook::attach(const std::vector<Problem>& problems, const std::string& findingId) {
  for (const Problem& problem : problems) {
    std::vector<std::string>& findings = entries_.at(problem.cause).findings;
    if (findings.size() < kListedFindings) findings.push_back(findingId);
  }
}

std::vector<CauseBook::Entry> CauseBook::ranked(Standing standing) const {
  std::vector<Entry> all;
  for (const auto& [id, entry] : entries_) {
    if ((entry.hits > 0 || entry.isKnown) &&
        isDoubted(entry.cause) == (standing == Standing::kDoubted))
      all.push_back(entry);
  }
  // The more general of two causes comes first, and takes the other in.
  std::ranges::sort(all, {}, [](const Entry& entry) {
    return std::tuple(entry.cause.verdict.validity, entry.cause.atoms.empty(),
                      entry.cause.atoms.size(), ~entry.hits, std::string_view(entry.cause.id));
  });
  std::vector<Entry> distinct;
  for (Entry& entry : all) {
    const auto twin =
        std::ranges::find_if(distinct, [&](const Entry& other) { return explains(other, entry); });
    if (twin == distinct.end()) {
      distinct.push_back(std::move(entry));
    } else {
      twin->hits += entry.hits;
      twin->isKnown |= entry.isKnown;
      twin->foundAt = std::min(twin->foundAt, entry.foundAt);
      twin->aliases.push_back(entry.cause.id);
      std::ranges::move(entry.aliases, std::back_inserter(twin->aliases));
      if (twin->findings.empty()) twin->findings = entry.findings;
    }
  }
  std::erase_if(distinct, [](const Entry& entry) { return entry.isKnown; });
  std::ranges::sort(distinct, {}, rankOf);
  return distinct;
}

}  // namespace fuzzer
