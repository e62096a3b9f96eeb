// New cases from old ones.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/random.h"

namespace fuzzer {

// `parent` with one change: a part of `donor` or a word is put in, a part goes or moves, or its
// spelling is twisted. Parts go where they are likely to be valid, which is not checked.
std::string mutate(std::string_view parent, std::string_view donor,
                   std::span<const std::string> words, Random& random);

// A stylesheet cut into small ones: each has a few declarations, inside the rules that held them.
std::vector<std::string> cutIntoPieces(std::string_view source);

}  // namespace fuzzer
