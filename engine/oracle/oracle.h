// The seam for oracles, which decide what is a finding.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/generate/case.h"
#include "engine/lanes/runner.h"

namespace fuzzer {

struct Minimized {
  std::string source;
  Results results;
  uint64_t attempts = 0;
  double durationMs = 0;  // Of the process that finished the reduction.

  auto fields() { return std::tie(source, results, attempts, durationMs); }
};

// A case that an oracle objects to. One with a kSuspect result is still to be judged.
struct Finding {
  Case testCase;
  Results results;
  std::optional<Minimized> minimized;

  auto fields() { return std::tie(testCase, results, minimized); }

  const std::string& finalSource() const { return minimized ? minimized->source : testCase.source; }
  const Results& finalResults() const { return minimized ? minimized->results : results; }
};

// Counts by name, for a campaign's summary.
using Tally = std::map<std::string, uint64_t>;

inline void addTo(Tally& total, const Tally& part) {
  for (const auto& [name, count] : part) total[name] += count;
}

// Returns the findings among `cases`, in their order. Runs in a lane, under Runner's rules.
// To add one, write such a function and a row in oracle.cc.
using Oracle = std::vector<Finding> (*)(std::vector<Case> cases, Runner& runner, Patience patience,
                                        Tally& tally);

Oracle oracleNamed(std::string_view name);

}  // namespace fuzzer
