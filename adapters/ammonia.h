#pragma once

#include <memory>

#include "engine/lanes/adapter.h"

namespace fuzzer {

// The HTML sanitizer, as linked from the Rust library.
std::unique_ptr<Adapter> makeAmmoniaAdapter();

}  // namespace fuzzer
