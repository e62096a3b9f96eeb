#include "engine/report/records.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/oracle/status.h"

namespace fuzzer {
namespace {

double milliseconds(double exact) { return std::round(exact * 1e4) / 1e4; }

Json toJson(const Result& result) {
  Json row = objectFor(5);
  row["parser"] = result.tool;
  row["status"] = nameOf(result.status);
  row["durationMs"] = milliseconds(result.durationMs);
  if (!result.message.empty()) row["message"] = result.message;
  if (result.output) row["detail"]["transformedSource"] = *result.output;
  if (result.operation == Operation::kFormat) row["detail"]["parserStatus"] = "accepted";
  if (result.recoverableErrors) {
    Json& detail = row["detail"] = objectFor(3);
    detail["status"] = nameOf(result.status);
    if (!result.message.empty()) detail["message"] = result.message;
    detail["recoverableErrors"] = *result.recoverableErrors;
  }
  return row;
}

}  // namespace

std::string caseId(const Case& testCase) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), testCase.seed, 36).ptr;
  return cat("css-", std::string_view(digits.data(), end), '-',
             hexHashOf(testCase.source).substr(0, 10));
}

std::string findingId(const Finding& finding) {
  const auto& trip = finding.roundTrip;
  return trip ? cat(caseId(trip->originalCase), '-', trip->oracle) : caseId(finding.testCase);
}

Json toJson(const Case& testCase, const RunSeed& runSeed) {
  Json row = objectFor(6);
  row["id"] = caseId(testCase);
  row["seed"] = runSeed.spell(testCase.seed);
  row["syntax"] = "css";
  row["source"] = testCase.source;
  row["tags"] = testCase.tags;
  row["specRefs"] = testCase.specRefs;
  return row;
}

Json toJson(const Results& results) {
  Json rows = Json::array();
  for (const Result& result : results) rows.push_back(toJson(result));
  return rows;
}

std::string resultLine(const Json& results) {
  std::vector<std::string> entries;
  for (const Json& result : results) {
    const std::string message(firstLine(textAt(result, "message")));
    entries.push_back(cat(textAt(result, "parser"), '=', textAt(result, "status"),
                          message.empty() ? "" : cat(" (", message, ')')));
  }
  return join(entries, ", ");
}

Json toJson(const RoundTrip& roundTrip, const RunSeed& runSeed) {
  return {{"oracle", roundTrip.oracle},
          {"originalCase", toJson(roundTrip.originalCase, runSeed)},
          {"originalResults", toJson(roundTrip.originalResults)}};
}

Json toJson(const Finding& finding, const RunSeed& runSeed) {
  Json original = objectFor(7);
  original["testCase"] = toJson(finding.testCase, runSeed);
  if (finding.roundTrip) original["testCase"]["id"] = findingId(finding);
  original["results"] = toJson(finding.results);
  original["interesting"] = true;
  original["reason"] = reasonFor(finding.results);
  if (!finding.family.key.empty()) original["family"] = finding.family.key;
  if (const auto& diagnosis = finding.diagnosis) {
    original["spec"] = toJson(diagnosis->verdict);
    Json& problems = original["problems"] = Json::array();
    for (const Problem& problem : diagnosis->problems) problems.push_back(toJson(problem));
  }
  if (!finding.minimized) return original;
  Json minimized = objectFor(5);
  minimized["original"] = std::move(original);
  minimized["minimizedSource"] = finding.minimized->source;
  minimized["minimizedResults"] = toJson(finding.minimized->results);
  minimized["attempts"] = finding.minimized->attempts;
  minimized["durationMs"] = milliseconds(finding.minimized->durationMs);
  return minimized;
}

Json toJson(const Verdict& verdict) {
  constexpr std::array kNames = {"valid", "unknown", "invalid"};
  Json row = objectFor(5);
  row["verdict"] = kNames.at(static_cast<size_t>(verdict.validity));
  row["reason"] = verdict.reason;
  row["url"] = verdict.url;
  return row;
}

Json toJson(const Problem& problem) {
  Json row = objectFor(4);
  row["kind"] = nameOf(problem.kind);
  row["tool"] = problem.tool;
  row["message"] = problem.message;
  row["cause"] = problem.cause;
  return row;
}

Json confirmationOf(const Cause& cause) {
  const Validity wanted = cause.kind == Kind::kLeniency ? Validity::kInvalid : Validity::kValid;
  return cause.verdict.validity == wanted ? Json("spec") : Json();
}

Json toJson(const CauseBook::Entry& entry) {
  const Cause& cause = entry.cause;
  return {{"id", cause.id},
          {"kind", nameOf(cause.kind)},
          {"tool", cause.tool},
          {"title", cause.title},
          {"source", cause.source},
          {"hits", entry.hits},
          {"confirmedBy", confirmationOf(cause)},
          {"pattern", cause.pattern},
          {"message", cause.message},
          {"spec", toJson(cause.verdict)},
          {"findings", entry.findings},
          {"aliases", entry.aliases}};
}

Json toRanking(const Tally& tally) {
  std::vector<std::pair<std::string, uint64_t>> entries(tally.begin(), tally.end());
  std::ranges::stable_sort(entries, std::greater(), [](const auto& entry) { return entry.second; });
  Json rows = Json::array();
  for (const auto& [name, count] : entries) rows.push_back({{"name", name}, {"count", count}});
  return rows;
}

}  // namespace fuzzer
