#pragma once

#include <filesystem>
#include <vector>

#include "engine/commands/options.h"
#include "engine/lanes/adapter.h"

namespace fuzzer {

// The adapters that the options and the config file ask for; docs/adapters.md has the forms.
// Results keep this order: our four, then the others as they were given.
std::vector<AdapterSpec> chooseAdapters(const Options& options);

// Those that the options add or name; or else each of ours that is installed. parse5 comes last.
std::vector<AdapterSpec> chooseSanitizers(const Options& options,
                                          const std::filesystem::path& packageRoot);

}  // namespace fuzzer
