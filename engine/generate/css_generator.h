#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "engine/generate/case.h"
#include "engine/generate/provenance.h"
#include "engine/generate/seeds.h"
#include "engine/grammar/grammar.h"

namespace fuzzer {

// A stylesheet taken from the text of a spec.
struct SpecExample {
  std::string slug;
  std::string source;  // Valid UTF-8.

  auto fields() { return std::tie(slug, source); }
};

// Without the whitespace around it, or a BOM that a file would lose.
std::string_view bodyOf(std::string_view source);

// Small stylesheets from the grammar, the curated seeds and spec examples, some of them respelled
// or damaged. Those tagged neither `error-recovery` nor `spec-example` are meant to be valid.
class CssGenerator final : public Generator {
 public:
  // Reads build/grammar.json, data/grammar/ and data/seeds/. Throws an Error if one is broken.
  explicit CssGenerator(const std::filesystem::path& packageRoot,
                        std::vector<SpecExample> examples = {});

  Case generate(uint64_t seed) const override { return generate(seed, 0); }
  // See Deriver::Options for `swarm`.
  Case generate(uint64_t seed, uint64_t swarm) const;

 private:
  std::string derive(grammar::NodeId start, size_t budget, Random& random, Provenance& provenance,
                     uint64_t swarm = 0) const;
  std::string fromSeed(Random& random, Provenance& provenance) const;
  std::string fromExample(Random& random, Provenance& provenance) const;
  std::string makeSource(Random& random, Provenance& provenance, uint64_t swarm) const;

  grammar::Grammar grammar_;
  grammar::NodeId stylesheet_;
  grammar::NodeId styleRule_;
  grammar::NodeId wrapper_;
  grammar::NodeId declaredValue_;
  std::vector<Seed> seeds_;
  std::vector<std::vector<SpecExample>> examplesBySpec_;
};

}  // namespace fuzzer
