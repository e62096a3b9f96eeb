// Constraints of the specs that no syntax can state. `check` lines in data/grammar/ name them.
#pragma once

#include <string_view>

#include "engine/referee/terms.h"

namespace fuzzer::referee {

struct Check {
  std::string_view name;
  // `range` is not empty, and has matched the syntax of the definition that names the check.
  // If it fails, so must every longer match from the same start.
  bool (*passes)(const Terms& terms, Range range);
  std::string_view complaint;  // Follows a quotation of the range.
};

// Throws an Error if there is none.
const Check& checkNamed(std::string_view name);

}  // namespace fuzzer::referee
