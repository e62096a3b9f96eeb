// What `hunt`'s options come to.
#pragma once

#include "engine/commands/command.h"
#include "engine/hunt/hunt.h"

namespace fuzzer::commands {

// "90s", "10m", "1.5h" or a number of seconds, in milliseconds. Throws an Error otherwise.
double durationOf(std::string_view text);

// The options of a hunt, as its `run` records them. A resumed hunt's earlier `run` fills in those
// that decide what is searched for, unless they are given again.
Json describeHunt(const Options& options, const Json& earlier);

// All but what only the lanes can tell. Reads the user's stylesheets and dictionary.
hunt::HuntPlan planHunt(const Invocation& call, const Json& run, const std::vector<AdapterSpec>& adapters);

}  // namespace fuzzer::commands
