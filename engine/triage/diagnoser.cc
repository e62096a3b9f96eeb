#include "engine/triage/diagnoser.h"

#include <algorithm>
#include <set>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/oracle/status.h"
#include "engine/reduce/minimize.h"
#include "engine/reduce/validity_guard.h"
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

// The message without what it says of the text, for grouping errors that nobody has to fix.
std::string errorOf(const Result& result) {
  const std::string message = stableMessage(result.message);
  size_t end = message.find_first_of("\"@");
  for (const std::string_view lead : {"Unexpected token", "but found", ", got "}) {
    if (const size_t at = message.find(lead); at != std::string::npos)
      end = std::min(end, at + lead.size());
  }
  return message.substr(0, end);
}

// Where a process died, which names its bug better than any pattern.
bool namesItsSite(const Result& result) {
  return result.status == Status::kCrashed &&
         (contains(result.message, "panicked at") || result.message.starts_with("SIG"));
}

// Identifiers, function names and units, but for ones as short as the reducer's own.
std::set<std::string> longNamesOf(std::string_view source) {
  std::set<std::string> names;
  for (const css::Token& token : css::tokenize(source)) {
    using enum css::TokenKind;
    if (token.kind != kIdent && token.kind != kFunction && token.kind != kDimension) continue;
    if (std::string name = lowercase(css::decodeValue(source, token)); name.size() > 3)
      names.insert(std::move(name));
  }
  return names;
}

// That of the innermost rule.
std::string preludeOf(std::string_view source) {
  const css::Tree tree(source);
  return tree.items().empty() ? "" : std::string(tree.text(tree.items().back().head));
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
  reduce::ValidityGuard guard(referee_, failure.source);
  const auto isFair = [&](std::string_view text) { return guard.admits(text); };
  const auto answerTo = [&](std::string_view text) {
    return runner_.run({failure.adapter, text, Patience::kShort, Operation::kParse, false});
  };
  const auto alike = [&](const Result& wanted) {
    return [&, wanted](std::string_view text) {
      return reduce::repeats(wanted, failure.adapter, text, runner_);
    };
  };
  const Trial exact{isFair, alike(result), alike(result)};
  // Names that the reducer makes by joining two tokens would pass for features of their own.
  const std::set<std::string> names = longNamesOf(failure.source);
  const auto shrink = [&](std::string text, const Trial& trial) {
    return reduce::reduceWhile(std::move(text), [&](std::string_view each) {
      const bool passes = std::ranges::includes(names, longNamesOf(each)) && guard.admits(each) &&
                          trial.fails(each);
      if (passes) guard.raise(each);
      return passes;
    });
  };

  // The case as this message knows it gives the clues, and as any refusal does, the cause: one
  // missing feature gives many messages, depending on what follows it.
  const std::string ended = failure.source.ends_with('\n') || !exact.fails(failure.source + '\n')
                                ? failure.source
                                : failure.source + '\n';
  std::string reduced = shrink(ended, exact);
  // Unless the same tokens fail outside a condition too, which is then beside the point.
  const bool needsCatchAll =
      guard.needsCatchAll() && !exact.fails(cat("a{--a:(", preludeOf(reduced), ")}\n"));
  const bool groupsByMessage = namesItsSite(result) || (!failure.isValid && !isHang);
  const bool needsClues = !groupsByMessage || inquiry_ == Inquiry::kCheck;
  Pattern pattern = needsClues ? generalize(reduced, exact) : Pattern{std::string(trim(reduced))};
  Signature signature{failure.symptom(), pattern.clues};
  if (kindOf(result) == Kind::kRejectsValid && needsCatchAll) {
    // The parser lacks that one feature, whatever is in it.
    pattern = {"@<rule> <general-enclosed>{}", {"<general-enclosed>"}};
  } else if (kindOf(result) == Kind::kRejectsValid) {
    Trial loose{isFair,
                [&](std::string_view text) { return answerTo(text).status == result.status; }};
    reduced = shrink(reduced, loose);
    loose.failsAlike = alike(answerTo(reduced));
    pattern = generalize(reduced, loose);
  }

  const bool provesReduced =
      !isHang || (inquiry_ != Inquiry::kCampaign &&
                  runner_.run({failure.adapter, reduced}).status == Status::kTimedOut);
  Cause cause{.kind = kindOf(result),
              .tool = result.tool,
              .pattern = pattern.text,
              .source = provesReduced ? reduced : failure.source};
  cause.message = isHang ? result.message : firstLine(answerTo(reduced).message);
  if (!groupsByMessage) cause.atoms = pattern.atoms;
  constexpr std::array kVerbs = {" crashes on ", " hangs on ", " rejects "};
  cause.title = cat(cause.tool, kVerbs.at(static_cast<size_t>(cause.kind)), pattern.text);
  learn(std::move(cause),
        groupsByMessage ? stableMessage(result.message) : join(pattern.atoms, " "), signature,
        groupsByMessage || !signature.clues.anchor.empty());
  return signature;
}

std::string Diagnoser::groupLeniency(const std::string& source, const Results& results,
                                     size_t lenient, size_t strict) {
  const std::string error = errorOf(results[strict]);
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
