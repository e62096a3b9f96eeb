#include <gtest/gtest.h>

#include <set>

#include "engine/base/text.h"
#include "engine/generate/css_generator.h"
#include "engine/generate/respell.h"
#include "engine/grammar/grammar.h"
#include "engine/meaning/normal_words.h"
#include "engine/meaning/tree_difference.h"

namespace fuzzer::meaning {
namespace {

using css::Tree;

std::string symptoms(std::string_view input, std::string_view output) {
  std::vector<std::string> found;
  for (const Difference& each : treeDifferences(Tree(input), Tree(output))) {
    found.push_back(each.symptom);
  }
  return join(found, "; ");
}

struct Pair {
  std::string_view input;
  std::string_view output;
  std::string_view symptom;
};

void expectAll(std::initializer_list<Pair> pairs, std::string_view open = "",
               std::string_view close = "") {
  for (const auto& [input, output, symptom] : pairs) {
    const std::string first = cat(open, input, close);
    const std::string second = cat(open, output, close);
    EXPECT_EQ(symptoms(first, second), symptom) << first;
    EXPECT_EQ(symptoms(second, first).empty(), symptom.empty()) << second;
  }
}

TEST(TreeDifference, ForgivesTheSpellingOfDeclarations) {
  expectAll(
      {
          {"COLOR:RED!IMPORTANT", "color: red ! important;"},
          {"top:+.50PX;;", "top:/**/5e-1px"},
          {"color:#ABC", "color:#abc"},
          {"content:'a\\62'", "content:\"ab\""},
          {"mask:URL( a.png )", "mask:url('a.png')"},
          {"top:-0", "top:0"},
          {"opacity:1.0", "opacity:1"},
          {"z-index:calc(1.0)", "z-index:calc(1)"},
          {"initial-letter:2.0 1", "initial-letter:2 1"},
          {"top:calc(1px*2 + PI*1px)", "top:CALC( 1px * 2\n+ pi * 1px )"},
          {"animation-name:INHERIT", "animation-name:inherit"},
          {"unicode-range:u+4??,U+0026", "unicode-range:U+400-4FF, U+26"},
          {"--a:", "--a: ;"},
          {"--a:1.0;opacity:var(--a)", "--a:1;opacity:var(--a)"},
          {"--a:1PX/2,#ABC", "--a: 1px / 2, #abc"},
          {"--a:foo+bar", "--a:foo + bar"},
          {"--a:{TOP:0}", "--a:{ top: 0; }"},
          {"top:var(--a,.)", "top:var(--a, .)"},
      },
      "a{", "}");
}

TEST(TreeDifference, ForgivesTheSpellingOfPreludes) {
  expectAll(
      {
          {"a>b~c+d||e,f  g", "a > b ~ c + d || e,\nf\ng"},
          {"a:HOVER:NOT( b )", "a:hover:not(b)"},
          {"[ a |= b I ]", "[a|='b'i]"},
          {":nth-child(EVEN OF.a)", ":nth-child(2n + 0 of .a)"},
          {":lang(EN)", ":lang('en')"},
          {".\\31 0", ".\\0000310"},
          {"@MEDIA PRINT AND (WIDTH>=1PX)", "@media print and (width >= 1px)"},
          {"@container A NOT (WIDTH:1px)", "@container A not (width: 1px)"},
          {"@supports (top:0)and selector(a>b)", "@supports (top: 0) and selector(a > b)"},
          {"@supports (--a:b,)", "@supports (--a: b)"},
          {"@scope(a>b)TO (c)", "@scope (a > b) to (c)"},
          {"@function --f(--a<length>+:1PX)RETURNS <angle>",
           "@function --f(--a <length>+: 1px) returns <angle>"},
      },
      "", "{}");
  expectAll({
      {"@keyframes a{FROM,50.0%{}}", "@keyframes a{from, 50%{}}"},
      {"@import 'a' scope(.a ~ .b)", "@import 'a' scope(.a ~.b);"},
      {"a{top:calc(1px", "a{top:calc(1px)}"},
      {"<!-- a{} -->", "/**/a{}"},
  });
}

TEST(TreeDifference, ForgivesWhitespaceAloneInBrackets) {
  for (const std::string_view sheet :
       {"@media(_){a{b:c}}", "@media not ((_)){}", "@supports f(_){}", "@container style(_){}",
        "@import 'a' supports(_);", "@scope(_){}", "@function --f(_){}", "a:is(_):nth-child(_){}",
        "a{grid:[_] 0/0;mask:url(_)}", "a{--a:(_)[_]{_}calc(_)}"}) {
    for (const std::string_view space : {" ", "\t\f", "\r\n"})
      expectAll({{replaceAll(sheet, "_", space), replaceAll(sheet, "_", "")}});
  }
}

TEST(TreeDifference, ForgivesOtherSpacesOnlyAsAWholeTest) {
  for (const std::string_view space : {"\u00A0", "\v", " \u2003/**/\u3000", "\uFEFF"}) {
    const auto withoutIt = [&](std::string_view sheet) {
      return symptoms(replaceAll(sheet, "_", space), replaceAll(sheet, "_", ""));
    };
    for (const char* sheet : {"@media(_){a{b:c}}", "@supports not ((_)){}", "@container style(_){}",
                              "@import 'a' (_);", "@media(_"})
      EXPECT_EQ(withoutIt(sheet), "") << sheet;
    for (const char* sheet : {"@media(_color){}", "@media(color_){}", "@supports selector(_){}",
                              "@container style(--a:(_)){}", "a{--a:(_)}", "a{--a:media(_)}"})
      EXPECT_NE(withoutIt(sheet), "") << sheet;
  }
}

TEST(TreeDifference, NamesMistakesInDeclarations) {
  expectAll(
      {
          {"margin:var(--a) +2px", "margin:var(--a) + 2px",
           "splits a sign from its number in a value"},
          {"top:calc(1px - (2px))", "top:calc(1px -(2px))",
           "joins a sign to its neighbour in a value"},
          {"--a:- var(--b)", "--a:-var(--b)", "joins a sign to its neighbour in a value"},
          {"--a:1px+ 2px", "--a:1px + 2px", "turns a sign into an operator in a value"},
          {"--a:red,", "--a:red", "drops a comma in a value"},
          {"top:var(--a,)", "top:var(--a)", "drops a comma between brackets"},
          {"--a:b // c", "--a:b", "takes two slashes for a comment in a value"},
          {"z-index:1000", "z-index:1e3", "changes whether a number is an integer in a value"},
          {"--a:1.0;--b:var(--a);order:var(--b)", "--a:1;--b:var(--a);order:var(--b)",
           "changes whether a number is an integer in a value"},
          {"animation:Spin 1s", "animation:spin 1s", "changes the case of a name in a value"},
          {"grid:[A] 1px/1px", "grid:[a] 1px/1px", "changes the case of a name in a value"},
          {"content:counter(A)", "content:counter(a)", "changes the case of a name in a value"},
          {"--a:Spin", "--a:spin", "changes the case of a name in a value"},
          {"mask:element(#ABC)", "mask:element(#abc)", "changes the case of a hash in a value"},
          {"--a:{'B':1}", "--a:{'b':1}", "changes the case of a string in a braced value"},
          {"-\\-A:0", "-\\-a:0", "changes the case of a custom property's name"},
          {"top:--f()", "top:--f ()", "splits a custom function's name from its bracket"},
          {"font:a\\,b", "font:a\\, b", "takes an escaped character for punctuation in a value"},
          {"page:\\31 0", "page:\\31\n 0",
           "takes the space that ends an escape for a separator in a value"},
          {"mask:url(a,b)", "mask:url('a, b')", "rewrites a url in a value"},
          {"unicode-range:U+1E3", "unicode-range:U+1000", "rewrites a unicode range in a value"},
          {"top:calc(1px/-0)", "top:calc(1px/0)", "rewrites a number in a value"},
          {"top:0!important", "top:0", "drops !important"},
          {"top:0;left:0;right:0", "top:0;right:0", "drops a declaration"},
      },
      "a{", "}");
}

TEST(TreeDifference, NamesMistakesInPreludes) {
  expectAll(
      {
          {"a :hover", "a:hover", "drops a space that counts in a selector"},
          {"a/**/.b", "a .b", "adds a space that counts in a selector"},
          {"foreignObject", "foreignobject", "changes the case of a name in a selector"},
          {"#ABC", "#abc", "changes the case of a hash in a selector"},
          {".\\31  a", ".\\31 a",
           "takes the space that ends an escape for a separator in a selector"},
          {"a > |b", "a|b", "misplaces a namespace bar in a selector"},
          {":nth-child(+n)", ":nth-child(+ n)", "rewrites An+B in a selector"},
          {"[a=b \\69]", "[a='b \\69']", "misquotes an attribute selector that has an escape"},
          {"@media (width<=1px)", "@media (width< =1px)",
           "adds a space that counts in a media query"},
          {"@media /*{*/print", "@media", "reads a comment's contents as CSS in a media query"},
          {"@supports not(top:0)", "@supports not (top:0)", "turns a function into a keyword"},
          {"@supports selector(:is(a))", "@supports selector(: is(a))",
           "breaks a selector in an at-rule's prelude"},
          {"@container A (width)", "@container a (width)",
           "changes the case of a name in an at-rule's prelude"},
          {"@layer a.b", "@layer a .b", "adds a space that counts in a value"},
          {"@function --f(--a <length>+)", "@function --f(--a <length> +)",
           "adds a space inside a type's syntax"},
      },
      "", "{}");
}

TEST(TreeDifference, KnowsWhatDependsOnOtherRules) {
  expectAll({
      {"@font-feature-values a{@swash{B:1}}", "@font-feature-values a{@swash{b:1}}",
       "changes the case of a font feature value's name"},
      {"a{--a:.5}@container style(--a:.5){}", "a{--a:0.5}@container style(--a:.5){}",
       "respells a custom property unlike the style query that tests it"},
      {"a{--a:.5}@container style(--a:.5){}", "a{--a:0.5}@container style(--a: 0.5){}"},
      {"@keyfr\\61mes a{cover 0%{}}", "@keyfr \\61mes a{cover  0%{}}",
       "splits an at-rule's name at an escape"},
  });
  EXPECT_EQ(symptoms("@charset \"utf-8\";", "@charset 'utf-8';"), "respells @charset");
}

TEST(TreeDifference, ReportsEachItemButNotTheWakeOfALostBracket) {
  EXPECT_EQ(symptoms(".A{--a:b,}", ".a{--a:b}"),
            "changes the case of a name in a selector; drops a comma in a value");
  EXPECT_EQ(symptoms("a{b:is(c){}top:0}d{}", "a{b:is((c){}top:0}d{}"),
            "turns a rule into a declaration");
}

TEST(TreeDifference, GivesEvidence) {
  const auto found = treeDifferences(Tree("a{top:0;--b:c,}"), Tree("a { top: 0; --b: c; }"));
  ASSERT_EQ(found.size(), 1U);
  const Evidence& evidence = found[0].evidence;
  EXPECT_EQ(evidence.reason, "The output drops a comma in a value: `--b:c,` becomes `--b: c;`.");
  EXPECT_EQ(evidence.property, "--b");
  EXPECT_EQ(evidence.offsets, std::vector<uint32_t>{13});
}

TEST(TreeDifference, TakesAnyDepth) {
  for (const std::string_view opener : {"a{", "a{b:f(", ":nth-child(1 of ", "@supports (--a:"}) {
    std::string deep;
    for (int count = 0; count < 100'000; ++count) deep += opener;
    EXPECT_EQ(symptoms(deep, replaceAll(deep, opener, cat(opener, ' '))), "") << opener;
  }
}

TEST(TreeDifference, FindsNoneInARespellingAndOneInEveryDeletion) {
  const CssGenerator generator(SOURCE_DIR);
  Random random(1);
  for (uint64_t index = 0; index < 10'000; ++index) {
    const std::string source = generator.generate(caseSeed(1, index)).source;
    const Tree tree(source);
    if (tree.hasParseErrors() || tree.items().empty()) continue;
    const std::string other = respell(tree, random);
    // Respelling does not keep the text that a style query compares.
    if (!contains(source, "style(")) {
      EXPECT_EQ(symptoms(source, other), "") << source << other;
    }

    const css::Item& item = tree.items()[random.below(tree.items().size())];
    const std::vector<uint32_t> parts = tree.components(item.head);
    if (parts.empty()) continue;
    const uint32_t lost = parts[random.below(parts.size())];
    const std::string shorter =
        cat(tree.text({0, lost}), "/**/", tree.text({tree.after(lost), tree.size()}));
    EXPECT_NE(symptoms(source, shorter), "") << source << shorter;
  }
}

// The types that a value can hold outside any brackets.
std::set<std::string_view> outerTypes(const grammar::Grammar& grammar, grammar::NodeId start) {
  using enum grammar::NodeKind;
  std::set<std::string_view> types;
  for (std::vector pending{start}; !pending.empty();) {
    const grammar::Node& node = grammar.nodes()[pending.back()];
    pending.pop_back();
    if (node.kind == kNumeric) types.insert(grammar.quantities()[node.target].name);
    if (node.kind == kReference) {
      const grammar::Definition& type = grammar.definition(node);
      // Families, voices and properties are matched in any letter case.
      const bool isCaseless = contains(type.name, "family-name") ||
                              type.name == "animateable-feature" ||
                              type.name == "single-transition-property";
      if (!isCaseless && types.insert(type.name).second && type.syntax != grammar::kNoNode)
        pending.push_back(type.syntax);
    }
    if (node.kind == kCall || node.kind == kBlock) continue;
    for (const grammar::Edge& edge : grammar.nodes().edges(node)) pending.push_back(edge.child);
  }
  return types;
}

TEST(TreeDifference, KnowsEveryPropertyThatTakesANameOrAnInteger) {
  const grammar::Grammar grammar(grammar::Catalog::load(SOURCE_DIR));
  size_t checked = 0;
  for (const grammar::Definition& each : grammar.definitions()) {
    if ((!each.isProperty() && !contains(each.name, "/")) || each.syntax == grammar::kNoNode)
      continue;
    if (each.name == "@media/any-feature") continue;  // It stands for all the others.
    const std::string name = standardName(Tree(each.declaredName()), 0);
    const auto types = outerTypes(grammar, each.syntax);
    EXPECT_TRUE(!types.contains("custom-ident") || takesNames(name)) << each.name;
    EXPECT_TRUE(!types.contains("integer") || takesIntegers(name)) << each.name;
    checked += types.count("custom-ident") + types.count("integer");
  }
  EXPECT_GT(checked, 50U);
}

TEST(Instability, NamesTheKindOfChange) {
  for (const auto& [first, second, symptom] : std::initializer_list<Pair>{
           {"a{--b: \n;}", "a{--b:  \n;}", "changes the space in an empty value"},
           {"a{font:\n1px//**/2 b}", "a{font: 1px //**/2 b}", "moves a comment in a value"},
           {"a{grid: /**/ b\nc}", "a{grid:\n/**/ b\nc}", "lays out a grid anew"},
           {"a{top:1PX}", "a{top:1px}", "respells a number in a value"},
           {"@supports (a:b){}", "@supports (a: b){}", "reformats an at-rule's prelude"},
           {"a{}", "a{}\n", "breaks or indents lines anew between rules"},
           {"", " ", "changes spacing between rules"},
       }) {
    const Difference found = instability(Tree(first), Tree(second));
    EXPECT_EQ(found.symptom, cat(symptom, " on a second run"));
    EXPECT_EQ(found.evidence.before, first);
  }
}

TEST(TreeDifference, WordsADifferenceAtABracketThatTheEndCloses) {
  EXPECT_EQ(symptoms("[a", "[a=b]"), "rewrites the end in a selector");
}

// Each would take minutes if a part were read again for everything that is inside it.
TEST(TreeDifference, ReadsWhatSurroundsManyThingsOnce) {
  const auto times = [](std::string_view part) {
    return replaceAll(std::string(10'000, '%'), "%", part);
  };
  const std::string name(1'000'000, 'a');
  for (const std::string& frame :
       {cat('@', name, '{', times("a%{}"), '}'), cat("a{--b:%", name, '(', times("#a "), ")}"),
        cat("@property --", name, '{', times("b:c;"), "}a{--b:1%}"),
        cat("@supports%(", times("--a:supports("), '!', times(")"), "){}")}) {
    const std::string input = replaceAll(frame, "%", " ");
    EXPECT_EQ(symptoms(input, replaceAll(replaceAll(frame, "1%", "1.0"), "%", "  ")), "");
  }
}

}  // namespace
}  // namespace fuzzer::meaning
