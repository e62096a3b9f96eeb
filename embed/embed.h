#pragma once

#include <node_api.h>

#include <string>
#include <vector>

namespace fuzzer {

// Boots libnode and runs a CommonJS file, as `node` would for these arguments: a program name,
// Node's options, the file and its own arguments. The file finds our native module as
// `process.cssFuzzerEngine`. Returns the exit code. Once per process.
int runEmbeddedNode(const std::vector<std::string>& arguments, napi_addon_register_func binding);

}  // namespace fuzzer
