#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/lanes/runner.h"
#include "engine/oracle/exam.h"
#include "engine/oracle/tally.h"
#include "engine/sanitize/parsers.h"
#include "engine/sanitize/rules.h"

namespace fuzzer::sanitize {

struct Complaint {
  const Fault* fault = nullptr;
  Evidence evidence;

  std::string_view symptom() const { return fault->symptom; }
};

// The three oracles on one output, as one parser reads it.
struct Hearing {
  Runner& runner;
  Oracles oracles;
  Parser parser;
  Rules rules;
  Tally& tally;

  // One complaint for each symptom. None if the output cannot be judged: the tally then says why.
  std::optional<std::vector<Complaint>> hear(std::string_view source, const Result& result) const;
};

}  // namespace fuzzer::sanitize
