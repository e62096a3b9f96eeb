#include "engine/oracle/regression.h"

#include <algorithm>

#include "engine/oracle/status.h"

namespace fuzzer {

bool isRegression(const std::vector<AdapterSpec>& adapters, const Results& results) {
  const Status before = results.at(indexOfRole(adapters, Role::kBaseline).value()).status;
  const Status after = results.at(indexOfRole(adapters, Role::kSubject).value()).status;
  return after != Status::kUnsupported && before < std::min(after, Status::kCrashed);
}

std::vector<Finding> judgeRegressions(std::vector<Case> cases, const Bench& bench) {
  std::vector<Finding> findings = judgeStatuses(std::move(cases), bench);
  std::erase_if(findings, [&](const Finding& finding) {
    return !isRegression(bench.runner.adapters(), finding.results);
  });
  return findings;
}

}  // namespace fuzzer
