#include <gtest/gtest.h>

#include <array>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/css/tree.h"

namespace fuzzer::css {
namespace {

using namespace std::string_view_literals;

std::string repeated(std::string_view text, size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

// Each item as its kind's initial and its trimmed head, with its children in braces.
std::string outline(const Tree& tree, uint32_t parent = kNone) {
  std::vector<std::string> parts;
  for (const uint32_t index : tree.children(parent)) {
    const Item& item = tree.items()[index];
    parts.push_back(cat("AQDI"[static_cast<int>(item.kind)], '(',
                        tree.text(tree.trimmed(item.head)), item.isImportant ? ")!" : ")",
                        item.hasBlock() ? cat('{', outline(tree, index), '}') : ""));
  }
  return join(parts, " ");
}

std::optional<AnPlusB> anPlusB(std::string_view source) {
  const Tree tree(source);
  return readAnPlusB(tree, tree.all());
}

TEST(Tree, TellsNestedRulesFromDeclarations) {
  EXPECT_EQ(outline(Tree("a{b:c ! IMPORTANT;d:hover{e:f}@g h;}")),
            "Q(a){D(c)! Q(d:hover){D(f)} A(h)}");
  EXPECT_EQ(outline(Tree("a{--b:c{d} e;f:{g}}")), "Q(a){D(c{d} e) D({g})}");
  EXPECT_EQ(outline(Tree("--a:b{} c{}")), "I(--a:b) Q(c){}");
}

TEST(Tree, RecoversFromErrors) {
  EXPECT_EQ(outline(Tree("a{b;c:(;};d:e")), "Q(a){I(b) D((;};d:e)}");
  for (const auto* source : {"a{", "a{}}", "a", "a{b:'c\n}", "a{b:url(c d)}", "/*", "a{b:\\\n}"}) {
    EXPECT_TRUE(Tree(source).hasParseErrors()) << source;
  }
  EXPECT_FALSE(Tree("<!-- @a; b{;c:d;;} -->").hasParseErrors());
}

TEST(Tree, IsLosslessOnAnyText) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"a", "e",  "1",  "-",    "+", ".",      "\\", "\"",   "'", "url(", "(",
       ")", "[",  "]",  "{",    "}", ";",      ":",  "@",    "#", "/*",   "*/",
       " ", "\n", "\r", "\0"sv, "é", "\u00A0", "😀", "<!--", "!"});
  Random random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string source;
    for (size_t count = random.below(24); count > 0; --count) source += random.pick(kPieces);
    const Tree tree(source);
    uint32_t offset = 0;
    for (const Token& token : tree.tokens()) {
      ASSERT_TRUE(token.begin == offset && token.end > offset) << source;
      ASSERT_FALSE(isContinuationByte(source[offset])) << source;
      offset = token.end;
    }
    ASSERT_EQ(offset, source.size());
    for (const Item& item : tree.items()) {
      const Range outer =
          item.parent == kNone ? tree.all() : tree.inside(tree.items()[item.parent].block);
      ASSERT_TRUE(outer.begin <= item.tokens.begin && item.tokens.end <= outer.end) << source;
    }
  }
}

TEST(Tree, TakesAnyDepthOfNesting) {
  constexpr uint32_t kDepth = 100'000;
  const std::string rules = repeated("a{", kDepth) + repeated("}", kDepth);
  const Tree tree(rules);
  ASSERT_EQ(tree.items().size(), kDepth);
  EXPECT_EQ(tree.items().back().parent, kDepth - 2);
  EXPECT_FALSE(tree.hasParseErrors());
  const std::string unclosed = "a{b:" + repeated("f([", kDepth);
  EXPECT_EQ(Tree(unclosed).items().size(), 2U);
}

// Each of these would take minutes if a failed declaration were read to the end of its block.
TEST(Tree, ReadsLongRunsOfRulesThatStartLikeDeclarations) {
  constexpr uint32_t kCount = 100'000;
  EXPECT_EQ(Tree("a{" + repeated("b:c{}", kCount)).items().size(), kCount + 1);
  EXPECT_EQ(Tree("a{" + repeated("b:{}", kCount)).items().size(), kCount + 1);
}

TEST(AnPlusB, ReadsEachWayOfSplittingTheTokens) {
  for (const auto* source : {"2n-1", "2n -1", "2n- 1", "2n - 1", "+2\\6e-1", "2N/**/-1"}) {
    EXPECT_EQ(anPlusB(source), (AnPlusB{2, -1})) << source;
  }
  EXPECT_EQ(anPlusB("+/**/n"), (AnPlusB{1, 0}));
  for (const auto* source :
       {"", "+", "+ n", "+-n", "2n 1", "2n + +1", "2.0n", "n-", "n-a", "+odd"}) {
    EXPECT_EQ(anPlusB(source), std::nullopt) << source;
  }
}

}  // namespace
}  // namespace fuzzer::css
