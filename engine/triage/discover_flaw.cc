#include "engine/base/text.h"
#include "engine/reduce/objection.h"
#include "engine/sanitize/judge.h"
#include "engine/triage/discovery.h"

namespace fuzzer {

Discovery discoverSanitizerFlaw(const Failure& failure, const Examiner& examiner) {
  // Each candidate that hangs would cost a process, and a sanitizer's is slow to start.
  auto [source, objection, attempts] =
      hangs(failure.objection.result)
          ? reduce::Reduced{failure.source, failure.objection}
          : reduce::reduceObjection(failure.objection, failure.source, examiner);
  Discovery discovery{.identity = objection.symptom, .isKnownBySymptom = true};
  Cause& cause = discovery.cause = {.kind = objection.kind(),
                                    .tool = objection.result.tool,
                                    .source = source,
                                    .message = objection.message()};
  cause.verdict.validity = Validity::kUnknown;
  // Titles are printed, and an error's message may quote the markup.
  const char* verb = cause.kind == Kind::kHang ? "hangs" : "crashes";
  cause.title = cat(cause.tool, ' ', objection.charge == Charge::kFails ? verb : objection.symptom);
  if (objection.charge != Charge::kFails) {
    sanitize::Label label =
        sanitize::Judge(examiner.runner(), examiner.oracles()).label(objection, source);
    using enum Confirmation;
    cause.confirmation =
        std::array{kNone, kSpec, kBrowser, kDoubted}.at(static_cast<size_t>(label.verdict));
    cause.inBrowser = std::move(label.inBrowser);
  }
  cause.objection = std::move(objection);
  return discovery;
}

}  // namespace fuzzer
