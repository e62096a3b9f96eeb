#include "engine/base/text.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer::commands {

Outcome replay(const Invocation& call) {
  const std::string& root = eitherOption(call.options, "file", "dir");
  const std::vector<FoundFile> files = findSources(root);
  if (files.empty()) call.output.note(cat("There are no .css files in ", root, '.'));
  openLanes(call).replay(
      files.size(), [&](size_t index) { return Probe{readSource(files[index].path)}; },
      [&](size_t index, const Observation& replayed) {
        const Results& results = replayed.results;
        call.output.row(
            {{"file", files[index].name},
             {"results", toJson(results)},
             {"interesting", isInteresting(results)},
             {"reason", reasonFor(results)},
             {"fingerprint", resultFingerprint(results)},
             {"family", replayed.family.key.empty() ? Json() : Json(replayed.family.key)}});
      });
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
