// The causes of several campaigns as one list.
#pragma once

#include <span>
#include <unordered_map>

#include "engine/merge/source.h"
#include "engine/report/shard_log.h"

namespace fuzzer::merging {

// All that a book ranks: the upheld causes, and then the doubts.
Causes listOf(const CauseBook& book);

// United by id, folded and ranked, with the doubts last. A cause that any list ignores or knows is
// ignored or known.
Causes unite(Causes causes);

// The problems of each finding that was filed again, by its fingerprint.
using Refiled = std::unordered_map<uint64_t, std::vector<Problem>>;

// Completes the book in which the logged findings of these shards were filed again. It gains their
// leniency, and any cause that no finding showed this time; ids that only a shard had become
// aliases, as its findings' files give them.
Causes reconcile(CauseBook book, std::span<const Source> shards,
                 const std::vector<LoggedFinding>& log, const Refiled& refiled);

}  // namespace fuzzer::merging
