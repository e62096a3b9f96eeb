#include "engine/oracle/roundtrip.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/oracle/status.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

constexpr std::string_view kPrettier = "prettier-css";

// The adapter whose output is tested: the subject, or else the one with this name.
size_t findWriter(const Runner& runner, std::string_view name) {
  const auto& adapters = runner.adapters();
  return indexOfRole(adapters, Role::kSubject)
      .value_or(std::ranges::find(adapters, name, &AdapterSpec::name) - adapters.begin());
}

size_t requireWriter(const Runner& runner, std::string_view name) {
  const size_t index = findWriter(runner, name);
  if (index == runner.adapters().size())
    throw Error("this round trip needs ", name, " in --adapters, or a --tool");
  return index;
}

// A gate must not pass because its tool cannot write.
Result supported(Result result, std::string_view operation) {
  if (result.status == Status::kUnsupported)
    throw Error("the adapter ", result.tool, " has no ", operation);
  return result;
}

// Adds the case of a tool's output, unless that is its input again.
void addOutput(std::vector<Finding>& outputs, Finding output, Tally& tally) {
  std::string& source = output.testCase.source;
  if (normalizedSource(source) == normalizedSource(output.roundTrip->originalCase.source)) {
    ++tally["skippedUnchangedOutputs"];
    return;
  }
  ++tally["checkedOutputs"];
  if (!source.ends_with('\n')) source += '\n';
  outputs.push_back(std::move(output));
}

// Parses those that have no results yet, and keeps the interesting ones.
void keepInteresting(std::vector<Finding>& outputs, Runner& runner, Patience patience) {
  std::vector<std::string_view> sources;
  for (const Finding& output : outputs) {
    if (output.results.empty()) sources.emplace_back(output.testCase.source);
  }
  std::vector<Results> parsed = parseAll(sources, runner, patience);
  for (size_t next = 0; Finding& output : outputs) {
    if (output.results.empty()) output.results = std::move(parsed[next++]);
  }
  std::erase_if(outputs, [](const Finding& output) { return !isInteresting(output.results); });
}

bool isInherited(const Finding& output) {
  return std::ranges::equal(output.results, output.roundTrip->originalResults,
                            [](const Result& after, const Result& before) {
                              return after.status == Status::kAccepted ||
                                     sameOutcome(after, before);
                            });
}

}  // namespace

Finding derive(std::string_view oracle, Case original, Results originalResults,
               std::string source) {
  Finding finding{original};
  finding.testCase.source = std::move(source);
  std::vector<std::string>& tags = finding.testCase.tags;
  tags.insert(std::ranges::upper_bound(tags, oracle), std::string(oracle));
  finding.roundTrip = {std::string(oracle), std::move(original), std::move(originalResults)};
  return finding;
}

std::vector<Finding> judgeLightningRoundTrip(std::vector<Case> cases, const Bench& bench) {
  const auto& [examiner, patience, tally] = bench;
  Runner& runner = examiner.runner();
  const size_t lightning = requireWriter(runner, "lightningcss");
  std::vector<Finding> outputs;
  for (Case& input : cases) {
    Result result = supported(
        runner.run({lightning, input.source, patience, Operation::kTransform}), "transform");
    if (result.status != Status::kAccepted) {
      ++tally["skippedRejectedInputs"];
    } else if (!result.output) {
      ++tally["skippedMissingOutputs"];
    } else {
      addOutput(outputs,
                derive("lightning-roundtrip", std::move(input), {}, std::move(*result.output)),
                tally);
    }
  }
  keepInteresting(outputs, runner, patience);
  // Only now do the other parsers need to see an input.
  for (Finding& output : outputs) {
    output.roundTrip->originalResults =
        parseOne(output.roundTrip->originalCase.source, runner, patience);
  }
  tally["skippedInheritedDisagreements"] += std::erase_if(outputs, isInherited);
  return outputs;
}

std::vector<Finding> judgePrettierRoundTrip(std::vector<Case> cases, const Bench& bench) {
  const auto& [examiner, patience, tally] = bench;
  Runner& runner = examiner.runner();
  const size_t prettier = requireWriter(runner, kPrettier);
  std::vector<Results> parsed = parseCases(cases, runner, patience);
  std::vector<Finding> outputs;
  for (size_t index = 0; index < cases.size(); ++index) {
    const Case& input = cases[index];
    const Results& results = parsed[index];
    if (results[prettier].status != Status::kAccepted) {
      ++tally["skippedPrettierRejectedInputs"];
    } else if (isInteresting(results)) {
      ++tally["skippedInterestingInputs"];
    } else if (Result formatted =
                   supported(runFormatter(prettier, input.source, runner, patience), "format");
               formatted.output) {
      addOutput(outputs, derive("prettier-roundtrip", input, results, std::move(*formatted.output)),
                tally);
    } else {
      Finding& failure = outputs.emplace_back(derive(kFormatCrash, input, results, input.source));
      failure.results = results;
      failure.results[prettier] = std::move(formatted);
    }
  }
  keepInteresting(outputs, runner, patience);
  return outputs;
}

Result runFormatter(size_t adapter, std::string_view source, Runner& runner, Patience patience) {
  Result result = runner.run({adapter, source, patience, Operation::kFormat});
  if (result.status == Status::kRejected) result.status = Status::kCrashed;
  if (result.status != Status::kAccepted)
    result.message = cat("formatter: ", firstLine(result.message));
  return result;
}

void addFormatterFailure(Results& results, std::string_view source, Runner& runner) {
  const size_t prettier = findWriter(runner, kPrettier);
  if (prettier == results.size() || results[prettier].status != Status::kAccepted ||
      isInteresting(results)) {
    return;
  }
  Result formatted = runFormatter(prettier, source, runner, Patience::kFull);
  if (formatted.status != Status::kAccepted && formatted.status != Status::kUnsupported) {
    results[prettier] = std::move(formatted);
  }
}

}  // namespace fuzzer
