// Telling a minifier's bugs apart by the edit that it made to a reduced case.
#pragma once

#include <string>
#include <string_view>

#include "engine/oracle/exam.h"
#include "engine/triage/pattern.h"

namespace fuzzer {

struct Rewrite {
  std::string identity;  // The same for the same mistake with other sides, names and numbers.
  std::string phrase;    // For a title, after the tool's name.
  Clues clues;
};

// `objection` has the tool's output for `reduced`.
Rewrite describeRewrite(std::string_view reduced, const Objection& objection);

}  // namespace fuzzer
