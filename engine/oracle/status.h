// The status oracle: parsers disagree on whether a text parses, one crashes or hangs, or all refuse
// valid CSS.
#pragma once

#include <span>
#include <string_view>

#include "engine/oracle/oracle.h"

namespace fuzzer {

// Every adapter's result on every text.
std::vector<Results> parseAll(std::span<const std::string_view> sources, Runner& runner,
                              Patience patience);
std::vector<Results> parseCases(const std::vector<Case>& cases, Runner& runner, Patience patience);
Results parseOne(std::string_view source, Runner& runner, Patience patience = Patience::kFull);

// The first result with this status, or null.
const Result* findStatus(const Results& results, Status status);
inline bool objects(const Result& result) {
  return result.status != Status::kAccepted && result.status != Status::kUnsupported;
}
bool isInteresting(const Results& results);
// One sentence on why the results are interesting, or are not.
std::string reasonFor(const Results& results);

bool isFinding(std::string_view source, const Results& results, const Referee& referee);
std::vector<Finding> judgeStatuses(std::vector<Case> cases, const Bench& bench);

}  // namespace fuzzer
