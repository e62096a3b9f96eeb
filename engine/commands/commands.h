// The function of each command. commands.cc has the table, with their options.
#pragma once

#include "engine/commands/command.h"

namespace fuzzer {

// Options that are also taken outside a command: by a reduction under a JS predicate, and by the
// config file.
OptionSpecs reductionOptions();
OptionSpecs configOptions();

}  // namespace fuzzer

namespace fuzzer::commands {

Outcome generate(const Invocation& call);
Outcome compare(const Invocation& call);
Outcome check(const Invocation& call);
Outcome hunt(const Invocation& call);
Outcome fuzzSanitizer(const Invocation& call);
Outcome fuzz(const Invocation& call);
Outcome merge(const Invocation& call);
Outcome replay(const Invocation& call);
Outcome reduce(const Invocation& call);
Outcome report(const Invocation& call);
Outcome benchAdapters(const Invocation& call);
Outcome fetchSpecs(const Invocation& call);
Outcome promote(const Invocation& call);
Outcome verifyCases(const Invocation& call);
Outcome verifyFindingsKnown(const Invocation& call);
Outcome verifyGeneratorCoverage(const Invocation& call);
Outcome verifyLightningRoundTrip(const Invocation& call);
Outcome verifyPrettierRoundTrip(const Invocation& call);
Outcome verifyReportReady(const Invocation& call);
Outcome verifySpecCorpus(const Invocation& call);

}  // namespace fuzzer::commands
