#include "engine/sanitize/markup_generator.h"

#include <iterator>
#include <span>

#include "engine/base/error.h"
#include "engine/generate/dictionary.h"
#include "engine/sanitize/markup_writer.h"
#include "engine/sanitize/url_spellings.h"

namespace fuzzer::sanitize {
namespace {

// Only a browser can judge a deep nest, at the price of hundreds of other cases.
constexpr size_t kCasesPerNest = 400;
// Tags that nest in themselves, the shortest first.
constexpr auto kNestingTags = wordsOf("b", "i", "em", "div", "span", "code", "blockquote");

Policy policyFrom(const std::string& text) { return Policy::fromJson(Json::parse(text)); }

void allowNames(Policy& policy, const MarkupNames& names, size_t percent, Random& random) {
  for (const std::string& tag : names.tags) {
    if (random.percent(percent)) allowTag(policy, tag);
  }
  for (const std::string& name : names.attributes) {
    if (random.percent(percent)) addName(policy.attributes["*"], name);
  }
}

size_t refusedTags(const Policy& policy, const MarkupNames& names) {
  return std::ranges::count_if(names.tags,
                               [&](const std::string& tag) { return !hasName(policy.tags, tag); });
}

std::vector<UrlPlace> placesIn(const Policy& policy) {
  std::vector<UrlPlace> places;
  for (const UrlPlace& place : kUrlPlaces) {
    if (hasName(policy.tags, place.tag) && allowsAttribute(policy, place.tag, place.attribute)) {
      places.push_back(place);
    }
  }
  for (const auto& [tag, names] : policy.attributes) {
    for (const std::string_view name : kUrlAttributes) {
      const auto isSame = [&, &tag = tag](const UrlPlace& place) {
        return place.tag == tag && place.attribute == name;
      };
      if (hasName(policy.tags, tag) && hasName(names, name) &&
          std::ranges::none_of(places, isSame)) {
        places.push_back({tag, name});
      }
    }
  }
  return places;
}

std::string_view nestingTagIn(const Policy& policy, std::string_view preferred) {
  if (hasName(policy.tags, preferred)) return preferred;
  const auto* found = std::ranges::find_if(
      kNestingTags, [&](std::string_view tag) { return hasName(policy.tags, tag); });
  return found == kNestingTags.end() ? preferred : *found;
}

Case caseOf(uint64_t seed, std::string source, std::string_view kind, std::string policy) {
  size_t marks = 0;
  while (std::string_view(source).substr(marks).starts_with(kBom)) marks += kBom.size();
  source.erase(0, marks);
  return {.seed = seed,
          .source = std::move(source),
          .tags = {std::string(kind)},
          .options = {.sanitize = std::move(policy)}};
}

}  // namespace

MarkupGenerator::MarkupGenerator(const std::filesystem::path& packageRoot, MarkupInputs inputs)
    : ownWords_(readDictionary(packageRoot / "data/markup/words.dict")),
      userWords_(std::move(inputs.words)) {
  if (ownWords_.empty()) throw Error("data/markup/words.dict holds no words");
  std::vector<MarkupSeed> seeds = readMarkupSeeds(packageRoot / "data/markup/seeds.txt");
  ownSeeds_ = seeds.size();
  std::ranges::move(inputs.seeds, std::back_inserter(seeds));
  for (MarkupSeed& seed : seeds) {
    MarkupNames names = namesIn(seed.source);
    seeds_.push_back({std::move(seed.source), std::nullopt, std::move(names)});
    if (!seed.policy.empty()) seeds_.back().policy = policyFrom(seed.policy);
  }
  if (inputs.policy.empty()) return;
  fixed_ = std::make_shared<const Policy>(policyFrom(inputs.policy));
  fixedText_ = fixed_->text();
  fixedPlaces_ = placesIn(*fixed_);
}

const MarkupGenerator::Seed& MarkupGenerator::drawSeed(Random& random) const {
  // However few or many the user's seeds are, they get half of the draws.
  const std::span all(seeds_);
  const bool isUsers = all.size() > ownSeeds_ && random.percent(50);
  const auto seeds = isUsers ? all.subspan(ownSeeds_) : all.first(ownSeeds_);
  const Seed& seed = random.pick(seeds);
  if (!fixed_) return seed;
  const Seed& rival = random.pick(seeds);
  return refusedTags(*fixed_, rival.names) < refusedTags(*fixed_, seed.names) ? rival : seed;
}

std::string MarkupGenerator::spliced(Policy& drawn, Random& random) const {
  const Seed& seed = drawSeed(random);
  if (!fixed_ && seed.policy && random.percent(50)) {
    drawn = *seed.policy;
  } else if (!fixed_) {
    allowNames(drawn, seed.names, 90, random);
  }
  MarkupWriter writer(fixed_ ? *fixed_ : drawn, random);
  if (random.percent(20)) return writer.insideOut(seed.source, random.between(1, 4));
  const bool isUsers = !userWords_.empty() && random.percent(50);
  return writer.splice(seed.source, isUsers ? userWords_ : ownWords_);
}

std::string MarkupGenerator::link(Policy& drawn, Random& random) const {
  // The first few places are those that nearly every sanitizer checks.
  UrlPlace place = kUrlPlaces.at(random.below(random.percent(40) ? 3 : kUrlPlaces.size()));
  if (!fixedPlaces_.empty() && random.percent(90)) place = random.pick(fixedPlaces_);
  if (!fixed_) allowPlace(drawn, place);
  return MarkupWriter(fixed_ ? *fixed_ : drawn, random).link(place);
}

std::string MarkupGenerator::nest(Policy& drawn, Random& random) const {
  const std::string_view tag = kNestingTags.at(random.below(5));
  if (!fixed_) {
    allowTag(drawn, tag);
    for (const std::string_view near : {"template", "svg", "math", "table", "caption", "img"}) {
      if (random.percent(near == "template" ? 90 : 60)) allowTag(drawn, near);
    }
  }
  const Policy& policy = fixed_ ? *fixed_ : drawn;
  return MarkupWriter(policy, random).nest(nestingTagIn(policy, tag));
}

Case MarkupGenerator::generate(uint64_t seed) const {
  Random random(seed);
  Policy drawn = fixed_ ? Policy() : drawPolicy(random);
  const auto finish = [&](std::string source, std::string_view kind) {
    return caseOf(seed, std::move(source), kind, fixed_ ? fixedText_ : drawn.text());
  };
  if (random.below(kCasesPerNest) == 0) return finish(nest(drawn, random), "deep-nest");
  const size_t roll = random.below(100);
  if (roll < 22) return finish(link(drawn, random), "url");
  if (roll < 50) return finish(spliced(drawn, random), "spliced-seed");
  MarkupWriter writer(fixed_ ? *fixed_ : drawn, random);
  const size_t steps = 1 + random.below(random.between(4, 20));
  return finish(writer.insideOut(writer.trigger(), steps), "inside-out");
}

std::vector<Case> MarkupGenerator::seedPass() const {
  std::vector<Case> cases;
  const auto add = [&](std::string source, std::string_view kind, const Policy& policy) {
    cases.push_back(
        caseOf(cases.size() + 1, std::move(source), kind, fixed_ ? fixedText_ : policy.text()));
  };
  const Policy modest = modestPolicy();
  const Policy generous = generousPolicy();
  Random random(0);

  for (const Seed& seed : seeds_) {
    Policy fitted{.schemes = modest.schemes, .disallowed = Disposal::kEscape, .comments = true};
    allowNames(fitted, seed.names, 100, random);
    add(seed.source, "seed", seed.policy.value_or(fitted));
    if (fixed_) continue;
    add(seed.source, "seed", modest);
    add(seed.source, "seed", generous);
  }

  const std::span places = fixedPlaces_.empty() ? std::span<const UrlPlace>(kUrlPlaces)
                                                : std::span<const UrlPlace>(fixedPlaces_);
  const auto addLink = [&](const UrlPlace& place, const std::string& url, bool relativeUrls) {
    Policy policy{.schemes = {"https"}, .relativeUrls = relativeUrls};
    allowPlace(policy, place);
    add(plainLink(place, asValueOf(place.attribute, url, random)), "url", policy);
  };
  size_t turn = 0;
  for (const std::string_view scheme : {"javascript", "data", "https", "web+mark"}) {
    for (const std::string& url : everySpelling(scheme)) {
      addLink(places.front(), url, true);
      if (places.size() == 1) continue;
      const UrlPlace& other = places[1 + (turn++ % (places.size() - 1))];
      addLink(other, url, random.percent(50));
    }
  }
  for (const UrlPlace& place : places) addLink(place, "javascript:mark", true);
  for (const std::string& url : everyRelativeUrl()) addLink(places.front(), url, false);

  const Policy& nesting = fixed_ ? *fixed_ : generous;
  for (int count = 0; count < 8; ++count) {
    add(MarkupWriter(nesting, random).nest(nestingTagIn(nesting, "b")), "deep-nest", nesting);
  }
  return cases;
}

}  // namespace fuzzer::sanitize
