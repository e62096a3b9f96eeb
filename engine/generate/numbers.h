#pragma once

#include <string>

#include "engine/base/random.h"
#include "engine/grammar/catalog.h"

namespace fuzzer {

// One numeric token of this quantity whose value lies in [min, max].
std::string numericToken(const grammar::Quantity& quantity, double min, double max, Random& random);

}  // namespace fuzzer
