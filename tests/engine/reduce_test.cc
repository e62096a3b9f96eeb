#include <gtest/gtest.h>

#include <functional>

#include "engine/base/hash.h"
#include "engine/base/text.h"
#include "engine/generate/css_generator.h"
#include "engine/reduce/reducer.h"

namespace fuzzer::reduce {
namespace {

struct Reduced {
  std::string text;
  uint64_t attempts;
};

Reduced run(std::string text, const Predicate& passes, Limits limits = {}) {
  Reducer reducer(std::move(text), limits);
  while (const auto candidate = reducer.next()) {
    EXPECT_TRUE(isSimpler(*candidate, reducer.best()));
    if (passes(*candidate)) reducer.accept();
  }
  return {reducer.best(), reducer.attempts()};
}

// A bug in a tool that, like most, also insists on well-formed CSS.
Predicate wellFormedWith(std::string part) {
  return [part = std::move(part)](std::string_view text) {
    return contains(text, part) && !css::Tree(text).hasParseErrors();
  };
}

bool hasDeclarationWithCalc(std::string_view text) {
  const css::Tree tree(text);
  return !tree.hasParseErrors() && std::ranges::any_of(tree.items(), [&](const css::Item& item) {
    return item.kind == css::ItemKind::kDeclaration &&
           std::ranges::any_of(tree.components(item.head), [&](uint32_t token) {
             return tree.is(token, css::TokenKind::kFunction, "calc");
           });
  });
}

TEST(Reducer, OneBugComesToOneSpelling) {
  for (const char* source : {
           ".x > y { color: red; width: calc(1px + 2em) !important }\n",
           "@media print { @layer z { #id { --long-name: 1 CALC(var(--y)) } } }\n",
           "p,q{margin:0}\r\n/* c */ r { & s { top: min(1px, \\63 alc(3%)), calc(2) } }\n",
       }) {
    EXPECT_EQ(run(source, hasDeclarationWithCalc).text, "{a:calc()}\n") << source;
  }
}

TEST(Reducer, WorksOnBrokenCss) {
  const auto hasBadString = [](std::string_view text) {
    return std::ranges::count(css::tokenize(text), css::TokenKind::kBadString, &css::Token::kind) >
           0;
  };
  EXPECT_EQ(run("a { b: ( ] \"oops\n c: d } } @x [\n", hasBadString).text, "\"\n");
}

TEST(Reducer, KeepsToWholePartsWhenAsked) {
  EXPECT_EQ(run("p { top: 0 }\n.x, .y:bug { color: red; }\n", wellFormedWith(":bug"),
                {Depth::kWholeParts})
                .text,
            ".y:bug { }\n");
}

TEST(Reducer, CutsNamesOnlyWithBytes) {
  const Predicate hasX = [](std::string_view text) { return contains(text, "é"); };
  EXPECT_EQ(run("wéz{}\n", hasX).text, "wéz\n");
  EXPECT_EQ(run("wéz{}\n", hasX, {Depth::kSpans}).text, "é\n");
}

// Only these texts pass, so that no other pass can find a way from one to the next.
Predicate oneOf(std::vector<std::string_view> texts) {
  return [texts = std::move(texts)](auto text) { return std::ranges::count(texts, text) > 0; };
}

void expectOnlyWithBytes(const std::string& source, std::string_view smaller) {
  EXPECT_EQ(run(source, oneOf({smaller})).text, source);
  EXPECT_EQ(run(source, oneOf({smaller}), {Depth::kSpans}).text, smaller);
}

TEST(Reducer, DeletesASpanAcrossBrackets) { expectOnlyWithBytes("p{q:f(1)}r{s:2}", "p{q:2}"); }

TEST(Reducer, DeletesTwoDistantPieces) {
  expectOnlyWithBytes("p,q{r:s;t:u}", "pq{r:st:u}");
  expectOnlyWithBytes("p{0%,q{é}}", "p{%,q{}}");
}

TEST(Reducer, ReplacesASpanByOneCharacter) {
  expectOnlyWithBytes("p>q+1{}", "*1{}");
  expectOnlyWithBytes("p{q:f()}", ";");
}

TEST(Reducer, GoesToBytesOnlyFromTheFixedPointOfTokens) {
  // `y,1px` is a dead end, which the first round would reach before the second respells `1px`.
  EXPECT_EQ(run("xy,1px;", oneOf({"xy,1px", "y,1px", "xy,0"}), {Depth::kSpans}).text, "xy,0");
}

TEST(Reducer, TriesNoSpansInALongText) {
  std::string source;
  for (int name = 0; name < 200; ++name) source += cat('n', name, ' ');
  EXPECT_LT(run(source, oneOf({}), {Depth::kSpans}).attempts, 5 * source.size());
}

TEST(Reducer, AddsAFinalNewlineOnlyIfItPasses) {
  for (const auto& [source, wanted] : {std::pair("a", "a\n"), {"a\n", "a\n"}, {"b", "b"}}) {
    std::string text = source;
    addFinalNewline(text, oneOf({"a\n", "a\n\n"}));
    EXPECT_EQ(text, wanted);
  }
}

TEST(Reducer, StopsAtTheCap) {
  EXPECT_EQ(run("a { b: c; d: e }\n", [](auto) { return false; }, {.maxAttempts = 5}).attempts, 5U);
}

TEST(Reducer, NeverExposesABom) {
  EXPECT_EQ(run("a \uFEFF\n", [](auto text) { return contains(text, "\uFEFF"); }).text,
            " \uFEFF\n");
}

TEST(Reducer, TakesLogarithmicallyManyStepsOnALongSheet) {
  std::string source;
  for (int rule = 0; rule < 4000; ++rule)
    source += cat(".r", rule, rule == 2731 ? ":bug" : "", "{top:0}\n");
  const Reduced reduced = run(source, wellFormedWith(":bug"));
  EXPECT_EQ(reduced.text, ":bug{}\n");
  EXPECT_LT(reduced.attempts, 80U);
}

TEST(Reducer, TakesLogarithmicallyManyStepsOnADeepNest) {
  for (const auto& [open, close] : {std::pair("a{", "}"), std::pair("f(", ")")}) {
    std::string source = "a{b:";
    for (int depth = 0; depth < 5000; ++depth) source += open;
    source += "bug";
    for (int depth = 0; depth < 5000; ++depth) source += close;
    const Reduced reduced = run(source + "}\n", [](auto text) { return contains(text, "bug"); });
    EXPECT_EQ(reduced.text, "bug\n");
    EXPECT_LT(reduced.attempts, 100U);
  }
}

TEST(Reducer, ComesCloseToADepthThatIsNeededInFewSteps) {
  std::string source;
  for (int depth = 0; depth < 9000; ++depth) source += cat('f', depth, '(');
  const Reduced reduced = run(source, [](auto text) { return css::Tree(text).depth() >= 3000; });
  EXPECT_LT(css::Tree(reduced.text).depth(), 3150U);
  EXPECT_LT(reduced.attempts, 1000U);
}

TEST(Reducer, EndsAtAFixedPointUnderAnyPredicate) {
  const CssGenerator generator(SOURCE_DIR);
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const std::string source = generator.generate(seed).source;
    const Predicate arbitrary = [&](auto text) { return hashOf(cat(seed, text)) % 40 == 0; };
    const Limits limits{seed % 2 == 0 ? Depth::kTokens : Depth::kSpans};
    const std::string once = run(source, arbitrary, limits).text;
    EXPECT_TRUE(once == source || arbitrary(once));
    EXPECT_EQ(run(once, arbitrary, limits).text, once);
  }
}

}  // namespace
}  // namespace fuzzer::reduce
