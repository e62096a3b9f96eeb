// The three oracles for sanitizers. Runs in a lane, under Runner's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/lanes/runner.h"
#include "engine/oracle/exam.h"
#include "engine/oracle/tally.h"

namespace fuzzer::sanitize {

// The second opinion on a reduced case.
struct Label {
  enum class Verdict : uint8_t {
    kOneParser,    // Nobody else could say.
    kBothParsers,  // The other parser agrees.
    kBrowser,      // Chromium agrees.
    kStaleRule,    // Chromium, or without it the other parser, sees nothing wrong.
  };

  Verdict verdict = Verdict::kOneParser;
  std::optional<Evidence> inBrowser;
};

// Among the runner's adapters, the one with Role::kParser is parse5.
class Judge {
 public:
  Judge(Runner& runner, Oracles oracles) : runner_(runner), oracles_(oracles) {}

  // `result` is what the sanitizer made of `source` under the exam's policy, and has an output. The
  // objections have the charges kMutates, kBreaksPolicy and kKeepsUrl, and each another symptom.
  // Counts judgedKey(charge) for each oracle that could judge, and under "note …" and "skipped …"
  // whatever else a summary should tell.
  std::vector<Objection> judge(const Exam& exam, std::string_view source, const Result& result,
                               Tally& tally) const;
  Label label(const Objection& objection, std::string_view source) const;
  // Gives each oracle planted bad outputs and good ones. Returns what went wrong.
  std::vector<std::string> runControls() const;

 private:
  Runner& runner_;
  Oracles oracles_;
};

}  // namespace fuzzer::sanitize
