#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/css/tree.h"
#include "engine/generate/css_generator.h"

namespace fuzzer {
namespace {

using Names = std::set<std::string>;
using enum css::TokenKind;

std::vector<Case> casesOf(const CssGenerator& generator, size_t count) {
  std::vector<Case> cases;
  cases.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    cases.push_back(generator.generate(caseSeed(1, index)));
  }
  return cases;
}

const std::vector<Case>& cases() {
  static const std::vector<Case> kCases = casesOf(CssGenerator(SOURCE_DIR), 50'000);
  return kCases;
}

bool hasTag(const Case& each, std::string_view tag) {
  return std::ranges::binary_search(each.tags, tag);
}

double shareOf(const std::vector<Case>& all, std::string_view tag) {
  const auto count = std::ranges::count_if(all, [&](const Case& c) { return hasTag(c, tag); });
  return static_cast<double>(count) / static_cast<double>(all.size());
}

std::string missing(std::string_view wanted, const Names& found) {
  std::vector<std::string_view> names = split(wanted, " ");
  std::erase_if(names, [&](std::string_view name) { return found.contains(std::string(name)); });
  return join(names, " ");
}

// The innermost at-rule whose block holds the item directly, as "@page"; else "".
std::string atRuleAround(const css::Tree& tree, const css::Item& item) {
  if (item.parent == css::kNone) return "";
  const css::Item& parent = tree.items()[item.parent];
  return parent.kind == css::ItemKind::kAtRule ? '@' + tree.value(parent.tokens.begin) : "";
}

// Adds what the text uses, named as in webref; descriptors and features as "@page/size".
void collectNames(const css::Tree& tree, Names& names) {
  for (const css::Item& item : tree.items()) {
    const bool isDeclaration = item.kind == css::ItemKind::kDeclaration;
    const bool isAtRule = item.kind == css::ItemKind::kAtRule;
    const std::string name = cat(isAtRule ? "@" : "", tree.value(item.tokens.begin));
    const std::string around = atRuleAround(tree, item);
    if (isAtRule || (isDeclaration && around.empty())) names.insert(name);
    if (isDeclaration) names.insert(cat(around, '/', name));
    for (uint32_t at = item.head.begin; at < item.head.end; ++at) {
      const bool isFunction = tree[at].kind == kFunction;
      if (!isFunction && tree[at].kind != kIdent) continue;
      const std::string word = tree.value(at) + (isFunction ? "()" : "");
      if (!isDeclaration && at > 0 && tree[at - 1].kind == kColon) {
        names.insert(cat(at > 1 && tree[at - 2].kind == kColon ? "::" : ":", word));
      } else if (isFunction) {
        names.insert(word);
      } else if (isAtRule) {
        names.insert(cat(name, '/', word));
      }
    }
  }
}

TEST(CssGenerator, ACaseDependsOnItsSeedAlone) {
  const CssGenerator generator(SOURCE_DIR);
  for (size_t index = 1000; index-- > 0;) {
    Case expected = cases()[index];
    ASSERT_EQ(generator.generate(expected.seed).fields(), expected.fields());
  }
}

TEST(CssGenerator, CasesAreSmallVariedAndMostlyWhole) {
  size_t bytes = 0;
  Names sources;
  for (const Case& each : cases()) {
    bytes += each.source.size();
    sources.insert(each.source);
  }
  EXPECT_NEAR(static_cast<double>(bytes) / static_cast<double>(cases().size()), 95, 20);
  EXPECT_GT(sources.size(), cases().size() * 95 / 100);
  EXPECT_NEAR(shareOf(cases(), "error-recovery"), 0.09, 0.01);
  EXPECT_NEAR(shareOf(cases(), "respelled"), 0.11, 0.02);
  EXPECT_NEAR(shareOf(cases(), "curated-seed"), 0.08, 0.01);
}

TEST(CssGenerator, CasesAreTrimmedUtf8WithSortedLabels) {
  for (const Case& each : cases()) {
    ASSERT_EQ(each.source, cat(trim(each.source), '\n'));
    ASSERT_GT(each.source.size(), 1U);
    ASSERT_FALSE(each.source.starts_with("\uFEFF"));
    ASSERT_NO_THROW(static_cast<void>(Json(each.source).dump())) << "not UTF-8: " << each.seed;
    for (const auto* labels : {&each.tags, &each.specRefs}) {
      ASSERT_EQ(std::ranges::adjacent_find(*labels, std::greater_equal()), labels->end());
    }
  }
}

TEST(CssGenerator, OnlyDamagedCasesHaveParseErrors) {
  size_t broken = 0;
  for (const Case& each : cases()) {
    if (!css::Tree(each.source).hasParseErrors()) continue;
    ++broken;
    ASSERT_TRUE(hasTag(each, "error-recovery")) << each.source;
  }
  EXPECT_GT(broken, cases().size() / 40);
}

TEST(CssGenerator, NthPseudoClassesHoldAnPlusB) {
  size_t checked = 0;
  for (const Case& each : cases()) {
    if (hasTag(each, "error-recovery") || !contains(each.source, "nth-child(")) continue;
    const css::Tree tree(each.source);
    for (uint32_t at = 0; at < tree.size(); ++at) {
      if (!tree.is(at, kFunction, "nth-child")) continue;
      css::Range range{at + 1, at + 1};
      while (range.end < tree.partner(at) && !tree.is(range.end, kIdent, "of")) ++range.end;
      ASSERT_TRUE(css::readAnPlusB(tree, range)) << each.source;
      ++checked;
    }
  }
  EXPECT_GT(checked, 1000U);
}

TEST(CssGenerator, TenThousandCasesReachEveryTagAndRequiredSpec) {
  Names tags;
  Names specs;
  for (const Case& each : std::span(cases()).first(10'000)) {
    tags.insert(each.tags.begin(), each.tags.end());
    specs.insert(each.specRefs.begin(), each.specRefs.end());
  }
  EXPECT_EQ(missing("qualified-rule nesting media-query supports cascade-layer container-query "
                    "property keyframes page font-face scope view-transition anchor-positioning "
                    "import selector declaration custom-property animation nested-at-rule "
                    "counter-style font-tech starting-style position-try",
                    tags),
            "");
  EXPECT_EQ(missing("selectors-4 selectors-5 mediaqueries-5 scroll-animations-1 css-syntax-3 "
                    "css-nesting-1 css-cascade-5 css-cascade-6 css-conditional-5 css-contain-3 "
                    "css-values-4 css-values-5 css-color-4 css-color-5 css-pseudo-4 "
                    "css-anchor-position-1 css-view-transitions-2 css-grid-3 css-animations-2 "
                    "css-transitions-2 css-page-3 css-counter-styles-3 css-fonts-4 css-fonts-5 "
                    "css-variables-2 css-properties-values-api-1",
                    specs),
            "");
}

TEST(CssGenerator, FiftyThousandCasesReachAllThatWebrefLists) {
  Names used;
  for (const Case& each : cases()) {
    if (!hasTag(each, "error-recovery")) collectNames(css::Tree(each.source), used);
  }
  const Json webref = readJson(SOURCE_DIR "/node_modules/@webref/css/css.json");
  std::map<std::string, Names> listed;
  for (const char* kind : {"properties", "atrules", "functions", "selectors"}) {
    for (const Json& feature : webref.at(kind)) {
      const std::string name = feature.at("name");
      // Combinators are listed among the selectors.
      if (isLetter(name.back()) || name.size() > 2) listed[kind].insert(name);
      for (const Json& descriptor : feature.value("descriptors", Json::array())) {
        listed["descriptors"].insert(cat(name, '/', descriptor.at("name").get<std::string>()));
      }
    }
  }
  ASSERT_EQ(listed.size(), 5U);
  for (const auto& [kind, names] : listed) {
    Names absent = names;
    std::erase_if(absent, [&](const std::string& name) { return used.contains(name); });
    RecordProperty(kind, cat(names.size() - absent.size(), " of ", names.size()));
    EXPECT_LE(absent.size(), kind == "functions" ? names.size() / 10 : 0) << join(absent, " ");
  }
}

TEST(CssGenerator, UsesSpecExamplesEvenlyAcrossSpecs) {
  const std::string wrappable = "a { color: red }";
  const std::string importing = "@import 'a';";
  std::vector<SpecExample> examples(50, {"big-1", wrappable});
  examples.push_back({"small-1", importing + '\n'});
  const std::vector<Case> all = casesOf(CssGenerator(SOURCE_DIR, examples), 8000);
  EXPECT_NEAR(shareOf(all, "spec-example"), 0.25, 0.02);
  EXPECT_NEAR(shareOf(all, "small-1"), 0.125, 0.02);
  EXPECT_NEAR(shareOf(all, "spec-mutation"), 0.25 * 0.45, 0.02);
  size_t wrapped = 0;
  for (const Case& each : all) {
    if (!hasTag(each, "spec-example")) continue;
    const bool isSmall = hasTag(each, "small-1");
    const std::string& example = isSmall ? importing : wrappable;
    EXPECT_TRUE(std::ranges::binary_search(each.specRefs, isSmall ? "small-1" : "big-1"));
    if (!hasTag(each, "spec-mutation")) {
      EXPECT_EQ(each.source, example + '\n');
    } else if (hasTag(each, "paired-rule")) {
      EXPECT_TRUE(each.source.starts_with(example + '\n') && each.source.ends_with("}\n"));
    } else {
      ++wrapped;
      EXPECT_TRUE(each.source.starts_with('@') && each.source.ends_with(wrappable + "\n}\n"));
    }
  }
  EXPECT_GT(wrapped, 100U);
}

}  // namespace
}  // namespace fuzzer
