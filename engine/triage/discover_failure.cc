#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.h"
#include "engine/reduce/objection.h"
#include "engine/reduce/validity_guard.h"
#include "engine/triage/discovery.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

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

class Inquest {
 public:
  Inquest(const Failure& failure, const Examiner& examiner)
      : examiner_(examiner),
        objection_(reduce::simplifyExam(failure.objection, failure.source, examiner)),
        guard_(examiner.referee(), failure.source),
        names_(longNamesOf(failure.source)) {}

  const Objection& objection() const { return objection_; }

  Objection answerTo(std::string_view text) const {
    return failureOf(objection_.exam, examiner_.call({objection_.exam, text}, Patience::kShort));
  }

  // Failing means doing so with this very message.
  Trial exactTrial() const { return {fairness(), alike(objection_), alike(objection_)}; }

  std::string shrink(std::string text, const Trial& trial) {
    reduce::addFinalNewline(text, trial.fails);
    return reduce::reduceWhile(std::move(text), [&](std::string_view each) {
      // Names that the reducer makes by joining two tokens would pass for features of their own.
      const bool passes = std::ranges::includes(names_, longNamesOf(each)) && guard_.admits(each) &&
                          trial.fails(each);
      if (passes) guard_.raise(each);
      return passes;
    });
  }

  // The pattern by which any refusal counts: one missing feature gives many messages, depending on
  // what follows it. That may reduce the text further.
  Pattern patternOfRefusal(std::string& reduced) {
    // The parser lacks <general-enclosed>, whatever is in it; unless the same tokens fail outside a
    // condition too.
    if (guard_.needsCatchAll() && !alike(objection_)(cat("a{--a:(", preludeOf(reduced), ")}\n")))
      return {"@<rule> <general-enclosed>{}", {"<general-enclosed>"}};
    Trial loose{fairness(), [&](std::string_view text) {
                  return answerTo(text).result.status == objection_.result.status;
                }};
    reduced = shrink(reduced, loose);
    loose.failsAlike = alike(answerTo(reduced));
    return generalize(reduced, loose);
  }

 private:
  std::function<bool(std::string_view)> fairness() const {
    return [this](std::string_view text) { return guard_.admits(text); };
  }
  std::function<bool(std::string_view)> alike(const Objection& wanted) const {
    return [this, wanted](std::string_view text) {
      return examiner_.repeat(wanted, {wanted.exam, text}).has_value();
    };
  }

  const Examiner& examiner_;
  Objection objection_;
  reduce::ValidityGuard guard_;
  std::set<std::string> names_;
};

}  // namespace

bool namesItsSite(const Result& result) {
  return result.status == Status::kCrashed &&
         (contains(result.message, "panicked at") || result.message.starts_with("SIG"));
}

Discovery discoverFailure(const Failure& failure, const Examiner& examiner, Inquiry inquiry) {
  Inquest inquest(failure, examiner);
  const Result& result = failure.objection.result;
  const Kind kind = failure.objection.kind();
  const bool groupsByMessage = namesItsSite(result) || (!failure.isValid && kind != Kind::kHang);
  std::string reduced = inquest.shrink(failure.source, inquest.exactTrial());
  Pattern pattern = groupsByMessage && inquiry != Inquiry::kCheck
                        ? Pattern{std::string(trim(reduced))}
                        : generalize(reduced, inquest.exactTrial());
  Discovery discovery{.clues = pattern.clues, .isKnownBySymptom = groupsByMessage};
  if (kind == Kind::kRejectsValid) pattern = inquest.patternOfRefusal(reduced);

  Cause& cause = discovery.cause = {.kind = kind, .tool = result.tool, .pattern = pattern.text};
  cause.source = reduced;
  cause.objection =
      kind == Kind::kHang ? failureOf(inquest.objection().exam, result) : inquest.answerTo(reduced);
  cause.message = cause.objection.message();
  if (!groupsByMessage) cause.atoms = pattern.atoms;
  static const std::map<Kind, const char*> kVerbs = {{Kind::kCrash, " crashes on "},
                                                     {Kind::kHang, " hangs on "},
                                                     {Kind::kRejectsValid, " rejects "}};
  cause.title = cat(cause.tool, kVerbs.at(kind), pattern.text);
  discovery.identity = groupsByMessage ? stableMessage(result.message) : join(pattern.atoms, " ");
  return discovery;
}

}  // namespace fuzzer
