#pragma once

#include <string>

#include "engine/base/random.h"

namespace fuzzer {

// Breaks a stylesheet in one or two places: a token is dropped, doubled, swapped, replaced, cut
// short or put in, or the text ends early. Valid UTF-8 stays so. The result may be blank, and may
// happen to be valid CSS.
std::string damage(std::string source, Random& random);

}  // namespace fuzzer
