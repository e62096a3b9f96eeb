// The work that lanes do. A job is a value with a Reply type and a `run` that follows Runner's
// rules. To add one, declare it here and list it in `Job`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/generate/output_generator.h"
#include "engine/hunt/foray.h"
#include "engine/lanes/worker.h"
#include "engine/oracle/oracle.h"
#include "engine/reduce/reducer.h"
#include "engine/sanitize/markup_generator.h"
#include "engine/triage/diagnoser.h"

namespace fuzzer {

// What a lane's jobs have in common. It travels as LaneSetup::context.
struct JobContext {
  std::string packageRoot;
  std::vector<Family> families;  // If empty, ours.
  std::vector<SpecExample> examples;
  Oracles oracles;
  sanitize::MarkupInputs markup;

  auto fields() { return std::tie(packageRoot, families, examples, oracles, markup); }
};

// What a job can reach in its lane.
struct Workshop {
  Runner& runner;
  const LaneDescription& description;
  const std::vector<Family>& families;
  std::function<const Generator&()> generator;  // Loaded on first use.
  std::function<const Referee&()> referee;      // Likewise.
  Oracles oracles;

  // Only where the oracles judge output.
  const OutputGenerator& outputGenerator() const {
    return dynamic_cast<const OutputGenerator&>(generator());
  }
  Examiner examiner() const { return {runner, referee(), oracles}; }
};

struct DescribeJob {
  using Reply = LaneDescription;
  static Reply run(const Workshop& lane) { return lane.description; }
  static auto fields() { return std::tie(); }
};

struct ControlReport {
  std::string chromiumVersion;
  std::string browserError;  // If there is one, no control was run.
  std::vector<std::string> faults;
  std::vector<std::vector<Operation>> operations;  // By adapter: those that the oracles judge.

  auto fields() { return std::tie(chromiumVersion, browserError, faults, operations); }
};

struct ControlJob {
  using Reply = ControlReport;
  static Reply run(const Workshop& lane);
  static auto fields() { return std::tie(); }
};

struct CompareJob {
  using Texts = std::pair<std::string, std::string>;
  std::vector<Texts> pairs;

  using Reply = std::vector<meaning::Comparison>;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(pairs); }
};

struct Probe {
  std::string source;
  bool triesFormatter = false;  // See addFormatterFailure.
  std::optional<Exam> exam;

  auto fields() { return std::tie(source, triesFormatter, exam); }
};

struct ReplayJob {
  std::vector<Probe> probes;

  using Reply = std::vector<Observation>;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(probes); }
};

struct Scan {
  std::vector<Finding> findings;
  uint64_t cases = 0;
  Tally counts;  // The oracle's own.
  Tally tags;
  Tally specRefs;

  auto fields() { return std::tie(findings, cases, counts, tags, specRefs); }
};

// Derives a run's cases [first, first + count) and judges them under short deadlines.
struct ScanJob {
  std::string oracle;
  uint64_t seed = 0;
  uint64_t first = 0;
  uint64_t count = 0;
  std::vector<Case> given;  // If there are any, only these of them.

  using Reply = Scan;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(oracle, seed, first, count, given); }
};

struct Settlement {
  std::string reducedText;  // What the suspect comes down to under the short deadline.
  bool isRepeat = false;    // That text is a hang already; nothing more was run.
  std::vector<Finding> findings;

  auto fields() { return std::tie(reducedText, isRepeat, findings); }
};

// Judges a suspect under the full timeout, unless it reduces to a known hang.
struct SettleJob {
  std::string oracle;
  Finding suspect;
  std::vector<std::string> knownHangs;

  using Reply = Settlement;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(oracle, suspect, knownHangs); }
};

struct MinimizeJob {
  Observation original;
  reduce::Limits limits;

  using Reply = std::optional<Minimized>;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(original, limits); }
};

struct Diagnoses {
  std::vector<Diagnosis> diagnoses;
  Discoveries discoveries;

  auto fields() { return std::tie(diagnoses, discoveries); }
};

struct DiagnoseJob {
  std::vector<Observation> cases;
  Inquiry inquiry{};
  SignatureList known;

  using Reply = Diagnoses;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(cases, inquiry, known); }
};

// Diagnoses the examples of causes from an earlier run, each under its own exam.
struct RetrialJob {
  std::vector<Cause> causes;

  using Reply = Diagnoses;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(causes); }
};

struct Checked {
  Results results;
  Diagnosis diagnosis;
  std::vector<Cause> causes;

  auto fields() { return std::tie(results, diagnosis, causes); }
};

struct CheckJob {
  std::string source;
  std::vector<ToolOptions> variants;

  using Reply = Checked;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(source, variants); }
};

struct Timing {
  double totalMs = 0;
  Tally statuses;

  auto fields() { return std::tie(totalMs, statuses); }
};

// Times one adapter on each source, so many times over.
struct BenchJob {
  size_t adapter = 0;
  std::vector<std::string> sources;
  uint64_t rounds = 0;

  using Reply = Timing;
  Reply run(const Workshop& lane) const;
  auto fields() { return std::tie(adapter, sources, rounds); }
};

using Job = std::variant<DescribeJob, ControlJob, CompareJob, ReplayJob, ScanJob, SettleJob,
                         MinimizeJob, DiagnoseJob, RetrialJob, CheckJob, BenchJob, hunt::Foray>;

// Not inline: it would be compiled for every kind of job wherever one is submitted.
std::string encodeJob(const Job& job);

JobHandler makeJobHandler(const LaneSetup& setup, const LaneDescription& description);

}  // namespace fuzzer
