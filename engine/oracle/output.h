// The oracles that --oracles names, together.
#pragma once

#include "engine/oracle/oracle.h"

namespace fuzzer {

// A case gives one finding for the parsers' statuses, one for a respelling that changes them, and
// one for each exam whose output is wrong.
std::vector<Finding> judgeChosen(std::vector<Case> cases, const Bench& bench);

// How many outputs each check has judged, by its name.
Tally judgedByCheck(const Tally& tally);
// The oracles that had a tool to judge, but judged next to none of so many cases.
std::vector<std::string> idleOracles(const Tally& tally, uint64_t cases, const Oracles& oracles);

}  // namespace fuzzer
