// Tries tools on texts, and judges what they write. Runs in a lane, under Runner's rules.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/lanes/runner.h"
#include "engine/meaning/browser_judge.h"
#include "engine/oracle/exam.h"
#include "engine/oracle/tally.h"
#include "engine/referee/referee.h"

namespace fuzzer {

// An exam, and the text for it. If the exam writes output, the text is not invalid CSS.
struct Paper {
  Exam exam;
  std::string_view source;
};

// The worst text that is fit for the operation. Output is judged on vendors' extensions too, but a
// parser may refuse or misread them.
inline Validity toleratedIn(Operation operation) {
  const bool writes = operation == Operation::kFormat || operation == Operation::kTransform;
  return writes ? Validity::kUnknown : Validity::kValid;
}

// Each with another symptom, and for CSS all under one charge.
using Objections = std::vector<Objection>;

class Examiner {
 public:
  Examiner(Runner& runner, const Referee& referee, Oracles oracles);

  Runner& runner() const { return runner_; }
  const Referee& referee() const { return referee_; }
  const Oracles& oracles() const { return oracles_; }
  // Null without Chromium.
  const meaning::BrowserJudge* browser() const { return oracles_.hasBrowser ? &browser_ : nullptr; }

  // The adapter's operations that the oracles have something to say about.
  std::vector<Operation> operationsOf(size_t adapter) const;

  // The objections to each paper. That a tool cannot even parse a text counts only in an exam of
  // its parser.
  std::vector<Objections> examineAll(std::span<const Paper> papers, Patience patience,
                                     Tally& tally) const;
  Objections examine(const Paper& paper, Patience patience) const;
  // The same charge and symptom, on another text or under other options. A short deadline stands in
  // for the timeout.
  std::optional<Objection> repeat(const Objection& wanted, const Paper& paper) const;

  Result call(const Paper& paper, Patience patience) const;
  // By our trees if they are equal, and otherwise by Chromium.
  std::vector<meaning::Comparison> compare(std::span<const meaning::Pair> pairs) const;

 private:
  class Script;

  Runner& runner_;
  const Referee& referee_;
  Oracles oracles_;
  meaning::BrowserJudge browser_;
};

}  // namespace fuzzer
