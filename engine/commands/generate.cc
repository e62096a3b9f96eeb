#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/oracles.h"
#include "engine/commands/spec_corpus.h"
#include "engine/generate/output_generator.h"

namespace fuzzer::commands {

Outcome generate(const Invocation& call) {
  const auto generator = makeGenerator(call.host.packageRoot, loadCorpus(call).examples,
                                       chosenOracles(call.options).judgeOutput());
  const RunSeed seed = seedOf(call.options);
  const uint64_t count = call.options.number("count");
  for (uint64_t index = 0; index < count; ++index) {
    if (call.stop) throw Interrupted();
    call.output.row(toJson(generator->generate(caseSeed(seed.value, index)), seed));
  }
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
