#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/generate/case.h"
#include "engine/sanitize/hazards.h"
#include "engine/sanitize/markup_pieces.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::sanitize {

struct MarkupSeed {
  std::string source;
  std::string policy;  // Policy::text(), if the seed brings its own.

  auto fields() { return std::tie(source, policy); }
};

// What the user adds to our own seeds and words.
struct MarkupInputs {
  std::vector<MarkupSeed> seeds;
  std::vector<std::string> words;
  std::string policy;  // Policy::text(). If there is one, every case has it.

  auto fields() { return std::tie(seeds, words, policy); }
};

// The seeds in a file, or in the files of a folder. Throws an Error that names a file that is
// missing or malformed, or says that there is no seed.
std::vector<MarkupSeed> readMarkupSeeds(const std::filesystem::path& path);

// Fragments of HTML with inert markers, each with a policy in `options.sanitize`. A source is
// valid UTF-8 without a leading BOM, and need not end in a newline.
class MarkupGenerator final : public Generator {
 public:
  // Reads data/markup/. Throws an Error if that is broken.
  MarkupGenerator(const std::filesystem::path& packageRoot, MarkupInputs inputs);

  Case generate(uint64_t seed) const override;
  // Every seed and every respelling of a URL, under fixed policies. Always the same, each with a
  // seed of its own.
  std::vector<Case> seedPass() const;

 private:
  struct Seed {
    std::string source;
    std::optional<Policy> policy;
    MarkupNames names;
  };

  const Seed& drawSeed(Random& random) const;
  // These write under the user's policy, or else under `drawn`, which they first widen to fit.
  std::string spliced(Policy& drawn, Random& random) const;
  std::string link(Policy& drawn, Random& random) const;
  std::string nest(Policy& drawn, Random& random) const;
  const Policy& policyOr(const Policy& drawn) const { return fixed_ ? *fixed_ : drawn; }

  std::vector<Seed> seeds_;  // Ours, then the user's.
  size_t ownSeeds_ = 0;
  std::vector<std::string> ownWords_;
  std::vector<std::string> userWords_;
  std::shared_ptr<const Policy> fixed_;
  std::string fixedText_;
  std::vector<UrlPlace> fixedPlaces_;  // Where the user's policy allows a URL. Points into it.
};

}  // namespace fuzzer::sanitize
