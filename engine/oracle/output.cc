#include "engine/oracle/output.h"

#include <algorithm>

#include "engine/css/vendor.h"
#include "engine/generate/respell.h"
#include "engine/oracle/roundtrip.h"
#include "engine/oracle/status.h"

namespace fuzzer {
namespace {

constexpr size_t kRespelledPercent = 10;
// Keys of the tally.
constexpr const char* kCasesForWriters = "cases for writers";
constexpr const char* kCases = "cases";
constexpr const char* kForBrowser = "cases for the browser";

using FindingsByCase = std::vector<std::vector<Finding>>;

void addRespelling(const Case& original, const Bench& bench, std::vector<Finding>& findings) {
  Random random(~original.seed);
  if (!random.percent(kRespelledPercent)) return;
  std::string source = respell(css::Tree(original.source), random);
  if (source == original.source || !bench.examiner.referee().isValid(source)) return;
  Runner& runner = bench.examiner.runner();
  Results after = parseOne(source, runner, bench.patience);
  if (std::ranges::none_of(after, objects)) return;
  Results before = parseOne(original.source, runner, bench.patience);
  const auto isNoWorse = [](const Result& now, const Result& then) {
    return !objects(now) || objects(then);
  };
  if (std::ranges::equal(after, before, isNoWorse)) return;
  findings.push_back(derive("respelling", original, std::move(before), std::move(source)));
  findings.back().results = std::move(after);
}

// `parsed` has each case's results, or is empty.
void addOutputs(const std::vector<Case>& cases, const std::vector<Validity>& validities,
                const std::vector<Results>& parsed, const Bench& bench, FindingsByCase& findings) {
  const auto& [examiner, patience, tally] = bench;
  std::vector<Paper> papers;
  std::vector<size_t> owners;
  for (size_t adapter = 0; adapter < examiner.runner().adapters().size(); ++adapter) {
    for (const Operation operation : examiner.operationsOf(adapter)) {
      if (operation == Operation::kTransform && examiner.browser() != nullptr)
        tally[kForBrowser] += cases.size();
      if (operation != Operation::kOutline) tally[kCasesForWriters] += cases.size();
      for (size_t index = 0; index < cases.size(); ++index) {
        if (validities[index] > toleratedIn(operation) ||
            (!parsed.empty() && objects(parsed[index][adapter])))
          continue;
        papers.push_back(
            {{adapter, operation, cases[index].options.of(operation)}, cases[index].source});
        owners.push_back(index);
      }
    }
  }
  for (size_t next = 0; Objections& objections : examiner.examineAll(papers, patience, tally)) {
    const size_t index = owners[next++];
    if (objections.empty()) continue;
    // A tool may refuse a vendor's extension.
    if (objections.front().kind() == Kind::kRejectsValid && validities[index] != Validity::kValid)
      continue;
    findings[index].push_back({.testCase = cases[index], .objections = std::move(objections)});
    findings[index].back().results = parsed.empty() ? Results() : parsed[index];
  }
}

}  // namespace

std::vector<Finding> judgeChosen(std::vector<Case> cases, const Bench& bench) {
  const Examiner& examiner = bench.examiner;
  const Oracles& oracles = examiner.oracles();
  if (!oracles.judgeOutput() && !oracles.sanitizers) return judgeStatuses(std::move(cases), bench);
  bench.tally[kCases] += cases.size();
  std::vector<Validity> validities(cases.size());
  std::ranges::transform(cases, validities.begin(), [&](const Case& each) {
    if (oracles.sanitizers) return Validity::kValid;
    const Referee& referee = examiner.referee();
    const Validity validity = referee.validityOf(each.source);
    // A prefix alone can hide any nonsense.
    return validity == Validity::kUnknown && !referee.isValid(css::withoutPrefixes(each.source))
               ? Validity::kInvalid
               : validity;
  });
  FindingsByCase byCase(cases.size());
  std::vector<Results> parsed;
  if (oracles.status) parsed = parseCases(cases, examiner.runner(), bench.patience);
  for (size_t index = 0; index < cases.size(); ++index) {
    if (oracles.status && isFinding(cases[index].source, parsed[index], examiner.referee()))
      byCase[index].push_back({cases[index], parsed[index]});
    if (oracles.roundtrip && validities[index] == Validity::kValid)
      addRespelling(cases[index], bench, byCase[index]);
  }
  addOutputs(cases, validities, parsed, bench, byCase);
  std::vector<Finding> findings;
  for (std::vector<Finding>& ofOne : byCase) std::ranges::move(ofOne, std::back_inserter(findings));
  return findings;
}

Tally judgedByCheck(const Tally& tally) {
  Tally judged;
  for (size_t index = 0; index < kChargeNames.size(); ++index) {
    if (const auto found = tally.find(judgedKey(static_cast<Charge>(index))); found != tally.end())
      judged[std::string(kChargeNames[index])] = found->second;
  }
  return judged;
}

Tally notesIn(const Tally& tally) {
  Tally notes = tally;
  std::erase_if(notes, [](const auto& each) {
    return !each.first.starts_with("note ") && !each.first.starts_with("skipped ");
  });
  return notes;
}

bool hadWriters(const Tally& tally) { return tally.contains(kCasesForWriters); }

std::vector<std::string> idleOracles(Tally tally, const Oracles& oracles) {
  constexpr uint64_t kEnoughCases = 50;
  const auto isIdle = [&](const char* offered, std::initializer_list<Charge> charges) {
    uint64_t judged = 0;
    for (const Charge charge : charges) judged += tally[judgedKey(charge)];
    return tally[offered] >= kEnoughCases && judged * 25 < tally[offered];
  };
  using enum Charge;
  std::vector<std::string> idle;
  // Nearly all of a sanitizer's output can be judged.
  if (oracles.sanitizers && (tally[judgedKey(kFails)] + tally[judgedKey(kBreaksPolicy)]) * 10 <
                                tally[kCasesForWriters] * 9)
    idle.emplace_back("policy");
  if (oracles.roundtrip && isIdle(kCases, {kWritesInvalid})) idle.emplace_back("roundtrip");
  if (oracles.meaning && isIdle(kCases, {kMisparses, kChangesTree, kChangesMeaning})) {
    idle.emplace_back("meaning");
  } else if (isIdle(kForBrowser, {kChangesMeaning})) {
    idle.emplace_back("meaning (Chromium)");
  }
  return idle;
}

}  // namespace fuzzer
