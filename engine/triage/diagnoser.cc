#include "engine/triage/diagnoser.h"

#include <algorithm>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/oracle/status.h"
#include "engine/reduce/minimize.h"
#include "engine/triage/atoms.h"
#include "engine/triage/fingerprint.h"
#include "engine/triage/shape.h"

namespace fuzzer {
namespace {

constexpr size_t kMaxProblemsInACase = 4;
constexpr size_t kMaxProblemsInAFile = 100;

Kind kindOf(const Result& result) {
  if (reduce::hangs(result)) return Kind::kHang;
  return result.status == Status::kCrashed ? Kind::kCrash : Kind::kRejectsValid;
}

// The message without the token that the parser stopped at, which depends on what follows the
// missing feature. The name of a function stays if it is a feature itself.
std::string errorOf(const Result& result, bool keepsNames) {
  std::string message = stableMessage(result.message);
  if (keepsNames && contains(message, "Function(\"")) return message;
  for (const std::string_view lead : {"Unexpected token", "but found", ", got "}) {
    if (const size_t at = message.find(lead); at != std::string::npos)
      message.resize(at + lead.size());
  }
  return keepsNames ? message : message.substr(0, message.find_first_of("\"@"));
}

// Where a process died, which names its bug better than any pattern.
bool namesItsSite(const Result& result) {
  return result.status == Status::kCrashed &&
         (contains(result.message, "panicked at") || result.message.starts_with("SIG"));
}

// Taking a part out can leave others out of place, which then go too.
std::string validPart(std::string source, const Referee& referee) {
  for (int round = 0; round < 4; ++round) {
    const css::Tree tree(source);
    const std::vector<uint32_t> faulty = referee.faultyItems(tree);
    if (faulty.empty()) break;
    source = blankItems(tree, faulty, Blocks::kDropped);
  }
  return source;
}

}  // namespace

// One tool's objection to one text.
struct Diagnoser::Failure {
  size_t adapter;
  std::string source;
  Result result;
  bool isValid;

  std::string symptom() const {
    return cat(result.tool, isValid ? " valid " : " other ", nameOf(kindOf(result)), ' ',
               reduce::hangs(result) ? "" : stableMessage(result.message));
  }
};

Diagnoser::Diagnoser(const Referee& referee, Runner& runner, Inquiry inquiry,
                     const std::vector<Signature>& known)
    : referee_(referee), runner_(runner), inquiry_(inquiry) {
  for (const Signature& signature : known) known_[signature.symptom].push_back(signature);
}

Diagnosis Diagnoser::diagnose(const std::string& source, const Results& results) {
  Diagnosis diagnosis{referee_.judge(source)};
  const bool isValid = diagnosis.verdict.validity == Validity::kValid;
  const auto subject = indexOfRole(runner_.adapters(), Role::kSubject);
  std::optional<size_t> strict;
  for (size_t adapter = 0; adapter < results.size(); ++adapter) {
    const Result& result = results[adapter];
    if (!objects(result) || subject.value_or(adapter) != adapter) continue;
    std::optional<Failure> failure;
    if (!isValid && inquiry_ == Inquiry::kCheck) {
      std::string part = validPart(source, referee_);
      if (referee_.isValid(part)) failure = failureOn(adapter, std::move(part), true);
    }
    if (failure) explainAll(*failure, diagnosis.problems);
    const bool isExplained = failure && sameOutcome(failure->result, result);
    if (isValid || (kindOf(result) != Kind::kRejectsValid && !isExplained)) {
      explainAll({adapter, source, result, isValid}, diagnosis.problems);
    } else if (!strict && kindOf(result) == Kind::kRejectsValid) {
      strict = adapter;
    }
  }
  for (size_t lenient = 0; lenient < results.size() && strict && inquiry_ != Inquiry::kCheck;
       ++lenient) {
    if (results[lenient].status != Status::kAccepted) continue;
    diagnosis.problems.push_back(
        {Kind::kLeniency, results[lenient].tool,
         cat(results[*strict].tool, ": ", firstLine(results[*strict].message)),
         groupLeniency(source, results, lenient, *strict)});
  }
  return diagnosis;
}

std::optional<Diagnoser::Failure> Diagnoser::failureOn(size_t adapter, std::string source,
                                                       bool isValid) {
  const Patience patience = inquiry_ == Inquiry::kCheck ? Patience::kFull : Patience::kShort;
  Result result = runner_.run(
      {.adapter = adapter, .source = source, .patience = patience, .keepsOutput = false});
  const bool counts = objects(result) && result.status != Status::kSuspect &&
                      (isValid || kindOf(result) != Kind::kRejectsValid);
  if (!counts) return std::nullopt;
  return Failure{adapter, std::move(source), std::move(result), isValid};
}

// How the tool still fails once these items are out of the way, if it does.
std::optional<Diagnoser::Failure> Diagnoser::without(const Failure& failure,
                                                     const std::vector<uint32_t>& items) {
  std::string rest = blankItems(css::Tree(failure.source), items, Blocks::kKept);
  if (failure.isValid) rest = validPart(std::move(rest), referee_);
  if (rest == failure.source) return failure;
  const bool isValid = failure.isValid && referee_.isValid(rest);
  return failureOn(failure.adapter, std::move(rest), isValid);
}

// A tool stops at its first error, so each cause is taken out to see what lies behind it.
void Diagnoser::explainAll(Failure failure, std::vector<Problem>& problems) {
  const bool isCheck = inquiry_ == Inquiry::kCheck;
  for (size_t round = 0; round < (isCheck ? kMaxProblemsInAFile : kMaxProblemsInACase); ++round) {
    const auto atoms = atomsOfItems(css::Tree(failure.source));
    Problem problem{kindOf(failure.result), failure.result.tool,
                    std::string(firstLine(failure.result.message))};
    std::optional<Failure> next;
    for (const Signature& signature : known_[failure.symptom()]) {
      const std::vector<uint32_t> items = signature.clues.find(atoms);
      if (items.empty() && !signature.clues.anchor.empty()) continue;
      next = items.empty() ? std::nullopt : without(failure, items);
      if (next && next->symptom() == failure.symptom()) continue;  // The clues were a coincidence.
      problem.cause = signature.cause;
      break;
    }
    if (problem.cause.empty()) {
      const Signature signature = discover(failure);
      problem.cause = signature.cause;
      std::vector<uint32_t> items = signature.clues.find(atoms);
      if (isCheck) problem.offset = locate(failure, items);
      next = items.empty() ? std::nullopt : without(failure, items);
    }
    if (std::ranges::count(problems, problem.cause, &Problem::cause) == 0)
      problems.push_back(std::move(problem));
    if (!next || next->source == failure.source) return;
    failure = std::move(*next);
  }
}

// The offset of the first of `items` that the failure needs. If the clues found none that matter,
// looks among all items, and leaves that one in `items`.
uint32_t Diagnoser::locate(const Failure& failure, std::vector<uint32_t>& items) {
  const css::Tree tree(failure.source);
  const auto stillFails = [&](std::span<const uint32_t> removed) {
    std::string rest = blankItems(tree, {removed.begin(), removed.end()}, Blocks::kKept);
    if (failure.isValid) rest = validPart(std::move(rest), referee_);
    return reduce::repeats(failure.result, failure.adapter, rest, runner_);
  };
  if (items.empty()) {
    for (uint32_t index = 0; index < tree.items().size(); ++index) items.push_back(index);
  }
  // Keep as short a start of the list as still fails: its last item is a culprit.
  size_t low = 0;
  for (size_t high = items.empty() ? 0 : items.size() - 1; low < high;) {
    const size_t middle = (low + high) / 2;
    if (stillFails(std::span(items).subspan(middle + 1))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  if (items.empty()) return 0;
  const uint32_t culprit = items[low];
  // Where the clues are common, their other places are most likely harmless, and may hold other
  // bugs.
  if (items.size() > kMaxProblemsInAFile || items.size() == tree.items().size()) items = {culprit};
  return tree.offset(culprit < tree.items().size() ? tree.items()[culprit].tokens.begin
                                                   : tree.size());
}

Signature Diagnoser::discover(const Failure& failure) {
  const Result& result = failure.result;
  const bool isHang = reduce::hangs(result);
  const auto isFair = [&](std::string_view text) {
    return !failure.isValid || referee_.isValid(text);
  };
  const Trial exact{isFair, [&](std::string_view text) {
                      return reduce::repeats(result, failure.adapter, text, runner_);
                    }};
  const Trial loose{
      isFair, [&](std::string_view text) {
        const Result now =
            runner_.run({failure.adapter, text, Patience::kShort, Operation::kParse, false});
        return now.status == result.status && errorOf(now, true) == errorOf(result, true);
      }};
  const auto shrink = [](std::string text, const Trial& trial) {
    return reduce::reduceWhile(std::move(text), [&](std::string_view each) {
      return trial.isFair(each) && trial.fails(each);
    });
  };

  // The case as this message knows it gives the clues, and as any like message does, the cause.
  const std::string ended = failure.source.ends_with('\n') || !exact.fails(failure.source + '\n')
                                ? failure.source
                                : failure.source + '\n';
  const std::string reduced = shrink(ended, exact);
  const bool groupsByMessage = namesItsSite(result) || (!failure.isValid && !isHang);
  const bool needsClues = !groupsByMessage || inquiry_ == Inquiry::kCheck;
  Pattern pattern = needsClues ? generalize(reduced, exact) : Pattern{std::string(trim(reduced))};
  Signature signature{failure.symptom(), pattern.clues};
  if (kindOf(result) == Kind::kRejectsValid &&
      errorOf(result, true) != stableMessage(result.message)) {
    pattern = generalize(shrink(reduced, loose), loose);
  }

  const bool provesReduced =
      !isHang || (inquiry_ != Inquiry::kCampaign &&
                  runner_.run({failure.adapter, reduced}).status == Status::kTimedOut);
  Cause cause{.kind = kindOf(result),
              .tool = result.tool,
              .pattern = pattern.text,
              .source = provesReduced ? reduced : failure.source};
  cause.message =
      isHang ? result.message : firstLine(runner_.run({failure.adapter, reduced}).message);
  constexpr std::array kVerbs = {" crashes on ", " hangs on ", " rejects "};
  cause.title = cat(cause.tool, kVerbs.at(static_cast<size_t>(cause.kind)), pattern.text);
  learn(std::move(cause), groupsByMessage ? stableMessage(result.message) : pattern.identity,
        signature, groupsByMessage || !signature.clues.anchor.empty());
  return signature;
}

std::string Diagnoser::groupLeniency(const std::string& source, const Results& results,
                                     size_t lenient, size_t strict) {
  const std::string error = errorOf(results[strict], false);
  Signature signature{cat(results[lenient].tool, " accepts, ", results[strict].tool, ": ", error)};
  if (const auto& known = known_[signature.symptom]; !known.empty()) return known.front().cause;
  Cause cause{.kind = Kind::kLeniency, .tool = results[lenient].tool};
  cause.source = reduce::reduceWhile(source, [&](std::string_view text) {
    return !referee_.isValid(text) && reduce::repeats(results[strict], strict, text, runner_) &&
           reduce::repeats(results[lenient], lenient, text, runner_);
  });
  cause.pattern = trim(cause.source);
  cause.message =
      cat(results[strict].tool, ": ", firstLine(runner_.run({strict, cause.source}).message));
  cause.title = cat(cause.tool, " accepts ", cause.pattern, ", unlike ", results[strict].tool);
  learn(std::move(cause), signature.symptom, signature, true);
  return signature.cause;
}

void Diagnoser::learn(Cause cause, std::string_view identity, Signature& signature,
                      bool isReusable) {
  signature.cause = cause.id =
      cat(cause.tool, '-', hexHashOf(cat(nameOf(cause.kind), ' ', identity)).substr(0, 10));
  cause.verdict = referee_.judge(cause.source);
  discoveries_.causes.push_back(std::move(cause));
  std::vector<Signature>& known = known_[signature.symptom];
  if (isReusable && inquiry_ != Inquiry::kCheck && std::ranges::count(known, signature) == 0) {
    known.push_back(signature);
    discoveries_.signatures.push_back(signature);
  }
}

}  // namespace fuzzer
