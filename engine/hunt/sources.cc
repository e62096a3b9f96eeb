#include "engine/hunt/sources.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/generate/mutate.h"

namespace fuzzer::hunt {
namespace {

constexpr size_t kMaxMutantBytes = 1500;

bool isInFocus(const Case& drawn, std::string_view focus) {
  if (focus.empty() || std::ranges::count(drawn.specRefs, focus) > 0) return true;
  const css::Tree tree(drawn.source);
  return std::ranges::any_of(tree.items(), [&](const css::Item& item) {
    return item.kind != css::ItemKind::kQualifiedRule && !item.tokens.empty() &&
           equalsIgnoringCase(tree.plainText(item.tokens.begin), focus);
  });
}

Case mutantOf(const Source& source, const OutputGenerator& generator, uint64_t seed,
              Random& random) {
  std::string text = random.pick(source.parents);
  // The user's own rules are worth a try as they are.
  for (size_t left = random.between(source.name == kOwnMutants ? 0 : 1, 2); left > 0; --left) {
    const std::string donor =
        random.percent(60) ? random.pick(source.parents) : generator.generate(random.next()).source;
    if (std::string mutant = mutate(text, donor, source.words, random);
        mutant.size() <= kMaxMutantBytes)
      text = std::move(mutant);
  }
  return {seed, cat(bodyOf(text), '\n'), {source.name}};
}

}  // namespace

std::optional<Case> Source::draw(const OutputGenerator& generator, uint64_t seed) const {
  Random random(~seed);
  Case drawn;
  if (name == kEverything) {
    drawn = generator.generate(seed);
  } else if (name == kGrammar || name == kSwarm) {
    drawn = generator.general().generate(seed, name == kSwarm ? swarm : 0);
  } else if (name == kMutants || name == kOwnMutants) {
    drawn = mutantOf(*this, generator, seed, random);
  } else if (name == kProperty) {
    drawn = generator.rewrites().generateAbout(seed, focus);
  } else {
    drawn = generator.rewrites().generate(seed, name);
  }
  if (!isInFocus(drawn, focus)) return std::nullopt;
  drawn.options = drawOptions(random);
  return drawn;
}

}  // namespace fuzzer::hunt
