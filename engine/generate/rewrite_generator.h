#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/generate/case.h"

namespace fuzzer {

// Valid stylesheets that tempt a formatter or a minifier into a wrong rewrite.
class RewriteGenerator final : public Generator {
 public:
  explicit RewriteGenerator(const std::filesystem::path& packageRoot);

  Case generate(uint64_t seed) const override;
};

}  // namespace fuzzer
