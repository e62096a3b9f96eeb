#pragma once

#include <memory>

#include "engine/generate/css_generator.h"
#include "engine/generate/rewrite_generator.h"

namespace fuzzer {

// The cases for oracles that judge output: from both generators, each with options drawn for it.
class OutputGenerator final : public Generator {
 public:
  OutputGenerator(const std::filesystem::path& packageRoot, std::vector<SpecExample> examples)
      : general_(packageRoot, std::move(examples)), rewrites_(packageRoot) {}

  Case generate(uint64_t seed) const override {
    Random random(seed ^ 0x6F7574707574);  // A stream apart from the generators' own.
    Case generated = random.percent(65) ? rewrites_.generate(seed) : general_.generate(seed);
    generated.options = drawOptions(random);
    return generated;
  }

  const CssGenerator& general() const { return general_; }
  const RewriteGenerator& rewrites() const { return rewrites_; }

 private:
  CssGenerator general_;
  RewriteGenerator rewrites_;
};

// That of a campaign, whose oracles judge output or do not.
inline std::unique_ptr<Generator> makeGenerator(const std::filesystem::path& packageRoot,
                                                std::vector<SpecExample> examples,
                                                bool judgesOutput) {
  if (judgesOutput) return std::make_unique<OutputGenerator>(packageRoot, std::move(examples));
  return std::make_unique<CssGenerator>(packageRoot, std::move(examples));
}

}  // namespace fuzzer
