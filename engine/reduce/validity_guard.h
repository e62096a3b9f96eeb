#pragma once

#include <cstdint>
#include <string_view>

#include "engine/referee/referee.h"

namespace fuzzer::reduce {

// Keeps a reduction from making its case less valid, so that the small case can still be filed.
// Nearly any condition is valid as <general-enclosed>; a case that does not need that must not
// come to, or every bug in a condition would end as `(0)`.
class ValidityGuard {
 public:
  ValidityGuard(const Referee& referee, std::string_view source) : referee_(referee) {
    raise(source);
  }

  bool admits(std::string_view text) const { return meets(text, level_); }

  // A case that gets more valid on the way stays so.
  void raise(std::string_view text) {
    for (const Level level : {kNotInvalid, kValidUnprefixed, kValid, kPlainlyValid}) {
      if (level > level_ && meets(text, level)) level_ = level;
    }
  }

  bool needsCatchAll() const { return level_ == kValid; }

 private:
  enum Level : uint8_t { kAny, kNotInvalid, kValidUnprefixed, kValid, kPlainlyValid };

  bool meets(std::string_view text, Level level) const {
    if (level == kPlainlyValid) return referee_.isPlainlyValid(text);
    if (level == kValid) return referee_.isValid(text);
    if (level == kValidUnprefixed)
      return referee_.isValidUnprefixed(text) && !referee_.isInvalid(text);
    return level == kAny || !referee_.isInvalid(text);
  }

  const Referee& referee_;
  Level level_ = kAny;
};

}  // namespace fuzzer::reduce
