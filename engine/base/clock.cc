#include "engine/base/clock.h"

#include <array>
#include <ctime>

#include "engine/base/text.h"

namespace fuzzer {

std::string isoNow() {
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  std::tm utc{};
  gmtime_r(&now.tv_sec, &utc);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T", &utc);
  return cat(text.data(), '.', cat(1000 + now.tv_nsec / 1'000'000).substr(1), 'Z');
}

}  // namespace fuzzer
