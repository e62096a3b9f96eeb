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

void addExam(Json& row, const Objection& objection) {
  row["check"] = nameOf(objection.charge);
  row["operation"] = nameOf(objection.exam.operation);
  row["options"] = parseOptions(objection.exam.options);
  if (objection.charge == Charge::kFails) return;
  if (objection.result.output) row["output"] = *objection.result.output;
  if (objection.charge == Charge::kIsUnstable) row["secondOutput"] = objection.secondOutput;
  row["evidence"] = fuzzer::toJson(objection.evidence);
}

// `<syntax>-<seed in base 36>-<ten digits of the source's hash>`.
std::string caseId(const Case& testCase) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), testCase.seed, 36).ptr;
  return cat(syntaxOf(testCase), '-', std::string_view(digits.data(), end), '-',
             hexHashOf(testCase.source).substr(0, 10));
}

}  // namespace

std::string_view syntaxOf(const Case& testCase) {
  return testCase.options.sanitize.empty() ? "css" : "html";
}

std::string findingId(const Finding& finding) {
  if (!finding.objections.empty()) {
    const Objection& first = finding.objections.front();
    return cat(caseId(finding.testCase), '-', first.result.tool, '-', nameOf(first.exam.operation));
  }
  const auto& trip = finding.roundTrip;
  return trip ? cat(caseId(trip->originalCase), '-', trip->oracle) : caseId(finding.testCase);
}

Json toJson(const Case& testCase, const RunSeed& runSeed) {
  Json row = objectFor(6);
  row["id"] = caseId(testCase);
  row["seed"] = runSeed.spell(testCase.seed);
  row["syntax"] = syntaxOf(testCase);
  row["source"] = testCase.source;
  row["tags"] = testCase.tags;
  row["specRefs"] = testCase.specRefs;
  for (const Operation operation :
       {Operation::kFormat, Operation::kTransform, Operation::kSanitize}) {
    if (const std::string options = testCase.options.of(operation); !options.empty())
      row["options"][nameOf(operation)] = parseOptions(options);
  }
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
  if (finding.roundTrip || !finding.objections.empty())
    original["testCase"]["id"] = findingId(finding);
  original["results"] = toJson(finding.results);
  original["interesting"] = true;
  original["reason"] = reasonFor(finding.results, finding.objections);
  if (!finding.objections.empty()) original["objections"] = toJson(finding.objections);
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
  if (!finding.objections.empty())
    minimized["minimizedObjections"] = toJson(finding.minimized->objections);
  minimized["attempts"] = finding.minimized->attempts;
  minimized["durationMs"] = milliseconds(finding.minimized->durationMs);
  return minimized;
}

Json toJson(const Verdict& verdict) {
  Json row = objectFor(5);
  row["verdict"] = kValidityNames.at(static_cast<size_t>(verdict.validity));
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

Json toJson(const Evidence& evidence) {
  Json row = {{"reason", evidence.reason}};
  for (const auto& [key, value] :
       {std::pair("element", &evidence.element), std::pair("property", &evidence.property),
        std::pair("before", &evidence.before), std::pair("after", &evidence.after),
        std::pair("condition", &evidence.condition), std::pair("document", &evidence.document)}) {
    if (!value->empty()) row[key] = *value;
  }
  return row;
}

Json toJson(const Objections& objections) {
  Json rows = Json::array();
  for (const Objection& objection : objections) {
    Json row = {{"kind", nameOf(objection.kind())},
                {"tool", objection.result.tool},
                {"message", objection.message()}};
    addExam(row, objection);
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string reasonFor(const Results& results, const Objections& objections) {
  if (objections.empty()) return reasonFor(results);
  const Objection& first = objections.front();
  return cat(first.result.tool, ':', nameOf(first.kind()), ": ", first.message());
}

void addExample(Json& row, const Cause& cause) {
  const std::array<Json, 4> confirmations = {nullptr, nullptr, "spec", "browser"};
  row["source"] = cause.source;
  row["confirmedBy"] = confirmations.at(static_cast<size_t>(cause.confirmation));
  row["pattern"] = cause.pattern;
  row["spec"] = toJson(cause.verdict);
  if (cause.kind != Kind::kLeniency) addExam(row, cause.objection);
  if (cause.inBrowser) row["evidence"] = toJson(*cause.inBrowser);
}

Json toJson(const CauseBook::Entry& entry) {
  const Cause& cause = entry.cause;
  Json row = {{"id", cause.id},       {"kind", nameOf(cause.kind)}, {"tool", cause.tool},
              {"title", cause.title}, {"message", cause.message},   {"hits", entry.hits}};
  addExample(row, cause);
  row["results"] = toJson(cause.results);
  for (Json& result : row["results"]) result.erase("durationMs");
  row[entry.foundAt.ms > 0 ? "foundAtMs" : "foundAtCase"] = entry.foundAt.ms + entry.foundAt.cases;
  row["atoms"] = cause.atoms;
  if (!entry.status.empty()) row["status"] = entry.status;
  if (!entry.ignoredBecause.empty()) row["ignoredBecause"] = entry.ignoredBecause;
  row["findings"] = entry.findings;
  row["aliases"] = entry.aliases;
  return row;
}

Json toJson(const std::vector<CauseBook::Entry>& entries) {
  Json rows = Json::array();
  for (const CauseBook::Entry& entry : entries) rows.push_back(toJson(entry));
  return rows;
}

Json toRanking(const Tally& tally) {
  std::vector<std::pair<std::string, uint64_t>> entries(tally.begin(), tally.end());
  std::ranges::stable_sort(entries, std::greater(), [](const auto& entry) { return entry.second; });
  Json rows = Json::array();
  for (const auto& [name, count] : entries) rows.push_back({{"name", name}, {"count", count}});
  return rows;
}

}  // namespace fuzzer
