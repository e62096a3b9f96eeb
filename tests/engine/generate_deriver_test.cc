#include <gtest/gtest.h>

#include <set>

#include "engine/base/error.h"
#include "engine/css/token.h"
#include "engine/generate/deriver.h"
#include "engine/generate/seeds.h"

namespace fuzzer {
namespace {

using Texts = std::set<std::string>;

grammar::Catalog catalogOf(std::string_view supplement) {
  grammar::Catalog catalog;
  catalog.amend("quantity integer\nquantity length px em\nquantity angle deg turn");
  catalog.amend(supplement);
  return catalog;
}

// All that 2,000 derivations give.
Texts derived(std::string_view syntax, std::string_view supplement = "", size_t budget = 100,
              Layout layout = Layout::kOneLine) {
  grammar::Grammar grammar(catalogOf(supplement));
  const grammar::NodeId start = grammar.compile(syntax);
  Texts texts;
  Random random(1);
  for (int count = 0; count < 2000; ++count) {
    CssWriter out(layout);
    Provenance provenance;
    Deriver(grammar, {.budget = budget}, random, out, provenance).derive(start);
    texts.insert(std::move(out).finish());
  }
  return texts;
}

TEST(Deriver, GivesEveryCombinationAndNoOther) {
  EXPECT_EQ(derived("a | b c"), (Texts{"a", "b c"}));
  EXPECT_EQ(derived("a && b"), (Texts{"a b", "b a"}));
  EXPECT_EQ(derived("a || b"), (Texts{"a", "b", "a b", "b a"}));
  EXPECT_EQ(derived("a#{2,3}"), (Texts{"a, a", "a, a, a"}));
  EXPECT_EQ(derived("[ a? b? ]!"), (Texts{"a", "b", "a b"}));
  EXPECT_EQ(derived("a | b^0"), Texts{"a"});
}

TEST(Deriver, LeavesOutCommasThatSeparateNothing) {
  EXPECT_EQ(derived("f( a? , b? , c? )"),
            (Texts{"f()", "f(a)", "f(b)", "f(c)", "f(a, b)", "f(a, c)", "f(b, c)", "f(a, b, c)"}));
  EXPECT_EQ(derived("<'p':> ;", "<'p'> = a? , b , c?"),
            (Texts{"p: b;", "p: a, b;", "p: b, c;", "p: a, b, c;"}));
  EXPECT_EQ(derived("g() , ( a )"), Texts{"g(), (a)"});
}

TEST(Deriver, GlueJoinsOnlyItsOwnParts) {
  EXPECT_EQ(derived("x a? ~ b? y"), (Texts{"x y", "x a y", "x b y", "x ab y"}));
  EXPECT_EQ(derived("x [ '.' ~ a ]~{2}"), Texts{"x .a.a"});
}

TEST(Deriver, HonoursRanges) {
  EXPECT_EQ(derived("<integer [2,4]>"), (Texts{"2", "3", "4"}));
  EXPECT_EQ(derived("<integer [7,7]>"), Texts{"7"});
  for (const std::string& text : derived("<angle [-90deg,90deg]>")) {
    EXPECT_TRUE(text.ends_with("deg") && std::abs(std::stod(text)) <= 90) << text;
  }
  Texts units;
  for (const std::string& text : derived("<length-percentage [0,∞]>")) {
    EXPECT_GE(std::stod(text), 0) << text;
    units.insert(text.substr(css::tokenize(text).front().valueBegin));
  }
  EXPECT_EQ(units, (Texts{"%", "em", "px"}));
}

TEST(Deriver, MathFunctionsAreTyped) {
  constexpr std::string_view kMath =
      "<f()> = f( <operand> )\n<g()> = g( <operand> )\nmath angle->integer <f()>\n"
      "math length->length <g()>";
  size_t calls = 0;
  for (const std::string& text : derived("<integer>", kMath)) {
    if (!contains(text, "(")) continue;
    ++calls;
    EXPECT_TRUE(text.starts_with("f(") && (text.ends_with("deg)") || text.ends_with("turn)")))
        << text;
  }
  EXPECT_GT(calls, 10U);
  for (const std::string& text : derived("<integer-token>", kMath))
    EXPECT_FALSE(contains(text, "("));
}

TEST(Deriver, ABlockHoldsWhatItsRuleSays) {
  constexpr std::string_view kRules =
      "<@a> = @a { <contents> }\n<item> = i : j ;\nholding <item> <@a>\n<@a> needs k : l ;";
  EXPECT_EQ(derived("<@a>", kRules, 11), (Texts{"@a { k: l; }", "@a { k: l; i: j; }"}));
  EXPECT_EQ(derived("<@a>", kRules, 0, Layout::kIndented), Texts{"@a {\n  k: l;\n}"});
  EXPECT_EQ(derived("<@a>", kRules, 0, Layout::kMinified), Texts{"@a{k:l}"});
}

TEST(Deriver, EndsEvenWhenRecursionIsFavoured) {
  for (const std::string& text : derived("<t>", "<t> = a | ( <t> <t> <t> <t> <t> <t> )^50", 20)) {
    EXPECT_LT(text.size(), 400U);
  }
}

TEST(Seeds, AreSplitAtTheirHoles) {
  grammar::Grammar grammar(catalogOf(""));
  const auto seeds =
      parseSeeds("/* seed: s-1 s-2; t */\na { b: ${c} }\n/* seed: s-3 */ d", grammar);
  ASSERT_EQ(seeds.size(), 2U);
  EXPECT_EQ(seeds[0].specs, (std::vector<std::string>{"s-1", "s-2"}));
  EXPECT_EQ(seeds[0].tags, std::vector<std::string>{"t"});
  ASSERT_EQ(seeds[0].pieces.size(), 2U);
  EXPECT_EQ(seeds[0].pieces[0].text, "a { b: ");
  EXPECT_EQ(grammar.nodes()[seeds[0].pieces[0].hole].text, "c");
  EXPECT_EQ(seeds[0].pieces[1].text, " }");
  EXPECT_THROW(parseSeeds("/* seed: s */ ${a", grammar), Error);
}

}  // namespace
}  // namespace fuzzer
