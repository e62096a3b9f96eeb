#include "engine/sanitize/hazards.h"

#include <span>

namespace fuzzer::sanitize {
namespace {

using Pool = std::span<const std::string_view>;

// Tags that do something only together.
struct Family {
  std::string_view root;
  Pool members;
  size_t percent;
};

constexpr std::array<Family, 6> kFamilies = {{{"svg", kSvgTags, 45},
                                              {"math", kMathTags, 40},
                                              {"table", kTableTags, 25},
                                              {"form", kFormTags, 25},
                                              {"", kRawTextTags, 75},
                                              {"", kOtherRiskyTags, 35}}};

void addSome(Names& names, Pool pool, size_t count, Random& random) {
  for (; count > 0; --count) addName(names, random.pick(pool));
}

void drawAttributes(Policy& policy, Random& random) {
  Names global;
  global.reserve(6);
  if (random.percent(90)) addSome(global, kTextAttributes, random.between(1, 2), random);
  for (size_t left = random.below(4); left > 0; --left) addName(global, drawAttribute(random));
  // A sanitizer that is told to keep a handler is right to, so little is learnt from it.
  if (random.percent(2)) addName(global, random.pick(kHandlers));
  if (!global.empty()) policy.attributes.emplace("*", std::move(global));
  for (size_t left = random.below(3); left > 0; --left) {
    Names& names = policy.attributes[random.pick(policy.tags)];
    addName(names, drawAttribute(random));
  }
  if (random.percent(50)) allowPlace(policy, random.pick(kUrlPlaces));
  if (hasName(policy.tags, "annotation-xml") && random.percent(70)) {
    addName(policy.attributes["annotation-xml"], "encoding");
  }
  if (random.percent(25)) policy.attributePrefixes.emplace_back("data-");
}

}  // namespace

std::string_view drawTag(Random& random) {
  if (random.percent(25)) return random.pick(kOrdinaryTags);
  if (random.percent(4)) return "script";
  const Family& family = random.pick(kFamilies);
  return !family.root.empty() && random.percent(35) ? family.root : random.pick(family.members);
}

std::string_view drawAttribute(Random& random) {
  if (random.percent(45)) return random.pick(kUrlAttributes);
  return random.percent(70) ? random.pick(kRiskyAttributes) : random.pick(kTextAttributes);
}

void allowTag(Policy& policy, std::string_view tag) {
  addName(policy.tags, tag);
  std::erase(policy.removeWithContent, tag);
  if (tag == "svg") policy.svg = true;
  if (tag == "math") policy.mathml = true;
}

void allowPlace(Policy& policy, const UrlPlace& place) {
  allowTag(policy, place.tag);
  if (!place.parent.empty()) allowTag(policy, place.parent);
  addName(policy.attributes[std::string(place.tag)], place.attribute);
}

bool allowsAttribute(const Policy& policy, std::string_view tag, std::string_view attribute) {
  const auto lists = [&](std::string_view key) {
    const auto found = policy.attributes.find(std::string(key));
    return found != policy.attributes.end() && hasName(found->second, attribute);
  };
  return lists(tag) || lists("*") ||
         std::ranges::any_of(policy.attributePrefixes, [&](const std::string& prefix) {
           return attribute.starts_with(prefix);
         });
}

Policy drawPolicy(Random& random) {
  Policy policy;
  policy.tags.reserve(24);
  addSome(policy.tags, kOrdinaryTags, random.between(1, 5), random);
  for (const Family& family : kFamilies) {
    if (!random.percent(family.percent)) continue;
    if (!family.root.empty() && random.percent(90)) addName(policy.tags, family.root);
    addSome(policy.tags, family.members, random.between(1, 3), random);
  }
  drawAttributes(policy, random);
  addSome(policy.schemes, kWebSchemes, random.below(4), random);
  if (random.percent(8)) addName(policy.schemes, random.pick(kScriptSchemes));
  for (size_t left = random.below(3); left > 0; --left) {
    const std::string_view tag = drawTag(random);
    if (!hasName(policy.tags, tag)) addName(policy.removeWithContent, tag);
  }
  policy.disallowed = static_cast<Disposal>(random.below(3));
  policy.relativeUrls = random.percent(65);
  policy.comments = random.percent(40);
  policy.svg = random.percent(90);
  policy.mathml = random.percent(90);
  return policy;
}

Policy modestPolicy() {
  Policy policy;
  for (const std::string_view tag : kOrdinaryTags) addName(policy.tags, tag);
  policy.attributes = {{"*", {"title"}}, {"a", {"href"}}, {"img", {"alt", "src"}}};
  policy.schemes = {"http", "https", "mailto"};
  policy.removeWithContent = {"script", "style"};
  return policy;
}

Policy generousPolicy() {
  Policy policy = modestPolicy();
  for (const Family& family : kFamilies) {
    if (!family.root.empty()) allowTag(policy, family.root);
    for (const std::string_view tag : family.members) allowTag(policy, tag);
  }
  policy.attributes.clear();
  for (const Pool pool : {Pool(kTextAttributes), Pool(kUrlAttributes), Pool(kRiskyAttributes)}) {
    for (const std::string_view name : pool) addName(policy.attributes["*"], name);
  }
  policy.attributePrefixes = {"data-"};
  policy.comments = true;
  return policy;
}

}  // namespace fuzzer::sanitize
