#include "engine/referee/referee.h"

#include <gtest/gtest.h>

#include <initializer_list>

#include "engine/base/text.h"

namespace fuzzer {
namespace {

using enum Validity;
using Texts = std::initializer_list<std::string_view>;

const Referee& referee() {
  static const Referee kReferee(SOURCE_DIR);
  return kReferee;
}

// Each text is put in place of the `%` in `frame`.
void expectAll(Validity expected, std::string_view frame, Texts texts) {
  for (const std::string_view text : texts) {
    const std::string source = replaceAll(frame, "%", text);
    const Verdict verdict = referee().judge(source);
    EXPECT_EQ(verdict.validity, expected) << source << "\n" << verdict.reason;
    EXPECT_EQ(referee().isValid(source), expected == kValid) << source;
    EXPECT_TRUE(verdict.url.starts_with("https://")) << source;
  }
}

void expectIn(std::string_view frame, Texts valid, Texts invalid) {
  expectAll(kValid, frame, valid);
  expectAll(kInvalid, frame, invalid);
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t index = 0; index < count; ++index) all += text;
  return all;
}

TEST(Referee, WhatIsOnlyRecoveredFromIsNotValid) {
  expectIn(
      "%", {"", "/**/", "<!-- a{} -->", "a{;;color:red;;}", "@import 'a'"},
      {"a{", "a{}/*", "a{content:'b\n}", "a{}}", "a{color}", "a", "a{--b:(]}", "a{--b:url(c d)}",
       "a{-->}", "a{};", "@media screen,{}", "@media a b{}", "@-x-y{a{b:'\n}}"});
  expectAll(kUnknown, "%{}", {":is(a, 1)", ":where(::before)", "::before:is(.a, :hover)"});
}

TEST(Referee, RulesKeepTheirOrder) {
  expectIn("%",
           {"@charset \"utf-8\";@layer a;@import 'b';@import 'c';@namespace 'd';a{}@layer e;",
            "@media print{}@else{}"},
           {"a{}@import 'b';", "@namespace 'a';@import 'b';", "@import 'a';@layer b;@import 'c';",
            " @charset \"utf-8\";", "@charset 'utf-8';", "@layer a{}@import 'b';", "a{}@else{}"});
}

TEST(Referee, BlocksHoldOnlyWhatTheyMay) {
  expectIn("%",
           {"a{b{}>c{}@media print{color:red}}", "@scope{color:red;>a{}@keyframes b{}}",
            "@media print{@page{margin:0;@top-left{content:'a'}}}", "@keyframes a{0%,to{top:0}}"},
           {"@media print{color:red}", "@media print{@import 'a';}", ">a{}", "a{@keyframes b{}}",
            "@top-left{}", "@keyframes a{b{}}", "@keyframes a{101%{}}", "a{src:url(b)}",
            "@keyframes a{to{top:0!important}}", "@keyframes a{to{animation:b}}", "@unheard-of;",
            "@media print;"});
}

TEST(Referee, Selectors) {
  expectIn("%{}",
           {"a>b~c+d e", "a.b#c[d|=e i]:hover", "*|a", ":nth-child(2n + 1 of .a)", ":not(:has(>a))",
            ":is()", "a ::before", "::after::marker", "::part(a):checked::before:hover", "a&"},
           {"a>",
            "a>>b",
            ". a",
            "a/**/b",
            "#1",
            "[a=1]",
            "[a~ =b]",
            ": hover",
            ":unheard-of",
            "a,",
            ":nth-child(2 n)",
            ":not()",
            ":has(:has(a))",
            ":has(:not(:has(a)))",
            "::before a",
            ".a*",
            "::before.a",
            "::marker::before",
            "::slotted(a):hover",
            ":not(::before)",
            "::part(a):first-child",
            "svg|a"});
  expectIn("@namespace svg 'a';%{}", {"svg|a", "[svg|b]"}, {"SVG|a", "svg| a"});
}

TEST(Referee, Preludes) {
  expectIn("%{}",
           {"@media", "@media not print and (1px<=width<2em)", "@media (unheard-of) or f(x)",
            "@supports not (a:b)", "@container a, (width>0)", "@layer a.b", "@page a:first"},
           {"@media (a) and (b) or (c)", "@media print or (a)", "@media and", "@supports a",
            "@container none", "@layer a, b", "@layer a .b", "@layer a.initial", "@keyframes none",
            "@keyframes ''", "@counter-style disc", "@function --f(--a, --a)"});
}

TEST(Referee, Descriptors) {
  expectIn("@font-face{%}", {"font-family:a;src:url(b)"}, {"font-family:a", "src:url(b)"});
  expectIn("@font-face{font-family:a;src:url(b);%}",
           {"unicode-range:U+1e3,u+4??,U+0-7F", "font-stretch:50% 200%"},
           {"unicode-range:U+2-1", "unicode-range:U+110000", "unicode-range:U+?1", "color:red",
            "font-display:inherit", "font-display:var(--a)", "font-display:swap!important"});
  expectIn("@counter-style a{%}", {"range:1 2,infinite 0", "additive-symbols:2 a,1 b"},
           {"range:2 1", "additive-symbols:1 a,1 b"});
}

TEST(Referee, InitialValuesSuitTheirSyntax) {
  expectIn("@property --a{inherits:false;%}",
           {"syntax:'*'", "syntax:'<integer>';initial-value:calc(1 + 2)",
            "syntax:'<color># | b+';initial-value:b b", "syntax:' <length>+ ';initial-value:1vw 0"},
           {"", "syntax:'<length>'", "syntax:'<length>';initial-value:red", "syntax:a",
            "syntax:'<length>';initial-value:1em", "syntax:'<size>';initial-value:1px",
            "syntax:'b';initial-value:B", "syntax:'b#';initial-value:b,", "syntax:''",
            "syntax:'*';initial-value:var(--b)", "syntax:'*';initial-value:inherit"});
}

TEST(Referee, Combinators) {
  expectIn("a{%}",
           {"border:red 1px", "BORDER:\\73olid", "box-shadow:inset 0 0 red", "margin:0 0 0 0",
            "font:normal normal 1px/2 a b,serif", "animation:none none"},
           {"border:red red", "box-shadow:inset", "box-shadow:0 red 0", "margin:0 0 0 0 0",
            "top:", "font:1px", "unheard-of:1", "top:0!important 0", "top:0!unimportant"});
}

TEST(Referee, CommasAreLeftOutWhereTheySeparateNothing) {
  expectIn("a{background:%}", {"linear-gradient(red,tan)", "rgb(1,2,3)", "none,red"},
           {"linear-gradient(,red,tan)", "linear-gradient(red,,tan)", "linear-gradient(0 red,tan)",
            "rgb(1,2,3,)", ",red", "none,"});
}

TEST(Referee, NumbersHaveTypesAndRanges) {
  expectIn("a{%}", {"top:0", "order:+1", "width:calc(-1px)", "font-style:oblique .25turn"},
           {"top:1", "top:1s", "order:1.0", "rotate:0", "width:-1px", "font-style:oblique 2rad",
            "top:1\\%", "font-weight:1001"});
}

TEST(Referee, MathIsTyped) {
  expectIn("a{width:%}",
           {"calc(1px*2/(3 + pi))", "min(1%,2em)", "calc(1px*1s/2ms)", "calc(sin(1deg)*1px)",
            "clamp(none,1px,2%)", "round(up,1px,2px)", "calc-size(auto,size/2)",
            "calc(anchor-size(width)/2)"},
           {"calc(1px+2px)", "calc(1px+ 2px)", "calc(1px + 2)", "calc(0)", "calc(1px*1px)",
            "calc()", "min(1px,1s)", "calc(sin(1px)*1px)", "round(1px)", "calc-size(any,size)",
            "calc(1px 2px)", "calc(anchor(top))", "sign(1px)"});
  expectIn("a{%}", {"opacity:abs(-1%)", "order:round(1.5)", "rotate:atan2(1px,2px)"},
           {"border-width:calc(1px + 1%)", "opacity:calc(1 + 1%)", "rotate:atan2(1px,2s)"});
}

TEST(Referee, ChannelKeywordsBelongToRelativeColors) {
  expectIn("a{color:%}", {"rgb(from red b calc(r*2) 1%/alpha)", "lch(from red l c 1deg)"},
           {"rgb(r g b)", "rgb(from red h s l)", "hsl(from red calc(h + 1deg) s l)",
            "rgb(from rgb(calc(r) 0 0) r g b)", "#12345"});
}

TEST(Referee, SubstitutionsAndWideKeywords) {
  expectIn("a{%}",
           {"top:inherit", "top:a var(--b,) c", "top:f(env(a 1))", "top:--f(1)", "top:attr(a px,0)",
            "top:if(media(print):1;else:2)", "all:var(--a)", "--a:", "--a:{;}b", "--a:!important"},
           {"margin:0 inherit", "top:var(a)", "top:var()", "top:var(--a) var(--b c)", "top:if(a)",
            "--a:var(1)", "--a:b!c", "--:a", "top:var(--a){}", "unheard-of:var(--a)"});
}

TEST(Referee, ConstraintsInProse) {
  expectIn("a{%}",
           {"grid-template-areas:'a a .' 'a a b'", "clip-path:path('M0 0a1 1 0 011-1z')",
            "transition:none 1s", "font-family:a serif", "font-feature-settings:'liga'"},
           {"grid-template-areas:'a a' 'a b'", "grid-template:'a' 'b c'", "grid-row:span auto",
            "clip-path:path('L0 0')", "clip-path:path('M0')", "transition:none,top",
            "font-family:serif a", "font-feature-settings:'lig'", "counter-reset:a none",
            "will-change:a,default", "text-align:'ab'", "content:image-set(image-set('a'))"});
}

TEST(Referee, VendorExtensionsAreUnknown) {
  expectAll(kUnknown, "%",
            {"a{-moz-b:c}", "a{display:-ms-grid}", "a{top:-o-calc(1)}", "::-moz-a{}", "@-ms-a{b:c}",
             "a{-webkit-mask-composite:xor}"});
  expectIn("%", {"a{-webkit-transform:none}"}, {"a{-webkit-line-clamp:0}", ".-a-b>{}"});
}

TEST(Referee, SaysWhereAndWhy) {
  const auto expect = [](std::string_view source, uint32_t offset, std::string_view reason,
                         std::string_view section) {
    const Verdict verdict = referee().judge(source);
    EXPECT_EQ(verdict.offset, offset) << source;
    EXPECT_EQ(verdict.reason, reason);
    EXPECT_TRUE(verdict.url.ends_with(section)) << verdict.url;
  };
  expect("a{-o-b:c;top:0 red;left:a}", 15, "unexpected `red` in the value of `top`",
         "#propdef-top");
  expect("a{width:-1px}", 8, "`-1px` is out of range, in the value of `width`", "#propdef-width");
  expect("a{top:calc(1px + 2)}", 11,
         "`1px + 2` adds values of different types, in the value of `top`", "#typedef-calc-sum");
  expect("a{colr:red}", 2, "`colr` is not a known property or descriptor here", "#error-handling");
  expect("a:hovr{}", 1, "unexpected `:hovr` in the selector", "#grammar");
  expect("a{}@import 'b';", 3, "`@import` is not allowed here", "import");
  expect("a{top:calc(1px}", 1, "`{` is not closed", "#error-handling");
}

TEST(Referee, CitesTheLeastOrdinaryConstruct) {
  const auto cited = [](std::string_view source) { return referee().judge(source).url; };
  EXPECT_PRED2(contains, cited("a{top:0}"), "#propdef-top");
  EXPECT_PRED2(contains, cited("a{top:0;color:oklch(0 0 0)}"), "#funcdef-oklch");
  EXPECT_PRED2(contains, cited("@container a,b{c{top:0}}"), "#at-ruledef-container");
  EXPECT_PRED2(contains, cited("@media (a b){}"), "#typedef-general-enclosed");
  EXPECT_PRED2(contains, cited("@media (width){}"), "#descdef-media-width");
  EXPECT_PRED2(contains, cited("<!-- a{top:0}"), "css-syntax-3");
}

TEST(Referee, ListsFaultyItemsButNotWhatIsInThem) {
  const css::Tree tree("a{top:0;top:b;-o-c:d} 1{top:b} @media print{e{left:f}}");
  EXPECT_EQ(referee().faultyItems(tree), (std::vector<uint32_t>{2, 3, 4, 8}));
}

// Each of these would outlast the test run if the work were exponential, or overflow the stack.
TEST(Referee, DeepInputIsMatchedOrUnknown) {
  const auto nested = [](std::string_view open, std::string_view core, size_t depth) {
    return cat(repeated(open, depth), core, std::string(depth, ')'));
  };
  for (const auto& [depth, validity] : {std::pair(90, kValid), std::pair(100'000, kUnknown)}) {
    expectAll(validity, "a{top:%}",
              {nested("calc(1px + ", "1px", depth), nested("var(--a,", "0", depth),
               cat("calc", nested("(", "1px", depth))});
    expectAll(validity, "a{color:%}", {nested("color-mix(red,", "red", depth)});
    expectAll(validity, "%{}",
              {nested(":is(", "a", depth), cat("@media ", nested("(", "a", depth))});
  }
  expectAll(kInvalid, "a{color:%}", {nested("rgb(from ", "0", 90)});
  expectAll(kInvalid, "%{}", {nested(":not(", "1", 90)});
  expectAll(kValid, "%", {repeated("a{", 100'000) + repeated("}", 100'000)});
  expectAll(kValid, "a{--b:%}", {nested("(", "", 100'000)});
  EXPECT_PRED2(contains, referee().judge(nested(":not(", "a", 101) + "{}").reason, "100 brackets");
}

TEST(Referee, LongInputIsMatched) {
  expectAll(kValid, "%a{}", {repeated("a,", 50'000), repeated("a ", 50'000)});
  expectAll(kValid, "a{%}",
            {cat("animation:", repeated("none none 1s,", 10'000), "a"),
             cat("background:", repeated("0 0,", 10'000), "red"),
             cat("grid-template-rows:", repeated("[a] 1px ", 10'000))});
}

TEST(Referee, ChecksAConstraintOnAListOfAnyLength) {
  const std::string rows = repeated("'a b' ", 3000);
  expectIn("a{grid-template-areas:%}", {rows}, {rows + "'a'", "'b a' " + rows});
  expectIn("a{grid:%}", {rows + "/ 1px"}, {rows + "'b a' / 1px"});
  const std::string compounds = repeated("a ", 3000);
  expectIn(":has(%){}", {compounds}, {compounds + ":has(a) a"});
  const std::string layers = repeated("a.", 3000);
  expectIn("@layer %;", {layers + "a"}, {layers + "initial.a"});
}

TEST(Referee, TriesEachPartOfARegisteredSyntaxOnce) {
  const std::string frame = cat("@property --a{inherits:true;syntax:'",
                                repeated("<length>+|a#|", 5000), "a+|<number>+';initial-value:%}");
  expectIn(frame, {repeated("0 ", 5000) + "1", "a a"}, {repeated("1px ", 5000) + "1"});
}

}  // namespace
}  // namespace fuzzer
