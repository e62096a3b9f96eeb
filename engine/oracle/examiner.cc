#include "engine/oracle/examiner.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/css/blank.h"
#include "engine/meaning/outline.h"
#include "engine/meaning/tree_difference.h"
#include "engine/oracle/status.h"
#include "engine/sanitize/judge.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

using meaning::Sameness;

std::string excerptAt(std::string_view text, uint32_t offset) {
  const css::Tree tree(text);
  const uint32_t item = css::itemAt(tree, offset);
  if (item == tree.items().size()) return "";
  return abridged(trim(tree.text(tree.items()[item].ownTokens())), 200);
}

Objections examineSanitizer(const Paper& paper, const Examiner& examiner, Tally& tally) {
  // An honest call on a deep nest can miss any short deadline.
  Result result = examiner.call(paper, Patience::kFull);
  // There is no markup that a sanitizer may refuse.
  if (result.status == Status::kRejected) result.status = Status::kCrashed;
  if (objects(result)) {
    ++tally[judgedKey(Charge::kFails)];
    Objection failure = failureOf(paper.exam, std::move(result));
    // One bug has one symptom, though its message may quote the markup.
    std::string& symptom = failure.symptom;
    const std::string_view quoted = firstLine(paper.source);
    if (symptom.ends_with(quoted)) symptom.resize(symptom.size() - quoted.size());
    symptom.resize(
        trimEnd(std::string_view(symptom).substr(0, symptom.find_first_of("<\""))).size());
    return {std::move(failure)};
  }
  if (!result.output) return {};
  return sanitize::Judge(examiner.runner(), examiner.oracles())
      .judge(paper.exam, paper.source, result, tally);
}

}  // namespace

// What a tool wrote for one paper, and the checks of that.
class Examiner::Script {
 public:
  Script(const Examiner& examiner, Paper paper, Result result, Patience patience)
      : examiner_(examiner),
        paper_(std::move(paper)),
        result_(std::move(result)),
        patience_(patience) {}

  bool hasOutput() const { return result_.status == Status::kAccepted && result_.output; }

  // Runs the checks that need no browser, up to `last`, and stops at the first that objects.
  Objections check(Charge last, Tally* tally) const {
    for (const Charge charge : {Charge::kMisparses, Charge::kChangesTree, Charge::kWritesInvalid,
                                Charge::kRefusesOwnOutput}) {
      if (charge > last || !applies(charge)) continue;
      if (tally != nullptr) ++(*tally)[judgedKey(charge)];
      if (Objections objections = bring(charge); !objections.empty()) return objections;
    }
    return {};
  }

  bool needsBrowser() const { return hasOutput() && applies(Charge::kChangesMeaning); }
  meaning::Pair pair() const { return {paper_.source, output()}; }

  Objection objection(Charge charge, Difference difference) const {
    return {paper_.exam, charge, result_, std::move(difference.symptom),
            std::move(difference.evidence)};
  }

  Objection objection(meaning::Comparison comparison) const {
    std::string symptom = comparison.evidence.property;
    return objection(Charge::kChangesMeaning, {std::move(symptom), std::move(comparison.evidence)});
  }

 private:
  const std::string& output() const { return *result_.output; }

  bool applies(Charge charge) const {
    const Oracles& on = examiner_.oracles_;
    const Operation operation = paper_.exam.operation;
    if (!hasOutput() || operation == Operation::kParse) return false;
    if (operation == Operation::kOutline) return charge == Charge::kMisparses;
    switch (charge) {
      case Charge::kMisparses:
        return false;
      case Charge::kChangesTree:
        return on.meaning && operation == Operation::kFormat;
      case Charge::kChangesMeaning:
        return on.meaning && on.hasBrowser && operation == Operation::kTransform;
      default:
        return on.roundtrip;
    }
  }

  Objections bring(Charge charge) const {
    if (charge == Charge::kMisparses) return misparse();
    if (output() == paper_.source) return {};
    if (charge == Charge::kChangesTree) return changedTree();
    return charge == Charge::kWritesInvalid ? invalidOutput() : secondPass();
  }

  Objections misparse() const {
    auto difference = meaning::misparse(css::Tree(paper_.source), output());
    if (!difference) return {};
    Objections objections = {objection(Charge::kMisparses, std::move(*difference))};
    objections.front().result.output.reset();  // Our own notation, of no use to a reader.
    return objections;
  }

  Objections changedTree() const {
    Objections objections;
    for (Difference& difference :
         meaning::treeDifferences(css::Tree(paper_.source), css::Tree(output()))) {
      const auto twin = std::ranges::find(objections, difference.symptom, &Objection::symptom);
      if (twin == objections.end()) {
        objections.push_back(objection(Charge::kChangesTree, std::move(difference)));
      } else if (!difference.evidence.offsets.empty()) {
        twin->repeatsAt.push_back(difference.evidence.offsets.front());
      }
    }
    return objections;
  }

  Objections invalidOutput() const {
    const Referee& referee = examiner_.referee_;
    if (!referee.isInvalid(output())) return {};
    // What the referee cannot judge in the input may have been invalid all along.
    if (!referee.isValid(paper_.source)) {
      const std::string part = referee.partThatIs(Validity::kValid, std::string(paper_.source));
      if (!referee.isValid(part)) return {};
      const Result ofPart = examiner_.call({paper_.exam, part}, patience_);
      if (!ofPart.output || !referee.isInvalid(*ofPart.output)) return {};
    }
    const Verdict verdict = referee.judge(output());
    // The draft keeps symbols such as an arrow out of names, but no browser does.
    if (verdict.offset < output().size() && static_cast<uint8_t>(output()[verdict.offset]) >= 0x80)
      return {};
    return {objection(Charge::kWritesInvalid,
                      {"writes invalid CSS",
                       {.reason = cat("The output is invalid: ", verdict.reason),
                        .after = excerptAt(output(), verdict.offset)}})};
  }

  // A formatter must also leave its output as it is. A minifier may find more to do.
  Objections secondPass() const {
    const bool isFormatter = paper_.exam.operation == Operation::kFormat;
    const Exam again = isFormatter ? paper_.exam : Exam{paper_.exam.adapter};
    Result second = examiner_.call({again, output()}, patience_);
    if (objects(second) && !hangs(second)) {
      return {objection(
          Charge::kRefusesOwnOutput,
          {cat("cannot read its own output: ", stableMessage(second.message)),
           {.reason = cat("The tool cannot read its own output: ", firstLine(second.message))}})};
    }
    if (!isFormatter || !second.output || *second.output == output()) return {};
    Objection unstable = objection(
        Charge::kIsUnstable, meaning::instability(css::Tree(output()), css::Tree(*second.output)));
    unstable.evidence.offsets.clear();  // They are places in the output.
    unstable.secondOutput = std::move(*second.output);
    return {std::move(unstable)};
  }

  const Examiner& examiner_;
  Paper paper_;
  Result result_;
  Patience patience_;
};

Examiner::Examiner(Runner& runner, const Referee& referee, Oracles oracles)
    : runner_(runner),
      referee_(referee),
      oracles_(oracles),
      browser_(referee, [&runner](std::string_view request) { return runner.ask(request); }) {}

std::vector<Operation> Examiner::operationsOf(size_t adapter) const {
  const auto subject = indexOfRole(runner_.adapters(), Role::kSubject);
  if (subject.value_or(adapter) != adapter) return {};
  std::vector<Operation> operations;
  if (oracles_.sanitizers && runner_.adapters()[adapter].role != Role::kParser)
    operations.push_back(Operation::kSanitize);
  if (oracles_.meaning) operations.push_back(Operation::kOutline);
  if (oracles_.judgeOutput()) operations.push_back(Operation::kFormat);
  if (oracles_.roundtrip || (oracles_.meaning && oracles_.hasBrowser))
    operations.push_back(Operation::kTransform);
  std::erase_if(operations, [&](Operation each) { return !runner_.offers(adapter, each); });
  return operations;
}

Result Examiner::call(const Paper& paper, Patience patience) const {
  const auto& [adapter, operation, options] = paper.exam;
  return runner_.run(
      {adapter, paper.source, patience, operation, operation != Operation::kParse, options});
}

std::vector<meaning::Comparison> Examiner::compare(std::span<const meaning::Pair> pairs) const {
  std::vector<meaning::Comparison> comparisons(pairs.size());
  std::vector<meaning::Pair> open;
  std::vector<size_t> places;
  for (size_t index = 0; index < pairs.size(); ++index) {
    const meaning::Pair& pair = pairs[index];
    if (pair.before == pair.after ||
        meaning::treeDifferences(css::Tree(pair.before), css::Tree(pair.after)).empty()) {
      comparisons[index] = {Sameness::kSame, {"They differ at most in spelling."}};
    } else if (oracles_.hasBrowser) {
      open.push_back(pair);
      places.push_back(index);
    } else {
      comparisons[index].evidence.reason = "Only Chromium could tell, and it is off.";
    }
  }
  if (open.empty()) return comparisons;
  for (size_t next = 0; meaning::Comparison& comparison : browser_.compare(open))
    comparisons[places[next++]] = std::move(comparison);
  return comparisons;
}

std::vector<Objections> Examiner::examineAll(std::span<const Paper> papers, Patience patience,
                                             Tally& tally) const {
  std::vector<Objections> all(papers.size());
  std::vector<std::pair<size_t, Script>> forBrowser;
  for (size_t index = 0; index < papers.size(); ++index) {
    const Paper& paper = papers[index];
    if (paper.exam.operation == Operation::kSanitize) {
      all[index] = examineSanitizer(paper, *this, tally);
      continue;
    }
    Result result = call(paper, patience);
    if (objects(result)) {
      const bool parses = paper.exam.operation != Operation::kParse &&
                          !objects(call({{paper.exam.adapter}, paper.source}, patience));
      if (parses || paper.exam.operation == Operation::kParse)
        all[index] = {failureOf(paper.exam, std::move(result))};
      continue;
    }
    Script script(*this, paper, std::move(result), patience);
    all[index] = script.check(Charge::kChangesMeaning, &tally);
    if (all[index].empty() && script.needsBrowser())
      forBrowser.emplace_back(index, std::move(script));
  }
  std::vector<meaning::Pair> pairs;
  pairs.reserve(forBrowser.size());
  for (const auto& [index, script] : forBrowser) pairs.push_back(script.pair());
  for (size_t next = 0; meaning::Comparison& comparison : compare(pairs)) {
    const auto& [index, script] = forBrowser[next++];
    if (comparison.verdict != Sameness::kUnknown) ++tally[judgedKey(Charge::kChangesMeaning)];
    if (comparison.verdict == Sameness::kDifferent)
      all[index] = {script.objection(std::move(comparison))};
  }
  return all;
}

Objections Examiner::examine(const Paper& paper, Patience patience) const {
  Tally ignored;
  return std::move(examineAll({&paper, 1}, patience, ignored).front());
}

std::optional<Objection> Examiner::repeat(const Objection& wanted, const Paper& paper) const {
  Objections found;
  if (paper.exam.operation == Operation::kSanitize) {
    found = examine(paper, Patience::kFull);
  } else if (Result result =
                 call(paper, hangs(wanted.result) ? Patience::kGlance : Patience::kShort);
             wanted.charge == Charge::kFails) {
    if (objects(result)) found = {failureOf(paper.exam, std::move(result))};
  } else {
    const Script script(*this, paper, std::move(result), Patience::kShort);
    found = script.check(wanted.charge, nullptr);
    if (found.empty() && wanted.charge == Charge::kChangesMeaning && script.needsBrowser()) {
      meaning::Pair pair = script.pair();
      pair.property = wanted.symptom;
      meaning::Comparison comparison = std::move(compare({&pair, 1}).front());
      if (comparison.verdict == Sameness::kDifferent)
        found = {script.objection(std::move(comparison))};
    }
  }
  const auto same = std::ranges::find_if(found, [&](const Objection& each) {
    return each.charge == wanted.charge && each.symptom == wanted.symptom;
  });
  return same == found.end() ? std::nullopt : std::optional(std::move(*same));
}

}  // namespace fuzzer
