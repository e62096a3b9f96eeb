#include "engine/oracle/status.h"

#include <algorithm>

#include "engine/base/text.h"

namespace fuzzer {
namespace {

bool isSupported(const Result& result) { return result.status != Status::kUnsupported; }

bool isHardFailure(const Result& result) {
  return result.status == Status::kCrashed || hangs(result);
}

std::string labelOf(const Result& result) { return cat(result.tool, ':', nameOf(result.status)); }

}  // namespace

std::vector<Results> parseAll(std::span<const std::string_view> sources, Runner& runner,
                              Patience patience) {
  std::vector<Results> all(sources.size(), Results(runner.adapters().size()));
  // One tool at a time keeps its code and data in the processor's caches.
  for (size_t adapter = 0; adapter < runner.adapters().size(); ++adapter) {
    for (size_t index = 0; index < sources.size(); ++index) {
      all[index][adapter] = runner.run({adapter, sources[index], patience});
    }
  }
  return all;
}

std::vector<Results> parseCases(const std::vector<Case>& cases, Runner& runner, Patience patience) {
  std::vector<std::string_view> sources(cases.size());
  std::ranges::transform(cases, sources.begin(), &Case::source);
  return parseAll(sources, runner, patience);
}

Results parseOne(std::string_view source, Runner& runner, Patience patience) {
  return std::move(parseAll({&source, 1}, runner, patience).front());
}

const Result* findStatus(const Results& results, Status status) {
  const auto found = std::ranges::find(results, status, &Result::status);
  return found == results.end() ? nullptr : &*found;
}

bool isInteresting(const Results& results) {
  const auto first = std::ranges::find_if(results, isSupported);
  return std::ranges::any_of(results, [&](const Result& result) {
    return isHardFailure(result) || (isSupported(result) && result.status != first->status);
  });
}

std::string reasonFor(const Results& results) {
  if (const auto failure = std::ranges::find_if(results, isHardFailure); failure != results.end()) {
    return labelOf(*failure) + " is a hard failure.";
  }
  const auto first = std::ranges::find_if(results, isSupported);
  if (first == results.end()) return "No parser supports this case.";
  if (!isInteresting(results)) {
    return cat("All supported parsers reported ", nameOf(first->status), '.');
  }
  std::vector<std::string> labels;
  for (const Result& result : results) {
    if (isSupported(result)) labels.push_back(labelOf(result));
  }
  return cat("Parser status disagreement: ", join(labels, ", "), '.');
}

bool isFinding(std::string_view source, const Results& results, const Referee& referee) {
  // Tools that agree are all wrong if they refuse valid CSS.
  return isInteresting(results) ||
         (std::ranges::any_of(results, objects) && referee.isValid(source));
}

std::vector<Finding> judgeStatuses(std::vector<Case> cases, const Bench& bench) {
  std::vector<Results> results = parseCases(cases, bench.examiner.runner(), bench.patience);
  std::vector<Finding> findings;
  for (size_t index = 0; index < cases.size(); ++index) {
    if (isFinding(cases[index].source, results[index], bench.examiner.referee())) {
      findings.push_back({std::move(cases[index]), std::move(results[index])});
    }
  }
  return findings;
}

}  // namespace fuzzer
