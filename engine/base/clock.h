#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace fuzzer {

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// The present in ISO 8601 UTC, with milliseconds.
std::string isoNow();
// How long ago an ISO 8601 time with a zone was. Nothing if the text is no such time.
std::optional<double> hoursSince(const std::string& isoTime);

}  // namespace fuzzer
