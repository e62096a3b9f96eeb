// The seam for oracles, which decide what is a finding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/generate/case.h"
#include "engine/lanes/runner.h"
#include "engine/oracle/examiner.h"
#include "engine/triage/cause.h"
#include "engine/triage/family.h"

namespace fuzzer {

// A text, and what became of it.
struct Observation {
  std::string source;
  Results results;
  FamilyClaim family;
  Objections objections;  // To one tool's output, if that is what the text is about.

  auto fields() { return std::tie(source, results, family, objections); }
};

struct Minimized : Observation {
  uint64_t attempts = 0;
  double durationMs = 0;  // Of the process that finished the reduction.

  auto fields() { return std::tie(source, results, family, objections, attempts, durationMs); }
};

// Where a case came from that is a tool's output.
struct RoundTrip {
  std::string oracle;
  Case originalCase;
  Results originalResults;

  auto fields() { return std::tie(oracle, originalCase, originalResults); }
};

// A case that an oracle objects to. One with a kSuspect result is still to be judged.
struct Finding {
  Case testCase;
  Results results;
  FamilyClaim family;
  std::optional<RoundTrip> roundTrip;
  std::optional<Minimized> minimized;
  std::optional<Diagnosis> diagnosis;
  Objections objections;  // If there are any, the finding is about them and not about the results.

  auto fields() {
    return std::tie(testCase, results, family, roundTrip, minimized, diagnosis, objections);
  }

  Observation observation() const { return {testCase.source, results, family, objections}; }
  // The first result with this status among those that the finding is about, or null.
  const Result* find(Status status) const;
  const Objections& finalObjections() const {
    return minimized ? minimized->objections : objections;
  }
  const std::string& finalSource() const { return minimized ? minimized->source : testCase.source; }
  const Results& finalResults() const { return minimized ? minimized->results : results; }
  const FamilyClaim& finalFamily() const { return minimized ? minimized->family : family; }
};

// What an oracle has to judge with.
struct Bench {
  const Examiner& examiner;
  Patience patience;
  Tally& tally;
};

// Returns the findings among `cases`, in their order. Runs in a lane, under Runner's rules.
// To add one, write such a function and a row in oracle.cc.
using Oracle = std::vector<Finding> (*)(std::vector<Case> cases, const Bench& bench);

Oracle oracleNamed(std::string_view name);

}  // namespace fuzzer
