#pragma once

#include <chrono>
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

}  // namespace fuzzer
