// Says whether a stylesheet is valid by the specs. docs/referee.md lists what that covers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/css/tree.h"

namespace fuzzer {

namespace referee {
class Rulebook;
}

// Unknown is for vendor extensions, for an item that a forgiving selector list drops, and for what
// is nested too deeply or costs too much to match.
enum class Validity : uint8_t { kValid, kUnknown, kInvalid };

struct Verdict {
  Validity validity = Validity::kValid;
  std::string reason;
  std::string url;
  uint32_t offset = 0;  // The byte where the fault is.

  auto fields() { return std::tie(validity, reason, url, offset); }
};

// Keeps no state between calls, and is cheap to copy. Sources are valid UTF-8.
class Referee {
 public:
  // Reads build/grammar.json and data/grammar/. Throws an Error if one is broken.
  explicit Referee(const std::filesystem::path& packageRoot);

  // The first invalid part, else the first unknown part, else valid. Then `url` is the spec section
  // of the least ordinary construct in the text.
  Verdict judge(std::string_view source) const;
  // The same answer, but it stops at the first fault and words no reason.
  bool isValid(std::string_view source) const;
  Validity validityOf(std::string_view source) const;
  bool isInvalid(std::string_view source) const { return validityOf(source) == Validity::kInvalid; }
  // Valid, or so once its vendor prefixes are gone. A prefix alone can hide any nonsense.
  bool isValidUnprefixed(std::string_view source) const;
  // Valid without <general-enclosed>, the form that conditions keep open for future features.
  bool isPlainlyValid(std::string_view source) const;
  // Indices into tree.items() of every item that is itself invalid or unknown: a rule by its
  // prelude, its place or a descriptor that it lacks, a declaration by its name or value. What is
  // inside a listed item is not listed. `tree` is that of a whole stylesheet.
  std::vector<uint32_t> faultyItems(const css::Tree& tree,
                                    Validity tolerated = Validity::kValid) const;
  // The source with spaces in place of each item that is worse than `tolerated`.
  std::string partThatIs(Validity tolerated, std::string source) const;

 private:
  std::shared_ptr<const referee::Rulebook> rulebook_;
  std::shared_ptr<const referee::Rulebook> plainRulebook_;
};

}  // namespace fuzzer
