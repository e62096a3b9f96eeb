#pragma once

#include <memory>

#include "engine/lanes/adapter.h"

namespace fuzzer {

// oxc-css-parser, as linked from the Rust library.
std::unique_ptr<Adapter> makeOxcAdapter();

}  // namespace fuzzer
