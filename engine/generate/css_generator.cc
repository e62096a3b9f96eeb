#include "engine/generate/css_generator.h"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/generate/damage.h"
#include "engine/generate/deriver.h"
#include "engine/generate/respell.h"

namespace fuzzer {
namespace {

constexpr size_t kExamplePercent = 25;
constexpr size_t kVerbatimPercent = 55;  // Of the examples.
constexpr size_t kSeedPercent = 8;       // Of the rest.
constexpr size_t kRespelledPercent = 12;
constexpr size_t kDamagedPercent = 9;

constexpr size_t kLeastBudget = 40;
constexpr size_t kMostBudget = 150;
// For what is added to a seed or an example.
constexpr size_t kAdditionBudget = 24;

// Whether the stylesheet can stand inside a group rule and mean the same.
bool canBeWrapped(const css::Tree& tree) {
  using enum css::TokenKind;
  const auto isTopLevelOnly = [&tree](const css::Item& item) {
    const uint32_t name = item.tokens.begin;
    return item.kind == css::ItemKind::kAtRule && !item.hasBlock() &&
           !tree.is(name, kAtKeyword, "layer") && item.parent == css::kNone;
  };
  const auto isHtmlComment = [](const css::Token& token) {
    return token.kind == kCdo || token.kind == kCdc;
  };
  return !tree.hasParseErrors() && std::ranges::none_of(tree.items(), isTopLevelOnly) &&
         std::ranges::none_of(tree.tokens(), isHtmlComment);
}

}  // namespace

std::string_view bodyOf(std::string_view source) {
  source = trim(source);
  while (source.starts_with(kBom)) source = trim(source.substr(kBom.size()));
  return source;
}

CssGenerator::CssGenerator(const std::filesystem::path& packageRoot,
                           std::vector<SpecExample> examples)
    : grammar_(grammar::Catalog::load(packageRoot)),
      stylesheet_(grammar_.compile("<stylesheet>")),
      styleRule_(grammar_.compile("<style-rule>")),
      wrapper_(grammar_.compile("<wrapper-prelude>")),
      declaredValue_(grammar_.compile("<declared-value>")),
      seeds_(loadSeeds(packageRoot / "data/seeds", grammar_)) {
  std::map<std::string, std::vector<SpecExample>> bySlug;
  for (SpecExample& example : examples) {
    example.source = std::string(bodyOf(example.source));
    if (example.source.empty()) continue;
    std::vector<SpecExample>& ofItsSpec = bySlug[example.slug];
    ofItsSpec.push_back(std::move(example));
  }
  for (auto& [slug, ofOneSpec] : bySlug) examplesBySpec_.push_back(std::move(ofOneSpec));
}

Case CssGenerator::generate(uint64_t seed, uint64_t swarm) const {
  Random random(seed);
  Provenance provenance;
  std::string source = makeSource(random, provenance, swarm);
  return std::move(provenance).caseOf(seed, std::move(source));
}

std::string CssGenerator::makeSource(Random& random, Provenance& provenance, uint64_t swarm) const {
  if (!examplesBySpec_.empty() && random.percent(kExamplePercent)) {
    return fromExample(random, provenance);
  }
  const size_t budget = random.between(kLeastBudget, kMostBudget);
  std::string source = random.percent(kSeedPercent)
                           ? fromSeed(random, provenance)
                           : derive(stylesheet_, budget, random, provenance, swarm);
  const auto adopt = [&](std::string_view tag, const std::string& variant) {
    const std::string_view body = bodyOf(variant);
    if (body.empty() || body == source) return;
    source = body;
    provenance.tags.add(tag);
  };
  if (random.percent(kRespelledPercent)) adopt("respelled", respell(css::Tree(source), random));
  if (random.percent(kDamagedPercent)) adopt("error-recovery", damage(source, random));
  return source;
}

std::string CssGenerator::derive(grammar::NodeId start, size_t budget, Random& random,
                                 Provenance& provenance, uint64_t swarm) const {
  CssWriter out(random.pick(kLayouts));
  Deriver(grammar_, {budget, declaredValue_, nullptr, swarm}, random, out, provenance)
      .derive(start);
  return std::move(out).finish();
}

std::string CssGenerator::fromSeed(Random& random, Provenance& provenance) const {
  const Seed& seed = random.pick(seeds_);
  provenance.tags.add("curated-seed");
  provenance.tags.addAll(seed.tags);
  provenance.specs.addAll(seed.specs);
  std::string source;
  for (const auto& [text, hole] : seed.pieces) {
    source += text;
    if (hole != grammar::kNoNode) source += derive(hole, kAdditionBudget, random, provenance);
  }
  return source;
}

std::string CssGenerator::fromExample(Random& random, Provenance& provenance) const {
  // The spec is picked first, so that one with few examples is not drowned out.
  const SpecExample& example = random.pick(random.pick(examplesBySpec_));
  provenance.tags.add("spec-example");
  provenance.tags.add(example.slug);
  provenance.specs.add(example.slug);
  if (random.percent(kVerbatimPercent)) return example.source;
  provenance.tags.add("spec-mutation");
  if (random.percent(70) && canBeWrapped(css::Tree(example.source))) {
    return cat(derive(wrapper_, kAdditionBudget, random, provenance), " {\n", example.source,
               "\n}");
  }
  provenance.tags.add("paired-rule");
  return cat(example.source, '\n', derive(styleRule_, kAdditionBudget, random, provenance));
}

}  // namespace fuzzer
