#include "engine/triage/cause_book.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/triage/atoms.h"
#include "engine/triage/fingerprint.h"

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

std::set<std::string> atomsOf(const Cause& cause) {
  std::set<std::string> atoms(cause.atoms.begin(), cause.atoms.end());
  for (const auto& ofItem : atomsOfItems(css::Tree(cause.source)))
    atoms.insert(ofItem.begin(), ofItem.end());
  return atoms;
}

// Whether `other`, whose example has these atoms, is only `cause` in another setting.
bool explains(const Cause& cause, const Cause& other, const std::set<std::string>& atoms) {
  if (cause.tool != other.tool || cause.kind != other.kind || cause.kind == Kind::kLeniency ||
      cause.objection.charge != Charge::kFails || isDoubted(cause) != isDoubted(other))
    return false;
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

std::string CauseBook::groupOf(const Cause& cause) const {
  const std::set<std::string> atoms = atomsOf(cause);
  for (const auto& [id, entry] : entries_) {
    if (entry.cause.tool != cause.tool || entry.cause.kind != cause.kind ||
        cause.kind == Kind::kLeniency)
      continue;
    if (explains(entry.cause, cause, atoms) || explains(cause, entry.cause, atomsOf(entry.cause)))
      return entry.group;
  }
  return cause.id;
}

void CauseBook::learn(Discoveries discoveries, uint64_t nowMs) {
  for (Cause& cause : discoveries.causes) {
    if (!entries_.contains(cause.id)) {
      std::string group = groupOf(cause);
      entries_[cause.id].group = std::move(group);
      entries_[cause.id].foundAtMs = nowMs;
    }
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

void CauseBook::restore(Entry stored) {
  const std::string id = stored.cause.id;
  learn({{std::move(stored.cause)}}, stored.foundAtMs);
  Entry& entry = entries_.at(id);
  entry.hits += stored.hits;
  entry.foundAtMs = std::min(entry.foundAtMs, stored.foundAtMs);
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
    const std::set<std::string> atoms = atomsOf(entry.cause);
    const auto twin = std::ranges::find_if(
        distinct, [&](const Entry& other) { return explains(other.cause, entry.cause, atoms); });
    if (twin == distinct.end()) {
      distinct.push_back(std::move(entry));
    } else {
      twin->hits += entry.hits;
      twin->isKnown |= entry.isKnown;
      twin->foundAtMs = std::min(twin->foundAtMs, entry.foundAtMs);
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
