#include "engine/merge/causes.h"

#include <algorithm>
#include <map>
#include <set>

namespace fuzzer::merging {
namespace {

using Entry = CauseBook::Entry;

std::vector<std::string> namesOf(const Entry& entry) {
  std::vector<std::string> names = entry.aliases;
  names.push_back(entry.cause.id);
  return names;
}

int weightOf(const std::string& status) {
  if (status == "ignored") return 3;
  if (status == "known") return 2;
  return status.empty() ? 0 : 1;
}

// Leaves each name with one cause.
void tidyAliases(Causes& causes) {
  std::set<std::string> taken;
  for (const Entry& entry : causes) taken.insert(entry.cause.id);
  for (Entry& entry : causes) {
    for (std::string& alias : std::exchange(entry.aliases, {})) {
      if (taken.insert(alias).second) entry.aliases.push_back(std::move(alias));
    }
  }
}

// For each id that a shard gave, the one that the same problem has now.
std::map<std::string, std::string> successorsOf(const std::vector<LoggedFinding>& log,
                                                const Refiled& refiled) {
  std::map<std::string, std::string> successors;
  for (const LoggedFinding& logged : log) {
    const auto now = refiled.find(logged.sighting.fingerprint);
    if (now == refiled.end()) continue;
    for (const Problem& old : logged.problems) {
      const auto likeness = [&](const Problem& problem) {
        return std::tuple(problem.cause == old.cause, problem.tool == old.tool,
                          problem.kind == old.kind,
                          std::ranges::count(logged.problems, problem.cause, &Problem::cause) == 0);
      };
      const auto best = std::ranges::max_element(now->second, {}, likeness);
      if (best != now->second.end()) successors.emplace(old.cause, best->cause);
    }
  }
  return successors;
}

}  // namespace

Causes listOf(const CauseBook& book) {
  Causes causes = book.ranked();
  std::ranges::move(book.ranked(CauseBook::Standing::kDoubted), std::back_inserter(causes));
  return causes;
}

Causes unite(Causes causes) {
  CauseBook book;
  std::map<std::string, std::pair<std::string, std::string>> standings;
  for (Entry& entry : causes) {
    auto& standing = standings[entry.cause.id];
    if (weightOf(entry.status) > weightOf(standing.first))
      standing = {entry.status, entry.ignoredBecause};
    // A book leaves out what was never hit.
    entry.hits = std::max<uint64_t>(entry.hits, 1);
    book.restore(std::move(entry));
  }
  Causes united = listOf(book);
  tidyAliases(united);
  for (Entry& entry : united) {
    for (const std::string& name : namesOf(entry)) {
      if (weightOf(standings[name].first) > weightOf(entry.status))
        std::tie(entry.status, entry.ignoredBecause) = standings[name];
    }
  }
  return united;
}

Causes reconcile(CauseBook book, std::span<const Source> shards,
                 const std::vector<LoggedFinding>& log, const Refiled& refiled) {
  const auto successors = successorsOf(log, refiled);
  // Leniency in a case with other problems has now been counted by its shard and by the book.
  std::map<std::string, uint64_t> countedTwice;
  for (const Entry& entry : book.ranked()) {
    if (entry.cause.kind == Kind::kLeniency) countedTwice[entry.cause.id] = entry.hits;
  }
  for (const Source& shard : shards) {
    for (Entry entry : shard.causes) {
      if (std::ranges::any_of(namesOf(entry),
                              [&](const std::string& name) { return successors.contains(name); }))
        continue;
      uint64_t& excess = countedTwice[entry.cause.id];
      const uint64_t counted = std::min(excess, entry.hits);
      excess -= counted;
      entry.hits -= counted;
      book.restore(std::move(entry));
    }
  }
  Causes causes = listOf(book);
  std::map<std::string, Entry*> owners;
  for (Entry& entry : causes) {
    for (const std::string& name : namesOf(entry)) owners[name] = &entry;
  }
  for (const auto& [old, now] : successors) {
    if (!owners.contains(old) && owners.contains(now)) {
      owners[now]->aliases.push_back(old);
      owners[old] = owners[now];
    }
  }
  // The book's clock is that of the merge.
  std::map<Entry*, CauseBook::Moment> firstMet;
  for (const Source& shard : shards) {
    for (const Entry& entry : shard.causes) {
      const auto owner = owners.find(entry.cause.id);
      if (owner == owners.end()) continue;
      auto& time = firstMet.emplace(owner->second, entry.foundAt).first->second;
      owner->second->foundAt = time = std::min(time, entry.foundAt);
    }
  }
  tidyAliases(causes);
  return causes;
}

}  // namespace fuzzer::merging
