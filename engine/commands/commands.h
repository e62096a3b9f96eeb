// The function of each command. commands.cc has the table, with their options.
#pragma once

#include "engine/commands/command.h"

namespace fuzzer::commands {

Outcome generate(const Invocation& call);
Outcome fuzz(const Invocation& call);
Outcome replay(const Invocation& call);
Outcome reduce(const Invocation& call);
Outcome benchAdapters(const Invocation& call);

}  // namespace fuzzer::commands
