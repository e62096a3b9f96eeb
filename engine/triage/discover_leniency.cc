#include <algorithm>

#include "engine/base/text.h"
#include "engine/reduce/minimize.h"
#include "engine/triage/discovery.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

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

}  // namespace

std::string Leniency::symptom() const {
  return cat(results[lenient].tool, " accepts, ", results[strict].tool, ": ",
             errorOf(results[strict]));
}

Cause discoverLeniency(const Leniency& leniency, const Examiner& examiner) {
  const Result& accepted = leniency.results[leniency.lenient];
  const Result& refused = leniency.results[leniency.strict];
  const Referee& referee = examiner.referee();
  Runner& runner = examiner.runner();
  Cause cause{.kind = Kind::kLeniency, .tool = accepted.tool};
  cause.source = reduce::reduceWhile(leniency.source, [&](std::string_view text) {
    return !referee.isValid(text) && reduce::repeats(refused, leniency.strict, text, runner) &&
           reduce::repeats(accepted, leniency.lenient, text, runner);
  });
  cause.pattern = trim(cause.source);
  cause.message =
      cat(refused.tool, ": ", firstLine(runner.run({leniency.strict, cause.source}).message));
  cause.title = cat(cause.tool, " accepts ", cause.pattern, ", unlike ", refused.tool);
  cause.verdict = referee.judge(cause.source);
  if (cause.verdict.validity == Validity::kInvalid) cause.confirmation = Confirmation::kSpec;
  return cause;
}

}  // namespace fuzzer
