#include "engine/reduce/objection.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/css/blank.h"
#include "engine/generate/tool_options.h"
#include "engine/reduce/validity_guard.h"
#include "engine/sanitize/markup_passes.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::reduce {
namespace {

// Only the items at these places, the rules around them, and the declarations beside or in them.
std::string excerptOf(std::string_view source, const std::vector<uint32_t>& offsets) {
  const css::Tree tree(source);
  const std::vector<css::Item>& items = tree.items();
  std::vector<bool> isNeeded(items.size());
  for (const uint32_t offset : offsets) {
    for (uint32_t at = css::itemAt(tree, offset); at < items.size(); at = items[at].parent)
      isNeeded[at] = true;
  }
  std::string excerpt;
  uint32_t copied = 0;
  for (uint32_t index = 0; index < items.size();) {
    const css::Item& item = items[index];
    if (isNeeded[index] || item.kind == css::ItemKind::kDeclaration) {
      ++index;
      continue;
    }
    excerpt += trim(tree.text({copied, item.tokens.begin}));
    copied = item.tokens.end;
    index = item.next;
  }
  return cat(excerpt, trim(tree.text({copied, tree.size()})), '\n');
}

Objection dropOptions(Objection objection, std::string_view source, const Examiner& examiner,
                      Safeguards safeguards) {
  for (bool gained = !examiner.oracles().isPolicyFixed; std::exchange(gained, false);) {
    const Exam& own = objection.exam;
    for (std::string& options : own.operation == Operation::kSanitize
                                    ? sanitize::simplerPolicies(own.options)
                                    : simplerOptions(own.options, safeguards)) {
      Exam exam = objection.exam;
      exam.options = std::move(options);
      auto again = examiner.repeat(objection, {exam, source});
      if (!again) continue;
      objection = std::move(*again);
      gained = true;
      break;
    }
  }
  return objection;
}

}  // namespace

Objection simplifyExam(Objection objection, std::string_view source, const Examiner& examiner) {
  const Exam parsing{objection.exam.adapter};
  if (objection.charge == Charge::kFails && objection.exam != parsing &&
      objection.exam.operation != Operation::kSanitize) {
    if (auto again = examiner.repeat(objection, {parsing, source})) return std::move(*again);
  }
  return dropOptions(std::move(objection), source, examiner, Safeguards::kKept);
}

Reduced reduceObjection(Objection objection, std::string source, const Examiner& examiner,
                        Limits limits) {
  const bool isMarkup = objection.exam.operation == Operation::kSanitize;
  std::optional<ValidityGuard> guard;
  if (!isMarkup) guard.emplace(examiner.referee(), source);
  const auto holdsOn = [&](std::string_view text) {
    auto again = !guard || guard->admits(text) ? examiner.repeat(objection, {objection.exam, text})
                                               : std::nullopt;
    if (!again) return false;
    if (guard) guard->raise(text);
    objection = std::move(*again);
    return true;
  };
  // The evidence spares a large file most of its candidates, each of which would be slow.
  if (const auto& offsets = objection.evidence.offsets; !offsets.empty()) {
    if (std::string excerpt = excerptOf(source, offsets);
        isSimpler(excerpt, source) && holdsOn(excerpt))
      source = std::move(excerpt);
  }
  if (!isMarkup) addFinalNewline(source, holdsOn);
  uint64_t attempts = 0;
  // Fewer options may let more text go, and the other way round.
  for (bool isFirst = true;; isFirst = false) {
    const Exam before = objection.exam;
    // A policy has many parts, and each is cheaper to try on small markup.
    if (!isFirst || !isMarkup) objection = simplifyExam(std::move(objection), source, examiner);
    if (!isFirst && (objection.exam == before || limits.maxAttempts != 0)) break;
    Reducer reducer(source, limits, isMarkup ? sanitize::markupPasses() : allPasses());
    while (const auto candidate = reducer.next()) {
      if (holdsOn(*candidate)) reducer.accept();
    }
    attempts += reducer.attempts();
    source = reducer.best();
  }
  objection = dropOptions(std::move(objection), source, examiner, Safeguards::kDropped);
  return {std::move(source), std::move(objection), attempts};
}

}  // namespace fuzzer::reduce
