#include <gtest/gtest.h>

#include <map>
#include <set>

#include "engine/base/error.h"
#include "engine/sanitize/markup_generator.h"

namespace fuzzer::sanitize {
namespace {

Policy policyOf(std::string_view text) { return Policy::fromJson(Json::parse(text)); }

std::string refusalOf(std::string_view text) {
  try {
    return policyOf(text).text();
  } catch (const Error& error) {
    return error.what();
  }
}

bool isUtf8(const std::string& text) { return Json::parse(jsonLine(text)) == text; }

size_t occurrences(std::string_view text, std::string_view part) {
  return split(text, part).size() - 1;
}

std::vector<Case> casesOf(MarkupInputs inputs, uint64_t count) {
  const MarkupGenerator generator(SOURCE_DIR, std::move(inputs));
  std::vector<Case> cases;
  cases.reserve(count);
  for (uint64_t index = 0; index < count; ++index) {
    cases.push_back(generator.generate(caseSeed(1, index)));
  }
  return cases;
}

// Of the tags in the cases, the share that their policies allow.
double allowedShare(const std::vector<Case>& cases) {
  double allowed = 0;
  double all = 0;
  for (const Case& each : cases) {
    const Policy policy = policyOf(each.options.sanitize);
    for (const std::string& tag : namesIn(each.source).tags) {
      allowed += hasName(policy.tags, tag) ? 1 : 0;
      ++all;
    }
  }
  return allowed / all;
}

TEST(Policy, HasOneTextHoweverItIsSpelt) {
  EXPECT_EQ(policyOf(R"({"schemes":["HTTPS:"],"tags":["P","a","p"],"disallowed":"Escape",
                         "attributes":{"A":["HREF"],"a":["a\\b"],"p":[]},"svg":false})")
                .text(),
            R"({"tags":["a","p"],"attributes":{"a":["a\\b","href"]},"attributePrefixes":[],)"
            R"("schemes":["https"],"removeWithContent":[],"disallowed":"escape",)"
            R"("relativeUrls":true,"comments":false,"svg":false,"mathml":true})");
}

TEST(Policy, NamesWhatIsWrong) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"[]", "must be a JSON object"},
           {R"({"tag":[]})", R"(no key "tag")"},
           {R"({"tags":"a"})", "tags must be a list of strings"},
           {R"({"tags":["<a>"]})", R"("<a>", which is no name)"},
           {R"({"attributePrefixes":[""]})", "which is no name"},
           {R"({"schemes":["https://"]})", "which is no scheme"},
           {R"({"attributes":["href"]})", "attributes must be an object"},
           {R"({"attributes":{"a":[1]}})", "attributes.a must be a list"},
           {R"({"svg":"no"})", "svg must be true or false"},
           {R"({"disallowed":"drop"})", "disallowed must be"},
           {R"({"tags":["a"],"removeWithContent":["A"]})", "a in both"}}) {
    EXPECT_PRED2(contains, refusalOf(text), message);
  }
}

TEST(Policy, ShrinksToWhatIsNeeded) {
  std::string policy = generousPolicy().text();
  const auto isEnough = [](const std::string& text) {
    const Policy cut = policyOf(text);
    return hasName(cut.tags, "svg") && allowsAttribute(cut, "a", "href");
  };
  for (bool gained = true; gained;) {
    const std::vector<std::string> cuts = simplerPolicies(policy);
    const auto found = std::ranges::find_if(cuts, isEnough);
    gained = found != cuts.end();
    if (gained) policy = *found;
  }
  EXPECT_EQ(policy, policyOf(R"({"tags":["svg"],"attributes":{"*":["href"]}})").text());
  EXPECT_TRUE(simplerPolicies(Policy().text()).empty());
}

TEST(MarkupGenerator, MakesSoundCasesOfEveryKind) {
  const std::vector<Case> cases = casesOf({}, 8000);
  const MarkupGenerator again(SOURCE_DIR, {});
  std::map<std::string, size_t> kinds;
  for (const Case& each : cases) {
    ++kinds[each.tags.at(0)];
    ASSERT_TRUE(isUtf8(each.source) && !each.source.starts_with(kBom)) << each.seed;
    ASSERT_EQ(policyOf(each.options.sanitize).text(), each.options.sanitize);
    ASSERT_EQ(again.generate(each.seed).source, each.source);
  }
  for (const char* kind : {"inside-out", "spliced-seed", "url"}) EXPECT_GT(kinds[kind], 1500);
  EXPECT_NEAR(kinds["deep-nest"], 20, 12);
  EXPECT_GT(allowedShare(cases), 0.65);
}

TEST(MarkupGenerator, LeansToTheUsersPolicy) {
  const std::string policy =
      policyOf(R"({"tags":["q","x-a","ins"],"attributes":{"ins":["cite"]}})").text();
  const std::vector<Case> cases = casesOf({.policy = policy}, 2000);
  size_t links = 0;
  for (const Case& each : cases) {
    ASSERT_EQ(each.options.sanitize, policy);
    links += each.tags.at(0) == "url" && each.source.starts_with("<ins") ? 1 : 0;
  }
  EXPECT_GT(links, 300);
  EXPECT_GT(allowedShare(cases), 0.4);
  for (const Case& each : MarkupGenerator(SOURCE_DIR, {.policy = policy}).seedPass()) {
    ASSERT_EQ(each.options.sanitize, policy);
  }
}

TEST(MarkupGenerator, UsesTheUsersSeedsAndWords) {
  std::string all;
  for (const Case& each : casesOf({.seeds = {{"<kbd>é€𝄞</kbd>"}}, .words = {"zebra"}}, 2000)) {
    ASSERT_TRUE(isUtf8(each.source));
    all += each.source;
  }
  EXPECT_GT(occurrences(all, "<kbd>"), 100);
  EXPECT_GT(occurrences(all, "zebra"), 100);
}

TEST(MarkupGenerator, PassesOverEverySeedUnderItsOwnPolicy) {
  const std::string policy = policyOf(R"({"tags":["kbd"]})").text();
  const auto cases = MarkupGenerator(SOURCE_DIR, {.seeds = {{"<kbd>", policy}}}).seedPass();
  std::set<uint64_t> seeds;
  for (const Case& each : cases) seeds.insert(each.seed);
  EXPECT_EQ(seeds.size(), cases.size());
  EXPECT_LT(cases.size(), 3000);
  EXPECT_TRUE(std::ranges::any_of(cases, [&](const Case& each) {
    return each.source == "<kbd>" && each.options.sanitize == policy;
  }));
}

}  // namespace
}  // namespace fuzzer::sanitize
