// What a hunt has learned about traits, on one front.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>

#include "engine/hunt/traits.h"

namespace fuzzer::hunt {

// What came of running a case.
enum class Lesson : uint8_t {
  kNothing,
  kKnownCause,
  kFatal,  // A known crash or hang, which costs as much as hundreds of cases.
};

// A table of small counters without keys, so that a copy is cheap. Two traits may share a slot.
class Experience {
 public:
  // How much a case with these traits would teach: 1 for each that is new, and less for the rest.
  double noveltyOf(const Traits& traits) const {
    double novelty = 0;
    for (const uint32_t trait : traits) {
      const double seen = 1 + count(trait, kSeen);
      novelty += 1 / (seen * seen);
    }
    return novelty;
  }

  bool hasNew(const Traits& traits) const {
    return std::ranges::any_of(traits, [&](uint32_t trait) { return count(trait, kSeen) == 0; });
  }

  // Whether one of the traits has mostly led to causes that are known.
  bool expectsKnownCause(const Traits& traits) const {
    return std::ranges::any_of(traits, [&](uint32_t trait) {
      const int seen = count(trait, kSeen);
      const int fatal = count(trait, kFatal);
      const int known = count(trait, kKnown);
      return (fatal >= 2 && fatal * 12 > seen) || (known >= 5 && known * 10 > seen * 7);
    });
  }

  void learn(const Traits& traits, Lesson lesson) {
    for (const uint32_t trait : traits) {
      if (count(trait, kSeen) == UINT8_MAX) {
        for (const Counter counter : {kSeen, kKnown, kFatal})
          at(trait, counter) = static_cast<char>(count(trait, counter) / 2);
      }
      ++at(trait, kSeen);
      if (lesson != Lesson::kNothing) ++at(trait, lesson == Lesson::kFatal ? kFatal : kKnown);
    }
  }

  auto fields() { return std::tie(counters_); }

 private:
  enum Counter : uint8_t { kSeen, kKnown, kFatal, kCounters };
  static constexpr size_t kSlots = 1 << 18;

  static size_t indexOf(uint32_t trait, Counter counter) {
    return trait % kSlots * kCounters + counter;
  }
  int count(uint32_t trait, Counter counter) const {
    return static_cast<uint8_t>(counters_[indexOf(trait, counter)]);
  }
  char& at(uint32_t trait, Counter counter) { return counters_[indexOf(trait, counter)]; }

  std::string counters_ = std::string(kSlots * kCounters, '\0');
};

}  // namespace fuzzer::hunt
