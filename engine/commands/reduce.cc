#include "engine/base/error.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/probes.h"
#include "engine/oracle/status.h"

namespace fuzzer::commands {
namespace {

void writeReduced(const Invocation& call, Json& row) {
  try {
    replaceFile(call.options.text("out"), textAt(row, "source"));
  } catch (const Error&) {
    // It may have taken long to find.
    call.output.row(row);
    throw;
  }
  row["out"] = call.options.text("out");
}

}  // namespace

Outcome reduce(const Invocation& call) {
  const std::string file = call.sources != nullptr ? kNoFile : call.options.text("file");
  const std::string source = call.sources != nullptr ? call.sources->front() : readSource(file);
  const Replaying replaying =
      prepareReplay(call, call.sources != nullptr ? std::vector<FoundFile>() : findSources(file));
  const Lanes& lanes = replaying.lanes;
  const Observation original = lanes.run(ReplayJob{{{source, false, replaying.examOf(0)}}}).front();
  const Results& results = original.results;
  const bool isFinding = isInteresting(results) || !original.objections.empty();
  Json row = {{"file", file}, {"interesting", isFinding}};
  if (isFinding) {
    const auto minimized = lanes.run(MinimizeJob{original, reductionLimits(call.options)});
    if (!minimized) {
      throw Error("the parsers do not answer the same when ", file,
                  " is replayed, so it cannot be reduced");
    }
    row["source"] = minimized->source;
    row["attempts"] = minimized->attempts;
    row["results"] = toJson(minimized->results);
    if (!minimized->objections.empty()) row["objections"] = toJson(minimized->objections);
    if (call.options.has("out")) writeReduced(call, row);
  } else {
    row["results"] = toJson(results);
  }
  call.output.row(row);
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
