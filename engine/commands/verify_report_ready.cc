#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/hunt/folder.h"
#include "engine/lanes/child.h"
#include "engine/report/snippet.h"

namespace fuzzer::commands {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The step as it could be typed into a shell.
std::string quoted(Words words) {
  for (std::string& word : words) {
    const bool isPlain = std::ranges::all_of(
        word, [](char c) { return isLetter(c) || isDigit(c) || contains("-_./:=,", {&c, 1}); });
    if (!isPlain) word = shellWord(word);
  }
  return join(words, " ");
}

std::vector<Words> stepsOf(const Invocation& call) {
  const Options& options = call.options;
  const auto pass = [&](const std::string& name) {
    return options.has(name) ? Words{"--" + name, options.text(name)} : Words();
  };
  const std::string& cases = options.text("cases-dir");
  const fs::path out = options.has("out-root") ? fs::path(options.text("out-root"))
                                               : hunt::freshFolder("report-ready");
  std::vector<Words> steps;
  const fs::path& root = call.host.packageRoot;
  if (fs::exists(root / "scripts/check.js") && fs::exists(root / "tests")) {
    for (const char* script : {"check", "test", "build", "build:oxc-driver"}) {
      steps.push_back({"npm", "--prefix", root, "run", script});
    }
  }
  if (!options.has("skip-fetch-specs"))
    steps.push_back(Words{"css-fuzzer", "fetch-specs", "--download"} + pass("index-url"));
  steps.push_back({"css-fuzzer", "verify-spec-corpus"});
  steps.push_back({"css-fuzzer", "verify-generator-coverage", "--require-selected-specs"});
  const Words lanes = pass("timeout-ms") + pass("jobs") + pass("families");
  steps.push_back(
      Words{"css-fuzzer", "verify-cases", "--dir", cases, "--check-minimized"} +
      (options.has("cases-readme") ? Words{"--readme", options.text("cases-readme")} : Words()) +
      pass("minimize-attempts") + lanes);
  const Words count = {"--count", options.text("roundtrip-count")};
  for (const auto& [campaign, folder] :
       {std::pair(Words{"fuzz"} + pass("iterations"), "campaign"),
        std::pair(Words{"verify-lightning-roundtrip"} + count, "lightning-roundtrip"),
        std::pair(Words{"verify-prettier-roundtrip"} + count, "prettier-roundtrip")}) {
    const Words known = Words{"--known-dir", cases} + lanes;
    steps.push_back(Words{"css-fuzzer"} + campaign + pass("seed") +
                    Words{"--minimize", "--out", out / folder} + known);
    steps.push_back(Words{"css-fuzzer", "verify-findings-known", "--findings-dir", out / folder} +
                    known);
  }
  return steps;
}

// Our own commands run as programs too, so that they are what the build step has just built.
bool succeeds(const Invocation& call, const Words& step) {
  const bool isOurs = step[0] == "css-fuzzer";
  Child child(
      isOurs ? call.host.cliCommand + Words(step.begin() + 1, step.end()) + Words{"--json"} : step,
      Child::Kind::kStep, &call.stop);
  child.endInput();
  while (const auto line = child.readLine()) {
    Json row = isOurs ? Json::parse(*line, nullptr, false) : Json();
    if (!row.is_object()) {
      call.output.note(*line);
      continue;
    }
    if (!row.contains("type")) row["type"] = step[1];
    call.output.row(row);
  }
  return !child.finish();
}

}  // namespace

Outcome verifyReportReady(const Invocation& call) {
  GateReport report("Report-ready");
  uint64_t passed = 0;
  for (const Words& step : stepsOf(call)) {
    call.output.note("$ " + quoted(step));
    if (!succeeds(call, step)) {
      report.fail("Every step must pass", quoted(step), "it failed");
      break;
    }
    ++passed;
  }
  report.count("passedSteps", passed);
  return conclude(call, report);
}

}  // namespace fuzzer::commands
