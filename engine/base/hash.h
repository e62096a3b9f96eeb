#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fuzzer {

// XXH3, 64 bits.
uint64_t hashOf(std::string_view bytes);
// The same as 16 lowercase hex digits.
std::string hexHashOf(std::string_view bytes);

}  // namespace fuzzer
