// The oracles that --oracles names, together.
#pragma once

#include "engine/oracle/oracle.h"

namespace fuzzer {

// Counted if a tool has a format or a transform for the oracles to judge.
inline constexpr const char* kCasesForWriters = "cases for writers";

// A case gives one finding for the parsers' statuses, one for a respelling that changes them, and
// one for each exam whose output is wrong.
std::vector<Finding> judgeChosen(std::vector<Case> cases, const Bench& bench);

// How many outputs each check has judged, by its name.
Tally judgedByCheck(const Tally& tally);
// The oracles that judged next to none of the cases that they were given.
std::vector<std::string> idleOracles(Tally tally, const Oracles& oracles);

}  // namespace fuzzer
