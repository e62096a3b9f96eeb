#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "engine/generate/case.h"
#include "engine/generate/composer.h"
#include "engine/grammar/grammar.h"

namespace fuzzer {

// Valid stylesheets that tempt a formatter or a minifier into a wrong rewrite. Each case has one
// theme, whose name is among its tags; the tag `twisted` means that twist() changed it.
class RewriteGenerator final : public Generator {
 public:
  // Reads build/grammar.json, data/grammar/ and data/rewrite/. Throws an Error if one is broken.
  explicit RewriteGenerator(const std::filesystem::path& packageRoot);

  static std::vector<std::string_view> themes();

  // Picks a theme by weight, and gives the same case as generate(seed, theme).
  Case generate(uint64_t seed) const override;
  // Throws an Error if there is no such theme.
  Case generate(uint64_t seed, std::string_view theme) const;
  // A case that declares this property. Throws an Error if webref does not list it.
  Case generateAbout(uint64_t seed, std::string_view propertyName) const;

 private:
  Case compose(uint64_t seed, size_t theme, const Property* subject) const;

  grammar::Grammar grammar_;
  Composer::Library library_;
  std::vector<grammar::NodeId> starts_;  // By theme.
};

}  // namespace fuzzer
