#pragma once

#include <vector>

#include "engine/commands/options.h"
#include "engine/lanes/adapter.h"

namespace fuzzer {

// The adapters that the options and the config file ask for; docs/adapters.md has the forms.
// Results keep this order: our four, then the others as they were given.
std::vector<AdapterSpec> chooseAdapters(const Options& options);

}  // namespace fuzzer
