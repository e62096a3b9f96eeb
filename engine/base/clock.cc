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

std::optional<double> hoursSince(const std::string& isoTime) {
  std::tm time{};
  const char* rest = strptime(isoTime.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  if (rest == nullptr) return std::nullopt;
  while (*rest == '.' || isDigit(*rest)) ++rest;
  rest = strptime(rest, "%z", &time);
  if (rest == nullptr || *rest != '\0') return std::nullopt;
  const auto offset = time.tm_gmtoff;
  return std::difftime(std::time(nullptr), timegm(&time) - offset) / 3600;
}

}  // namespace fuzzer
