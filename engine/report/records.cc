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
  Json original = objectFor(5);
  original["testCase"] = toJson(finding.testCase, runSeed);
  if (finding.roundTrip) original["testCase"]["id"] = findingId(finding);
  original["results"] = toJson(finding.results);
  original["interesting"] = true;
  original["reason"] = reasonFor(finding.results);
  if (!finding.family.key.empty()) original["family"] = finding.family.key;
  if (!finding.minimized) return original;
  Json minimized = objectFor(5);
  minimized["original"] = std::move(original);
  minimized["minimizedSource"] = finding.minimized->source;
  minimized["minimizedResults"] = toJson(finding.minimized->results);
  minimized["attempts"] = finding.minimized->attempts;
  minimized["durationMs"] = milliseconds(finding.minimized->durationMs);
  return minimized;
}

Json toRanking(const Tally& tally) {
  std::vector<std::pair<std::string, uint64_t>> entries(tally.begin(), tally.end());
  std::ranges::stable_sort(entries, std::greater(), [](const auto& entry) { return entry.second; });
  Json rows = Json::array();
  for (const auto& [name, count] : entries) rows.push_back({{"name", name}, {"count", count}});
  return rows;
}

}  // namespace fuzzer
