#include "engine/base/text.h"
#include "engine/reduce/objection.h"
#include "engine/triage/discovery.h"
#include "engine/triage/rewrite.h"
#include "engine/triage/vocabulary.h"

namespace fuzzer {
namespace {

// These checks compare tokens, so their symptom already says what the tool did wrong. The others
// see only the effect.
bool namesItsBug(const Objection& objection) {
  return objection.charge == Charge::kMisparses || objection.charge == Charge::kChangesTree ||
         (objection.exam.operation == Operation::kFormat &&
          objection.charge != Charge::kWritesInvalid);
}

// What stands before each place in a value where two tokens touch, as `0%` and `red` do in `0%red`,
// if a space there makes the mistake go away.
std::optional<std::string> joinedToken(std::string_view source, const Objection& objection,
                                       const Examiner& examiner) {
  using enum css::TokenKind;
  const css::Tree tree(source);
  const auto isWord = [&](uint32_t at) { return tree[at].isNumeric() || tree[at].kind <= kUrl; };
  for (const css::Item& item : tree.items()) {
    for (uint32_t at = item.head.begin + 1;
         at < item.head.end && item.kind == css::ItemKind::kDeclaration; ++at) {
      const bool followsCall = tree[at - 1].kind == kCloseParen;
      const bool followsWord = isWord(at - 1) && tree[at - 1].kind != kFunction;
      if (!isWord(at) || (!followsCall && !followsWord)) continue;
      const std::string spaced = cat(tree.text({0, at}), ' ', tree.text({at, tree.size()}));
      if (!examiner.repeat(objection, {objection.exam, spaced}))
        return followsCall ? "a function" : "a word";
    }
  }
  return std::nullopt;
}

}  // namespace

Discovery discoverWrongOutput(const Failure& failure, const Examiner& examiner) {
  auto [source, objection, attempts] =
      reduce::reduceObjection(failure.objection, failure.source, examiner);
  Discovery discovery{.isKnownBySymptom = namesItsBug(objection)};
  Cause& cause = discovery.cause = {.kind = objection.kind(), .tool = objection.result.tool};
  cause.pattern = abridged(trim(source), 200);
  if (discovery.isKnownBySymptom) {
    discovery.identity = cat(nameOf(objection.charge), ' ', objection.symptom);
    cause.title = cat(cause.tool, ' ', objection.symptom);
  } else {
    Rewrite rewrite = describeRewrite(source, objection);
    discovery.identity = std::move(rewrite.identity);
    discovery.clues = std::move(rewrite.clues);
    cause.title = cat(cause.tool, ' ', rewrite.phrase);
    if (const auto joined = joinedToken(source, objection, examiner)) {
      discovery.identity = cat("joins ", *joined);
      discovery.clues = {};  // Atoms do not see spaces.
    }
  }
  // An odd spelling that reduction could not take out is the bug, whatever comes of it.
  if (const auto [oddity, place, atom] = Vocabulary(source).oddity; !oddity.empty()) {
    const bool isPrinter = objection.exam.operation == Operation::kFormat;
    discovery.identity = cat(nameOf(objection.exam.operation), ' ',
                             isPrinter || place.empty() ? oddity : atom, ' ', place);
    discovery.clues = {{atom}};
  }
  cause.message = objection.message();
  cause.source = std::move(source);
  cause.objection = std::move(objection);
  return discovery;
}

}  // namespace fuzzer
