#include "engine/commands/probes.h"

#include "engine/archive/stored_finding.h"
#include "engine/commands/common.h"

namespace fuzzer::commands {

Replaying prepareReplay(const Invocation& call, const std::vector<FoundFile>& files) {
  LaneSetup setup = laneSetup(call);
  std::vector<std::optional<Exam>> exams(files.size());
  Oracles oracles;
  for (size_t index = 0; index < files.size(); ++index) {
    const auto stored = archive::examBeside(files[index].path);
    if (!stored) continue;
    const auto adapter = std::ranges::find(setup.adapters, stored->tool, &AdapterSpec::name);
    if (adapter == setup.adapters.end()) {
      call.output.note(cat(files[index].name, " is about the output of ", stored->tool,
                           ", which is not among the adapters."));
      continue;
    }
    exams[index] = {static_cast<size_t>(adapter - setup.adapters.begin()), stored->operation,
                    stored->options};
    oracles.roundtrip = oracles.meaning = true;
  }
  if (!oracles.meaning) return {setup, openLanes(call, setup)};
  Court court = openCourt(call, std::move(setup), oracles);
  return {std::move(court.setup), std::move(court.lanes), std::move(exams)};
}

}  // namespace fuzzer::commands
