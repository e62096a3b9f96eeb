#include "engine/base/error.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"

namespace fuzzer::commands {

Outcome reduce(const Invocation& call) {
  const std::string file = call.sources != nullptr ? kNoFile : call.options.text("file");
  const std::string source = call.sources != nullptr ? call.sources->front() : readSource(file);
  const Lanes lanes = openLanes(call);
  const Observation original = lanes.run(ReplayJob{{{source}}}).front();
  const Results& results = original.results;
  Json row = {{"file", file}, {"interesting", isInteresting(results)}};
  if (isInteresting(results)) {
    const auto minimized = lanes.run(MinimizeJob{original, reductionLimits(call.options)});
    if (!minimized) {
      throw Error("the parsers do not answer the same when ", file,
                  " is replayed, so it cannot be reduced");
    }
    if (call.options.has("out")) {
      replaceFile(call.options.text("out"), minimized->source);
      row["out"] = call.options.text("out");
    }
    row["source"] = minimized->source;
    row["attempts"] = minimized->attempts;
    row["results"] = toJson(minimized->results);
  } else {
    row["results"] = toJson(results);
  }
  call.output.row(row);
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
