#pragma once

#include <span>

#include "engine/reduce/pass.h"

namespace fuzzer::sanitize {

// Reduction passes for HTML. Of the tree that they are given, they use only the source.
std::span<const reduce::Pass> markupPasses();

}  // namespace fuzzer::sanitize
