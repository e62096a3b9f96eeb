// The oracles that --oracles names, together.
#pragma once

#include "engine/oracle/oracle.h"

namespace fuzzer {

// A case gives one finding for the parsers' statuses, one for a respelling that changes them, and
// one for each exam whose output is wrong.
std::vector<Finding> judgeChosen(std::vector<Case> cases, const Bench& bench);

// How many outputs each check has judged, by its name.
Tally judgedByCheck(const Tally& tally);
// What the oracles saw and did not object to, or had to skip.
Tally notesIn(const Tally& tally);
// Whether any tool could write output for them to judge.
bool hadWriters(const Tally& tally);
// The oracles that judged next to none of the cases that they were given.
std::vector<std::string> idleOracles(Tally tally, const Oracles& oracles);

}  // namespace fuzzer
