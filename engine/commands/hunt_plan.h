// What the options of `hunt` and `fuzz-sanitizer` come to.
#pragma once

#include "engine/commands/secrecy.h"
#include "engine/hunt/hunt.h"

namespace fuzzer::commands {

// "90s", "10m", "1.5h" or a number of seconds, in milliseconds. Throws an Error otherwise.
double durationOf(std::string_view text);

// Null without --private.
std::unique_ptr<Secrecy> secrecyOf(const Invocation& call);

// The options, as a summary's `run` records them. A resumed hunt's earlier `run` fills in those
// that decide what is searched for, unless they are given again.
Json describeSearch(const Options& options, const Secrecy* secrecy, const Json& earlier = nullptr);
uint64_t seedIn(const Json& run);
Shard shardIn(const Json& run);

// All but what only the lanes can tell. Reads the user's stylesheets and dictionary.
hunt::HuntPlan planHunt(const Invocation& call, const Json& run,
                        const std::vector<AdapterSpec>& adapters);

}  // namespace fuzzer::commands
