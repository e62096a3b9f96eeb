#include "engine/oracle/regression.h"

#include <algorithm>

#include "engine/oracle/output.h"

namespace fuzzer {

bool isRegression(const std::vector<AdapterSpec>& adapters, const Results& results) {
  const Status before = results.at(indexOfRole(adapters, Role::kBaseline).value()).status;
  const Status after = results.at(indexOfRole(adapters, Role::kSubject).value()).status;
  return after != Status::kUnsupported && before < std::min(after, Status::kCrashed);
}

std::vector<Finding> judgeRegressions(std::vector<Case> cases, const Bench& bench) {
  const std::vector<AdapterSpec>& adapters = bench.examiner.runner().adapters();
  std::vector<Finding> findings = judgeChosen(std::move(cases), bench);
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.objections.empty()) return !isRegression(adapters, finding.results);
    Exam before = finding.objections.front().exam;
    before.adapter = indexOfRole(adapters, Role::kBaseline).value();
    return !bench.examiner.examine({before, finding.testCase.source}, bench.patience).empty();
  });
  return findings;
}

}  // namespace fuzzer
