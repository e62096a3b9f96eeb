// Reducing a case that a tool gets wrong: its text, and its options. Runs in a lane.
#pragma once

#include <string>

#include "engine/oracle/examiner.h"
#include "engine/reduce/reducer.h"

namespace fuzzer::reduce {

struct Reduced {
  std::string source;
  Objection objection;  // As it is on that source.
  uint64_t attempts = 0;
};

// The simplest exam on which the objection holds for this text: the parser's alone, if that fails
// likewise, and otherwise the one with the fewest options.
Objection simplifyExam(Objection objection, std::string_view source, const Examiner& examiner);

// The simplest text and exam found on which the objection holds. The text is no less valid.
Reduced reduceObjection(Objection objection, std::string source, const Examiner& examiner,
                        Limits limits = {});

}  // namespace fuzzer::reduce
