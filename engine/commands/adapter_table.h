#pragma once

#include <string_view>
#include <vector>

#include "engine/commands/options.h"
#include "engine/lanes/adapter.h"

namespace fuzzer {

// The adapters that the options ask for. Results keep this order.
std::vector<AdapterSpec> chooseAdapters(const Options& options);

}  // namespace fuzzer
