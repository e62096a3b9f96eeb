#include "engine/triage/diagnoser.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/css/blank.h"
#include "engine/oracle/status.h"
#include "engine/triage/atoms.h"
#include "engine/triage/confirmation.h"

namespace fuzzer {
namespace {

constexpr size_t kMaxProblemsInACase = 4;
constexpr size_t kMaxProblemsInAFile = 100;
// Each round runs a tool on the whole file, and a cause that comes back may be in a thousand
// places.
constexpr size_t kMaxRoundsWithoutNews = 3;

bool isAboutOutput(const Failure& failure) { return failure.objection.charge != Charge::kFails; }

// The cause's own hang is not paid for again, and a suspect is no result.
Results resultsOn(const Cause& cause, Runner& runner) {
  const Objection& own = cause.objection;
  Results results;
  for (size_t adapter = 0; adapter < runner.adapters().size(); ++adapter) {
    const bool isOwnHang = cause.kind == Kind::kHang && own.exam == Exam{adapter};
    Result result =
        isOwnHang ? own.result
                  : runner.run({adapter, cause.source, Patience::kShort, Operation::kParse, false});
    if (result.status != Status::kSuspect) results.push_back(std::move(result));
  }
  return results;
}

std::string idOf(const Cause& cause, std::string_view identity) {
  return cat(cause.tool, '-', hexHashOf(cat(nameOf(cause.kind), ' ', identity)).substr(0, 10));
}

// The items that the objection itself points to.
std::vector<uint32_t> itemsNamedBy(const Failure& failure) {
  const Objection& objection = failure.objection;
  if (objection.evidence.offsets.empty()) return {};
  const css::Tree tree(failure.source);
  std::vector<uint32_t> items = {css::itemAt(tree, objection.evidence.offsets.front())};
  for (const uint32_t offset : objection.repeatsAt) items.push_back(css::itemAt(tree, offset));
  return items;
}

// The parts of texts that are fit for exams. Most exams of a file ask for the same few.
class FitParts {
 public:
  struct Part {
    std::string text;
    bool isFit = false;  // Blanking does not cure every fault.
  };

  explicit FitParts(const Referee& referee) : referee_(referee) {}

  const Part& of(const std::string& source, Validity tolerated) {
    const auto [entry, isNew] = parts_.try_emplace({tolerated, source});
    Part& part = entry->second;
    if (isNew) {
      part.text = referee_.partThatIs(tolerated, source);
      part.isFit = referee_.validityOf(part.text) <= tolerated;
    }
    return part;
  }

 private:
  const Referee& referee_;
  std::map<std::pair<Validity, std::string>, Part> parts_;
};

}  // namespace

std::string Failure::symptom() const {
  // One mistake shows in whichever property it is made in.
  const bool isEffect = objection.charge == Charge::kChangesMeaning;
  return cat(objection.result.tool, isValid ? " valid " : " other ", nameOf(objection.charge), ' ',
             isEffect ? "" : objection.symptom);
}

Diagnoser::Diagnoser(const Examiner& examiner, Inquiry inquiry, SignatureList known)
    : examiner_(examiner), inquiry_(inquiry), known_(std::move(known)) {}

// Doubts come last, so that a cause that was confirmed since is met first.
const std::vector<Signature>& Diagnoser::signaturesOf(const std::string& symptom) {
  const auto [entry, isNew] = bySymptom_.try_emplace(symptom);
  if (isNew) {
    entry->second = known_.withSymptom(symptom);
    std::ranges::stable_partition(
        entry->second, [](const Signature& each) { return !each.cause.ends_with(kDoubtSuffix); });
  }
  return entry->second;
}

Diagnosis Diagnoser::diagnose(const Observation& observation) {
  const auto& [source, results, family, objections] = observation;
  Diagnosis diagnosis{examiner_.oracles().sanitizers ? Verdict{Validity::kUnknown}
                                                     : referee_.judge(source)};
  const bool isValid = diagnosis.verdict.validity == Validity::kValid;
  if (!objections.empty()) {
    std::vector<Failure> failures;
    for (const Objection& each : objections)
      failures.push_back({each, source, isValid || each.charge != Charge::kFails});
    explainAll(std::move(failures), diagnosis.problems);
    return diagnosis;
  }
  const auto subject = indexOfRole(examiner_.runner().adapters(), Role::kSubject);
  std::optional<size_t> strict;
  for (size_t adapter = 0; adapter < results.size(); ++adapter) {
    if (!objects(results[adapter]) || subject.value_or(adapter) != adapter) continue;
    Objection objection = failureOf({adapter}, results[adapter]);
    if (isValid || objection.kind() != Kind::kRejectsValid) {
      explainAll({{std::move(objection), source, isValid}}, diagnosis.problems);
    } else if (!strict) {
      strict = adapter;
    }
  }
  for (size_t lenient = 0; lenient < results.size() && strict && inquiry_ != Inquiry::kHunt;
       ++lenient) {
    if (results[lenient].status != Status::kAccepted) continue;
    diagnosis.problems.push_back(
        {Kind::kLeniency, results[lenient].tool,
         cat(results[*strict].tool, ": ", firstLine(results[*strict].message)),
         groupLeniency({source, results, lenient, *strict})});
  }
  return diagnosis;
}

Diagnosis Diagnoser::check(const Observation& file, const std::vector<ToolOptions>& variants) {
  Diagnosis diagnosis{referee_.judge(file.source)};
  FitParts parts(referee_);
  std::vector<Problem> unasked;
  for (size_t adapter = 0; adapter < file.results.size(); ++adapter) {
    std::string parsable = parts.of(file.source, Validity::kUnknown).text;
    if (objects(file.results[adapter])) {
      const auto& [validPart, hasValidPart] = parts.of(file.source, Validity::kValid);
      std::vector<Problem>& problems = examiner_.oracles().status ? diagnosis.problems : unasked;
      const Failure whole{failureOf({adapter}, file.results[adapter]), file.source,
                          validPart == file.source && hasValidPart};
      std::vector<Failure> failures;
      if (hasValidPart)
        failures = whole.isValid ? std::vector{whole} : failuresOn({adapter}, validPart, true);
      const bool isExplained =
          !failures.empty() && failures.front().objection.symptom == whole.objection.symptom;
      parsable = validPart;
      if (!failures.empty()) parsable = explainAll(std::move(failures), problems);
      if (!isExplained && whole.objection.kind() != Kind::kRejectsValid)
        explainAll({whole}, problems);
    }
    for (const Operation operation : examiner_.operationsOf(adapter)) {
      std::set<std::string> tried;
      for (const ToolOptions& variant : variants) {
        const Exam exam{adapter, operation, variant.of(operation)};
        if (!tried.insert(exam.options).second) continue;
        if (const auto& [text, isFit] = parts.of(parsable, toleratedIn(operation)); isFit)
          explainAll(failuresOn(exam, text, true), diagnosis.problems);
      }
    }
  }
  return diagnosis;
}

// `isValid` says that the source is meant to be fit for the exam.
std::vector<Failure> Diagnoser::failuresOn(const Exam& exam, const std::string& source,
                                           bool isValid) const {
  const Patience patience = inquiry_ == Inquiry::kCheck ? Patience::kFull : Patience::kShort;
  Objections objections = examiner_.examine({exam, source}, patience);
  if (objections.empty()) return {};
  const Validity validity = isValid ? referee_.validityOf(source) : Validity::kInvalid;
  std::vector<Failure> failures;
  for (Objection& objection : objections) {
    const Validity tolerated =
        objection.charge == Charge::kFails ? Validity::kValid : toleratedIn(exam.operation);
    const bool isFit = validity <= tolerated;
    if (objection.result.status != Status::kSuspect && (isFit || objection.kind() <= Kind::kHang))
      failures.push_back({std::move(objection), source, isFit});
  }
  return failures;
}

std::string Diagnoser::without(const Failure& failure, const std::vector<uint32_t>& items) const {
  std::string rest = blankItems(css::Tree(failure.source), items, css::Blocks::kKept);
  return failure.isValid
             ? referee_.partThatIs(toleratedIn(failure.objection.exam.operation), std::move(rest))
             : rest;
}

// An exam stops at its first objection, so each cause is taken out to see what lies behind it. The
// failures are those of one exam on one text. Returns what is left of that text.
std::string Diagnoser::explainAll(std::vector<Failure> failures, std::vector<Problem>& problems) {
  const bool isCheck = inquiry_ == Inquiry::kCheck;
  std::string rest;
  for (size_t round = 0, stale = 0; !failures.empty() && stale < kMaxRoundsWithoutNews &&
                                    round < (isCheck ? kMaxProblemsInAFile : kMaxProblemsInACase);
       ++round) {
    std::vector<uint32_t> items;
    std::optional<Remainder> behind;
    if (isAboutOutput(failures.front())) ++stale;
    for (const Failure& failure : failures) {
      std::optional<Explanation> known = recognize(failure);
      if (!known && maxDiscoveries_ == 0) {
        tookShortCut_ = true;
        return failure.source;
      }
      Explanation explanation = known ? std::move(*known) : discover(failure);
      Problem problem{failure.objection.kind(), failure.objection.result.tool,
                      failure.objection.message(), explanation.cause};
      const bool isNews = std::ranges::count(problems, problem.cause, &Problem::cause) == 0;
      if (isCheck && (isNews || explanation.items.empty()))
        problem.offset = locate(failure, explanation.items);
      if (isNews) {
        problems.push_back(std::move(problem));
        stale = 0;
      }
      items.insert(items.end(), explanation.items.begin(), explanation.items.end());
      if (failures.size() == 1) behind = std::move(explanation.behind);
    }
    const Failure first = std::move(failures.front());
    // A campaign has more cases where this came from, and they cost less than looking behind.
    if (items.empty() || (isAboutOutput(first) && !isCheck)) return first.source;
    rest = behind ? std::move(behind->text) : without(first, items);
    if (rest == first.source) break;
    failures = behind ? std::move(behind->failures)
                      : failuresOn(first.objection.exam, rest, first.isValid);
  }
  return rest;
}

std::optional<Diagnoser::Explanation> Diagnoser::recognize(const Failure& failure) {
  const std::vector<Signature>& signatures = signaturesOf(failure.symptom());
  if (signatures.empty()) return std::nullopt;
  std::vector<std::vector<std::string>> atoms;
  for (const Signature& signature : signatures) {
    // Chromium may only have had a poor example, so now and then it gets another.
    if (signature.cause.ends_with(kDoubtSuffix) && hashOf(failure.source) % 4 == 0) continue;
    if (signature.clues.anchor.empty()) return Explanation{signature.cause, itemsNamedBy(failure)};
    if (atoms.empty()) atoms = atomsOfItems(css::Tree(failure.source));
    std::vector<uint32_t> items = signature.clues.find(atoms);
    if (items.empty()) continue;
    Remainder behind{without(failure, items)};
    behind.failures = failuresOn(failure.objection.exam, behind.text, failure.isValid);
    const bool isCoincidence = std::ranges::any_of(behind.failures, [&](const Failure& next) {
      return next.symptom() == failure.symptom() &&
             next.objection.symptom == failure.objection.symptom;
    });
    if (!isCoincidence) return Explanation{signature.cause, std::move(items), std::move(behind)};
  }
  return std::nullopt;
}

Diagnoser::Explanation Diagnoser::discover(const Failure& failure) {
  if (examiner_.oracles().sanitizers) return discoverInMarkup(failure);
  auto [cause, identity, clues, isKnownBySymptom] =
      isAboutOutput(failure) ? discoverWrongOutput(failure, examiner_)
                             : discoverFailure(failure, examiner_, inquiry_);
  --maxDiscoveries_;
  cause.id = idOf(cause, identity);
  // A hunt has no time to prove one cause twice.
  const bool isNew = inquiry_ != Inquiry::kHunt ||
                     std::ranges::count(known_.all(), cause.id, &Signature::cause) == 0;
  if (isNew) {
    const bool stands = cause.kind != Kind::kHang || proveHang(cause, failure, examiner_, inquiry_);
    cause.verdict = referee_.judge(cause.source);
    if (stands) confirm(cause, failure, examiner_);
    if (!stands) cause.confirmation = Confirmation::kDoubted;
    if (cause.confirmation == Confirmation::kDoubted) cause.id += kDoubtSuffix;
    if (inquiry_ != Inquiry::kCheck) cause.results = resultsOn(cause, examiner_.runner());
  }
  std::vector<uint32_t> items = clues.find(atomsOfItems(css::Tree(failure.source)));
  if (items.empty()) items = itemsNamedBy(failure);
  // A user's file gets its every refusal reduced: there are few, and a guess would be seen.
  const bool isReusable = (isKnownBySymptom || !clues.anchor.empty()) &&
                          (inquiry_ != Inquiry::kCheck || isAboutOutput(failure));
  Explanation explanation{cause.id, std::move(items)};
  if (isReusable) learn({failure.symptom(), std::move(clues), cause.id});
  if (isNew) discoveries_.causes.push_back(std::move(cause));
  return explanation;
}

Diagnoser::Explanation Diagnoser::discoverInMarkup(const Failure& failure) {
  Discovery discovery = discoverSanitizerFlaw(failure, examiner_);
  Cause& cause = discoveries_.causes.emplace_back(std::move(discovery.cause));
  cause.id = cat(idOf(cause, discovery.identity),
                 cause.confirmation == Confirmation::kDoubted ? kDoubtSuffix : "");
  learn({failure.symptom(), {}, cause.id});
  return {cause.id};
}

// The offset of the first of `items` that the failure needs. If the clues found none that matter,
// looks among all items, and leaves that one in `items`.
uint32_t Diagnoser::locate(const Failure& failure, std::vector<uint32_t>& items) const {
  const css::Tree tree(failure.source);
  const auto startOf = [&](uint32_t item) {
    return tree.offset(item < tree.items().size() ? tree.items()[item].tokens.begin : tree.size());
  };
  if (const std::vector<uint32_t> named = itemsNamedBy(failure); !named.empty())
    return startOf(named.front());
  const auto stillFails = [&](std::span<const uint32_t> removed) {
    const std::string rest = without(failure, {removed.begin(), removed.end()});
    return examiner_.repeat(failure.objection, {failure.objection.exam, rest}).has_value();
  };
  if (items.empty()) {
    items.resize(tree.items().size());
    std::iota(items.begin(), items.end(), 0);
  }
  if (items.empty()) return 0;
  // Keep as short a start of the list as still fails: its last item is a culprit.
  size_t low = 0;
  for (size_t high = items.size() - 1; low < high;) {
    const size_t middle = (low + high) / 2;
    if (stillFails(std::span(items).subspan(middle + 1))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  const uint32_t culprit = items[low];
  // Where the clues are common, their other places are most likely harmless, and may hold other
  // bugs.
  if (items.size() > kMaxProblemsInAFile || items.size() == tree.items().size()) items = {culprit};
  return startOf(culprit);
}

std::string Diagnoser::groupLeniency(const Leniency& leniency) {
  const std::string symptom = leniency.symptom();
  if (const auto& known = signaturesOf(symptom); !known.empty()) return known.front().cause;
  Cause cause = discoverLeniency(leniency, examiner_);
  cause.id = idOf(cause, symptom);
  cause.results = resultsOn(cause, examiner_.runner());
  learn({symptom, {}, cause.id});
  return discoveries_.causes.emplace_back(std::move(cause)).id;
}

void Diagnoser::learn(Signature signature) {
  if (!known_.add(signature)) return;
  bySymptom_.erase(signature.symptom);
  discoveries_.signatures.push_back(std::move(signature));
}

}  // namespace fuzzer
