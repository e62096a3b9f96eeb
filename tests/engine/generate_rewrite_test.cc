#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/generate/css_generator.h"
#include "engine/generate/rewrite_generator.h"
#include "engine/generate/twist.h"
#include "engine/referee/referee.h"

namespace fuzzer {
namespace {

using css::Tree;
using Names = std::set<std::string>;
using Trial = std::function<bool(const Tree&)>;
using enum css::TokenKind;

const RewriteGenerator& generator() {
  static const RewriteGenerator kGenerator(SOURCE_DIR);
  return kGenerator;
}

bool isInvalid(std::string_view source) {
  static const Referee kReferee(SOURCE_DIR);
  return kReferee.judge(source).validity == Validity::kInvalid;
}

size_t percentOf(std::string_view theme, const Trial& trial) {
  size_t count = 0;
  for (size_t index = 0; index < 500; ++index) {
    const std::string source = generator().generate(caseSeed(1, index), theme).source;
    count += trial(Tree(source)) ? 1 : 0;
  }
  return count / 5;
}

std::vector<std::string> declaredIn(const Tree& tree) {
  std::vector<std::string> names;
  for (const css::Item& item : tree.items()) {
    if (item.kind == css::ItemKind::kDeclaration) {
      names.push_back(lowercase(tree.value(item.tokens.begin)));
    }
  }
  return names;
}

Trial has(css::TokenKind kind, const Names& names) {
  return [=](const Tree& tree) {
    for (uint32_t at = 0; at < tree.size(); ++at) {
      if (tree[at].kind == kind && (names.empty() || names.contains(tree.value(at)))) return true;
    }
    return false;
  };
}

Trial declaresSeveral(size_t least) {
  return [=](const Tree& tree) {
    const std::vector<std::string> names = declaredIn(tree);
    return Names(names.begin(), names.end()).size() >= least;
  };
}

bool repeatsAProperty(const Tree& tree) { return !declaresSeveral(declaredIn(tree).size())(tree); }

bool nestsARule(const Tree& tree) {
  return std::ranges::any_of(tree.items(), [](const css::Item& item) {
    return item.hasBlock() && item.parent != css::kNone;
  });
}

bool declaresACustomProperty(const Tree& tree) {
  return std::ranges::any_of(declaredIn(tree), [](auto& name) { return name.starts_with("--"); });
}

TEST(RewriteGenerator, DependsOnTheSeedAlone) {
  const RewriteGenerator other(SOURCE_DIR);
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Case one = generator().generate(seed);
    Case two = other.generate(seed);
    ASSERT_EQ(one.fields(), two.fields());
  }
}

TEST(RewriteGenerator, TagsEachCaseWithTheOneThemeThatGivesItAgain) {
  std::set<std::string_view> reached;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const Case made = generator().generate(seed);
    std::vector<std::string_view> themes = RewriteGenerator::themes();
    std::erase_if(themes, [&](auto theme) { return std::ranges::count(made.tags, theme) == 0; });
    ASSERT_EQ(themes.size(), 1) << made.source;
    ASSERT_EQ(generator().generate(seed, themes[0]).source, made.source);
    reached.insert(themes[0]);
  }
  EXPECT_EQ(reached.size(), RewriteGenerator::themes().size());
}

TEST(RewriteGenerator, MakesSmallAndVariedCases) {
  Names sources;
  size_t small = 0;
  for (size_t index = 0; index < 5000; ++index) {
    const std::string source = generator().generate(caseSeed(1, index)).source;
    ASSERT_TRUE(source.ends_with('\n'));
    small += source.size() <= 200 ? 1 : 0;
    sources.insert(source);
  }
  EXPECT_GT(small, 4700);
  EXPECT_GT(sources.size(), 4900);
}

TEST(RewriteGenerator, EveryThemeIsNearlyAlwaysValid) {
  for (const std::string_view theme : RewriteGenerator::themes()) {
    EXPECT_LE(percentOf(theme, [](const Tree& tree) { return isInvalid(tree.source()); }), 4)
        << theme;
  }
}

TEST(RewriteGenerator, EachThemeDoesWhatItsNameSays) {
  const Trial hasMath =
      has(kFunction, {"calc", "min", "max", "clamp", "round", "mod", "rem", "abs", "hypot"});
  const Trial hasAtRule = has(kAtKeyword, {});
  const std::map<std::string_view, std::pair<size_t, Trial>> least{
      {"shorthands", {85, declaresSeveral(2)}},
      {"longhand-sets", {65, declaresSeveral(3)}},
      {"relatives", {65, declaresSeveral(2)}},
      {"prefixes", {50, [](const Tree& tree) { return contains(tree.source(), "-webkit-"); }}},
      {"lists", {60, has(kComma, {})}},
      {"keyword-names", {20, has(kString, {})}},
      {"values", {100, [](const Tree& tree) { return declaredIn(tree).size() == 1; }}},
      {"repeats", {55, repeatsAProperty}},
      {"overlaps", {95, [](const Tree& tree) { return tree.children(css::kNone).size() > 1; }}},
      {"selectors", {40, has(kFunction, {"is", "where", "not", "has", "nth-child"})}},
      {"layers", {90, has(kAtKeyword, {"layer"})}},
      {"nested-rules", {80, nestsARule}},
      {"conditions", {95, has(kAtKeyword, {"media", "supports", "container"})}},
      {"math", {80, hasMath}},
      {"descriptor-math", {65, [&](const Tree& tree) { return hasAtRule(tree) && hasMath(tree); }}},
      {"colors",
       {80, has(kFunction, {"rgb", "rgba", "hsl", "hwb", "lab", "lch", "oklab", "oklch", "color",
                            "color-mix"})}},
      {"images", {50, has(kFunction, {"linear-gradient", "radial-gradient", "conic-gradient"})}},
      {"cut-values",
       {90,
        [](const Tree& tree) {
          return declaresACustomProperty(tree) && has(kFunction, {"var"})(tree);
        }}},
      {"token-streams", {100, declaresACustomProperty}},
      {"definitions", {100, hasAtRule}},
      {"spellings",
       {50,
        [](const Tree& tree) { return has(kComment, {})(tree) || contains(tree.source(), "\\"); }}},
  };
  for (const std::string_view theme : RewriteGenerator::themes()) {
    const auto& [percent, trial] = least.at(theme);
    EXPECT_GE(percentOf(theme, trial), percent) << theme;
  }
}

TEST(RewriteGenerator, PutsAPropertyBesideEachKindOfRelative) {
  const auto neighboursOf = [](std::string_view property) {
    Names names;
    for (uint64_t seed = 0; seed < 1500; ++seed) {
      const std::string source = generator().generateAbout(seed, property).source;
      for (const std::string& name : declaredIn(Tree(source))) names.insert(name);
    }
    return names;
  };
  EXPECT_TRUE(
      std::ranges::includes(neighboursOf("font"), Names{"line-height", "font-kerning", "all"}));
  EXPECT_TRUE(
      std::ranges::includes(neighboursOf("margin-top"), Names{"margin", "margin-block-start"}));
  EXPECT_TRUE(
      std::ranges::includes(neighboursOf("transform"), Names{"-webkit-transform", "scale"}));
}

TEST(RewriteGenerator, ACaseAboutAPropertyDeclaresIt) {
  for (const std::string_view property :
       {"z-index", "grid", "mask-border", "-webkit-flex", "all"}) {
    for (uint64_t seed = 0; seed < 200; ++seed) {
      const std::string source = generator().generateAbout(seed, property).source;
      ASSERT_GT(std::ranges::count(declaredIn(Tree(source)), property), 0) << source;
    }
  }
}

TEST(RewriteGenerator, RefusesUnknownNames) {
  EXPECT_THROW(generator().generate(1, "nothing"), Error);
  EXPECT_THROW(generator().generateAbout(1, "colour"), Error);
}

TEST(Twist, KeepsAnyStylesheetValid) {
  const CssGenerator plain(SOURCE_DIR);
  size_t changed = 0;
  for (uint64_t seed = 0; seed < 5000; ++seed) {
    const std::string source = plain.generate(seed).source;
    if (isInvalid(source)) continue;
    Random random(seed);
    const std::string twisted = twist(Tree(source), random);
    EXPECT_FALSE(isInvalid(twisted)) << source << twisted;
    changed += twisted != source ? 1 : 0;
  }
  EXPECT_GT(changed, 4000);
}

TEST(Twist, RenamesANameEverywhere) {
  Names names;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::string source = twist(Tree("a{--v:1;top:var(--v)}"), random);
    const Tree tree(source);
    std::vector<std::string> dashed;
    for (uint32_t at = 0; at < tree.size(); ++at) {
      if (tree[at].kind == kIdent && tree.isDashed(at)) dashed.push_back(tree.value(at));
    }
    ASSERT_EQ(dashed.size(), 2) << source;
    EXPECT_EQ(dashed[0], dashed[1]);
    names.insert(dashed[0]);
  }
  EXPECT_GT(names.size(), 30);
}

TEST(Twist, LeavesBrokenTextAlone) {
  Random random(1);
  EXPECT_EQ(twist(Tree(".a { color: 'red"), random), ".a { color: 'red");
}

}  // namespace
}  // namespace fuzzer
