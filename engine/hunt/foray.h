// A foray: one short job of a hunt, with one source of cases on one front.
#pragma once

#include <string>
#include <vector>

#include "engine/hunt/experience.h"
#include "engine/hunt/sources.h"
#include "engine/oracle/oracle.h"
#include "engine/triage/signature_list.h"

namespace fuzzer {

struct Workshop;

namespace hunt {

// What a front's tools go wrong on, and so what makes a case new to it.
enum class Lens : uint8_t { kPaths, kSpelling, kEdits };

// Tools and oracles that cost about the same, and get their share of time together.
struct Front {
  std::string name;
  std::vector<size_t> adapters;
  Oracles oracles;
  Lens lens = Lens::kPaths;

  auto fields() { return std::tie(name, adapters, oracles, lens); }
};

struct ForayReport {
  uint64_t drawn = 0;
  uint64_t cases = 0;  // Those that were run.
  Tally counts;        // The oracles' own.
  Discoveries discoveries;
  std::vector<Problem> problems;
  std::vector<std::pair<Traits, Lesson>> lessons;
  std::vector<std::string> keepers;  // Valid cases that showed something new.
  std::vector<Case> postponed;       // Findings that there was no time to explain.

  auto fields() {
    return std::tie(drawn, cases, counts, discoveries, problems, lessons, keepers, postponed);
  }
};

struct Foray {
  uint64_t seed = 0;
  uint64_t draws = 0;
  Source source;
  Front front;
  size_t screening = 1;  // Of so many cases, only the most novel is run.
  bool steers = false;   // Most cases that would only meet a known cause are not.
  Experience experience;
  std::vector<Case> postponed;
  SignatureList known;

  using Reply = ForayReport;
  Reply run(const Workshop& lane) const;
  auto fields() {
    return std::tie(seed, draws, source, front, screening, steers, experience, postponed, known);
  }
};

}  // namespace hunt
}  // namespace fuzzer
