#include "engine/grammar/grammar.h"

#include <gtest/gtest.h>

#include <map>

#include "engine/base/error.h"

namespace fuzzer::grammar {
namespace {

using enum NodeKind;

Catalog catalogOf(std::string_view supplement) {
  Catalog catalog;
  catalog.amend("quantity length px\nquantity angle deg\n<x> = x\n<'list'> = none | <x>#");
  catalog.amend(supplement);
  return catalog;
}

std::string bounds(const Node& node) {
  return cat('{', fixed(node.min, 0), ',', fixed(node.max, 0), '}');
}

// The node in prefix notation.
std::string describe(const Grammar& grammar, NodeId id) {
  static const std::map<NodeKind, std::string> kLabels{
      {kSoftComma, ","}, {kRequiredSpace, "_"}, {kCall, "call"}, {kSequence, "seq"}, {kGlued, "~"},
      {kAllOf, "&&"},    {kAnyOf, "||"},        {kOneOf, "|"},   {kNonEmpty, "!"}};
  const Node& node = grammar.nodes()[id];
  std::string label(kLabels.contains(node.kind) ? kLabels.at(node.kind) : node.text);
  if (node.kind == kReference) label = cat('<', grammar.definition(node).name, '>');
  if (node.kind == kDeclaration) label = cat(grammar.definition(node).declaredName(), ":…");
  if (node.kind == kNumeric) {
    label =
        cat(grammar.quantities()[node.target].name, node.allowsPercentage ? "%" : "", bounds(node));
  }
  if (node.kind == kRepeat) label = cat("*#~"[static_cast<int>(node.separator)], bounds(node));
  for (const Edge& edge : grammar.nodes().edges(node)) label += ' ' + describe(grammar, edge.child);
  return node.edgeCount == 0 ? label : cat('(', label, ')');
}

std::string parsed(std::string_view syntax) {
  Grammar grammar(catalogOf(""));
  return describe(grammar, grammar.compile(syntax));
}

// What a reference stands for.
std::string expanded(std::string_view reference, std::string_view supplement) {
  Grammar grammar(catalogOf(supplement));
  const NodeId id = grammar.compile(reference);
  return describe(grammar, grammar.definition(grammar.nodes()[id]).derivedSingle());
}

testing::AssertionResult isRefused(std::string_view supplement, std::string_view reason) {
  try {
    const Grammar grammar(catalogOf(supplement));
  } catch (const Error& error) {
    if (contains(error.what(), reason)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was accepted";
}

TEST(Syntax, CombinatorsBindInTheOrderOfTheSpec) {
  EXPECT_EQ(parsed("a b | c || d && e f"), "(| (seq a b) (|| c (&& d (seq e f))))");
  EXPECT_EQ(parsed("a||b|c"), "(| (|| a b) c)");
  EXPECT_EQ(parsed("[ a | b ] c ~ d _ e"), "(seq (| a b) (~ c d) _ e)");
}

TEST(Syntax, Multipliers) {
  EXPECT_EQ(parsed("a? b* c+"), "(seq (*{0,1} a) (*{0,inf} b) (*{1,inf} c))");
  EXPECT_EQ(parsed("a{2} b{2,} c{1,4}"), "(seq (*{2,2} a) (*{2,inf} b) (*{1,4} c))");
  EXPECT_EQ(parsed("a#{3} b~+"), "(seq (#{3,3} a) (~{1,inf} b))");
  EXPECT_EQ(parsed("a#?"), "(*{0,1} (#{1,inf} a))");
  EXPECT_EQ(parsed("a+#"), "(#{1,inf} (*{1,inf} a))");
  EXPECT_EQ(parsed("[ a? ]!"), "(! (*{0,1} a))");
}

TEST(Syntax, FunctionsBlocksAndLiterals) {
  EXPECT_EQ(parsed("f( a, b / c )"), "(call f (seq a , b / c))");
  EXPECT_EQ(parsed("f() g ( a )"), "(seq (call f seq) g (() a))");
  EXPECT_EQ(parsed("<x>( a )"), "(call <x> a)");
  EXPECT_EQ(parsed("@a { '[' '|' ']' ; }"), "(seq @a ({} (seq ([] |) ;)))");
  EXPECT_EQ(parsed("<'list':>"), "list:…");
}

TEST(Syntax, Ranges) {
  EXPECT_EQ(parsed("<length>"), "length{-inf,inf}");
  EXPECT_EQ(parsed("<length-percentage [0,∞]>"), "length%{0,inf}");
  EXPECT_EQ(parsed("<angle [-90deg,90deg]>"), "angle{-90,90}");
  EXPECT_EQ(parsed("<length [-∞,-1]>"), "length{-inf,-1}");
}

TEST(Grammar, APropertyReferenceLeavesOutTheOuterList) {
  EXPECT_EQ(expanded("<'list'>", ""), "(| none <x>)");
  EXPECT_EQ(expanded("<'p'>", "<'p'> = [ a b# ]#"), "(seq a (#{1,inf} b))");
  EXPECT_EQ(expanded("<t>", "<t> = a#"), "(#{1,inf} a)");
}

TEST(Grammar, PatternsTakeArguments) {
  EXPECT_EQ(expanded("<p[a, <x>]>", "<p[]> = min-$1 $2 <p[$1, $2]>?"),
            "(seq min-a <x> (*{0,1} <p[a, <x>]>))");
}

TEST(Grammar, TheSupplementAmendsDefinitions) {
  EXPECT_EQ(expanded("<x>", "<x> = a\n# A comment.\n  | b"), "(| a b)");
  EXPECT_EQ(expanded("<x>", "<x> |= y | z\n<x> -= y"), "(| x z)");
  EXPECT_EQ(expanded("<x>", "<x> ~= sample"), "sample");
}

TEST(Grammar, WeightsPassFromRarePartsToWhatNeedsThem) {
  Grammar grammar(catalogOf("weight 0.1 <x> rare"));
  const NodeId id = grammar.compile("a | b^2.5 | f( <x> ) | a rare | a rare?");
  std::vector<uint32_t> weights;
  for (const Edge& edge : grammar.nodes().edges(grammar.nodes()[id])) {
    weights.push_back(grammar.nodes()[edge.child].weight);
  }
  EXPECT_EQ(weights, (std::vector<uint32_t>{100, 250, 10, 10, 100}));
}

TEST(Grammar, RefusesWhatItCannotUse) {
  EXPECT_TRUE(isRefused("<a> = <missing>", "in <a>: <missing> is not defined"));
  EXPECT_TRUE(isRefused("<a> = [ b", "in <a>: expected ]"));
  EXPECT_TRUE(isRefused("<a> = b |", "in <a>: expected a term"));
  EXPECT_TRUE(isRefused("<a> = b & c", "in <a>: expected the end"));
  EXPECT_TRUE(isRefused("<a> = <x [0,1]>", "<x> takes no range"));
  EXPECT_TRUE(isRefused("<a> = ( <a> )", "<a> has no finite derivation"));
  EXPECT_TRUE(isRefused("<x> -= y", "y is not one of the alternatives"));
  EXPECT_TRUE(isRefused("tag t <missing>", "<missing> is not defined"));
  EXPECT_TRUE(isRefused("<a> = b\n<a> binds weight c", "weight is not a quantity"));
  EXPECT_TRUE(isRefused("<a> = b\n<a> excludes <missing>", "in <a>: <missing> is not defined"));
  EXPECT_TRUE(isRefused("wieght 1 <x>", "no known kind"));
}

TEST(Grammar, RefusesWhatHasNoBound) {
  EXPECT_TRUE(isRefused("<a> = " + std::string(100'000, '['), "at most 100 levels of brackets"));
  EXPECT_TRUE(isRefused("<a> = <b[x]>\n<b[]> = x | <b[$1 $1]>", "too long"));
  EXPECT_TRUE(isRefused("<a> = <b[x]>\n<b[]> = x | <b[$1a]> | <b[$1b]>", "too many"));
  EXPECT_TRUE(isRefused("<a> = x{1e99}", "a smaller least count"));
  EXPECT_TRUE(isRefused("<a> = x{3,2}", "a smaller least count"));
  EXPECT_TRUE(isRefused("<a> = x{4096}{4096}{4096}", "no finite derivation"));
  EXPECT_TRUE(isRefused("<a> = <length [2,1]>", "out of order"));
  EXPECT_TRUE(isRefused("weight nan <x>", "expected a number"));
}

TEST(Grammar, QuotesWholeCharacters) {
  EXPECT_TRUE(isRefused(cat("<a> = %", std::string(28, 'x'), "é"), "xx…\""));
}

TEST(Grammar, SpecSlugs) {
  EXPECT_EQ(specSlug("https://drafts.csswg.org/css-color-5/#a/b"), "css-color-5");
  EXPECT_EQ(specSlug("https://drafts.csswg.org/css-color-5/"), "css-color-5");
  EXPECT_EQ(specSlug("https://w3c.github.io/svgwg/svg2-draft/text.html#a"), "svg2-draft");
  EXPECT_EQ(specSlug("https://compat.spec.whatwg.org/#a"), "compat");
}

TEST(Grammar, AScopedNameMeansWhatItDoesInItsScope) {
  const Catalog catalog = Catalog::load(SOURCE_DIR);
  EXPECT_EQ(catalog.entries.at("'clip'").syntax, "<clip/rect()> | auto");
  EXPECT_TRUE(contains(catalog.entries.at("clip/rect()").syntax, "<top>,"));
  EXPECT_TRUE(contains(catalog.entries.at("rect()").syntax, "round"));
}

}  // namespace
}  // namespace fuzzer::grammar
