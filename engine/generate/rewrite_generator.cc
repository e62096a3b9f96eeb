#include "engine/generate/rewrite_generator.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/generate/twist.h"

namespace fuzzer {
namespace {

// Its templates are <theme/NAME> in data/rewrite/.
struct Theme {
  std::string_view name;
  size_t weight;
  Trait trait = Trait::kAny;  // What its subject must have.
  bool hasSubject = true;     // Whether its templates are about a property.
  size_t twistedPercent = 12;
};

constexpr auto kThemes = std::to_array<Theme>({
    {"shorthands", 10, Trait::kShorthand},
    {"longhand-sets", 7, Trait::kShorthand},
    {"relatives", 7},
    {"prefixes", 3, Trait::kPrefixed},
    {"lists", 4, Trait::kList},
    {"keyword-names", 4, Trait::kName},
    {"values", 7},
    {"repeats", 5},
    {"overlaps", 6, Trait::kAny, false},
    {"selectors", 4, Trait::kAny, false},
    {"layers", 2, Trait::kAny, false},
    {"nested-rules", 6, Trait::kAny, false},
    {"conditions", 6, Trait::kAny, false},
    {"math", 10, Trait::kNumeric},
    {"descriptor-math", 2, Trait::kNumeric, false},
    {"colors", 7, Trait::kColor},
    {"images", 4, Trait::kImage},
    {"cut-values", 6},
    {"token-streams", 5, Trait::kAny, false, 30},
    {"definitions", 7, Trait::kAny, false},
    {"spellings", 12, Trait::kAny, true, 100},
});

// Draws from a stream of its own, so that the rest of the case depends only on what is picked.
template <class Test>
size_t pickTheme(uint64_t seed, Test isAllowed) {
  const auto weightOf = [&](const Theme& theme) { return isAllowed(theme) ? theme.weight : 0; };
  size_t total = 0;
  for (const Theme& theme : kThemes) total += weightOf(theme);
  size_t index = 0;
  for (size_t point = Random(~seed).below(total); point >= weightOf(kThemes[index]); ++index) {
    point -= weightOf(kThemes[index]);
  }
  return index;
}

bool declares(const css::Tree& tree, std::string_view property) {
  return std::ranges::any_of(tree.items(), [&](const css::Item& item) {
    return item.kind == css::ItemKind::kDeclaration &&
           tree.is(item.tokens.begin, css::TokenKind::kIdent, property);
  });
}

grammar::Catalog loadCatalog(const std::filesystem::path& packageRoot) {
  grammar::Catalog catalog = grammar::Catalog::load(packageRoot);
  catalog.amendFromFolder(packageRoot / "data/rewrite");
  return catalog;
}

}  // namespace

RewriteGenerator::RewriteGenerator(const std::filesystem::path& packageRoot)
    : grammar_(loadCatalog(packageRoot)), library_(grammar_) {
  for (const Theme& theme : kThemes) starts_.push_back(library_.start(cat("theme/", theme.name)));
}

std::vector<std::string_view> RewriteGenerator::themes() {
  std::vector<std::string_view> names(kThemes.size());
  std::ranges::transform(kThemes, names.begin(), &Theme::name);
  return names;
}

Case RewriteGenerator::generate(uint64_t seed) const {
  return compose(seed, pickTheme(seed, [](const Theme&) { return true; }), nullptr);
}

Case RewriteGenerator::generate(uint64_t seed, std::string_view theme) const {
  const auto* found = std::ranges::find(kThemes, theme, &Theme::name);
  if (found == kThemes.end()) throw Error(theme, " is not a theme: use ", join(themes(), ", "));
  return compose(seed, found - kThemes.begin(), nullptr);
}

Case RewriteGenerator::generateAbout(uint64_t seed, std::string_view propertyName) const {
  const Property& subject = library_.properties.named(lowercase(propertyName));
  const auto suits = [&](const Theme& theme) {
    return theme.hasSubject && library_.properties.has(subject, theme.trait);
  };
  // Some templates declare only the subject's relatives, such as all of its longhands.
  for (uint64_t attempt = 0;; ++attempt) {
    const uint64_t draw = caseSeed(seed, attempt);
    Case made = compose(draw, pickTheme(draw, suits), &subject);
    made.seed = seed;
    if (declares(css::Tree(made.source), subject.name)) return made;
  }
}

Case RewriteGenerator::compose(uint64_t seed, size_t theme, const Property* subject) const {
  const Theme& row = kThemes[theme];
  Random random(seed);
  Provenance provenance;
  provenance.tags.add(row.name);
  if (subject == nullptr) subject = &library_.properties.pick(row.trait, random);
  std::string source =
      Composer(library_, *subject, row.trait, random, provenance).compose(starts_[theme]);
  if (random.percent(row.twistedPercent)) {
    std::string twisted = twist(css::Tree(source), random);
    if (twisted != source) provenance.tags.add("twisted");
    source = std::move(twisted);
  }
  return std::move(provenance).caseOf(seed, std::move(source));
}

}  // namespace fuzzer
