#include "engine/base/text.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/probes.h"
#include "engine/oracle/regression.h"
#include "engine/oracle/status.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer::commands {

Outcome replay(const Invocation& call) {
  std::vector<FoundFile> files;
  if (call.sources == nullptr) {
    const std::string& root = eitherOption(call.options, "file", "dir");
    files = findSources(root);
    if (files.empty()) call.output.note(cat("There are no .css files in ", root, '.'));
  }
  const Replaying replaying = prepareReplay(call, files);
  const LaneSetup& setup = replaying.setup;
  const bool hasBaseline = indexOfRole(setup.adapters, Role::kBaseline).has_value();
  replaying.lanes.replay(
      call.sources != nullptr ? call.sources->size() : files.size(),
      [&](size_t index) {
        return Probe{files.empty() ? (*call.sources)[index] : readSource(files[index].path), false,
                     replaying.examOf(index)};
      },
      [&](size_t index, const Observation& replayed) {
        const Results& results = replayed.results;
        Json row = objectFor(6);
        row["file"] = files.empty() ? kNoFile : files[index].name;
        row["results"] = toJson(results);
        row["interesting"] =
            !replayed.objections.empty() ||
            (hasBaseline ? isRegression(setup.adapters, results) : isInteresting(results));
        row["reason"] = reasonFor(results, replayed.objections);
        row["fingerprint"] = resultFingerprint(results);
        row["family"] = replayed.family.key.empty() ? Json() : Json(replayed.family.key);
        if (replaying.examOf(index)) row["objections"] = toJson(replayed.objections);
        call.output.row(row);
      });
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
