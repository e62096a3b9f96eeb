#include "engine/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fuzzer {

uint64_t hashOf(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string hexHashOf(std::string_view bytes) {
  uint64_t hash = hashOf(bytes);
  std::string digits(16, '0');
  for (size_t at = digits.size(); at-- > 0; hash >>= 4) digits[at] = "0123456789abcdef"[hash & 15];
  return digits;
}

}  // namespace fuzzer
