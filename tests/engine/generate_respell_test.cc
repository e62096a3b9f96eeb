#include <gtest/gtest.h>

#include <set>

#include "engine/base/text.h"
#include "engine/generate/css_generator.h"
#include "engine/generate/respell.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;

// The decoded tokens, with whitespace wherever it can mean something.
std::vector<std::string> meaningOf(std::string_view source) {
  const css::Tree tree(source);
  std::vector<std::string> parts;
  bool spaced = false;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const css::Token& token = tree[at];
    spaced |= token.kind == kWhitespace;
    if (token.isTrivia()) continue;
    const std::set kNeverNeedSpace{kComma, kSemicolon, kOpenCurly, kCloseCurly, kCloseParen};
    if (std::exchange(spaced, false) && !kNeverNeedSpace.contains(token.kind)) {
      parts.emplace_back(" ");
    }
    if (tree.is(at, kFunction, "url")) {
      const std::vector<uint32_t> arguments = tree.components(tree.inside(at));
      if (arguments.size() == 1) {
        parts.push_back("url " + tree.value(arguments.front()));
        at = tree.partner(at);
        continue;
      }
    }
    const bool keepsCase = token.kind == kString || token.kind == kHash || tree.isDashed(at);
    std::string part = cat(static_cast<int>(token.kind), token.isId ? " id " : " ",
                           keepsCase ? tree.value(at) : lowercase(tree.value(at)));
    if (token.isNumeric()) part += cat(' ', fixed(tree.number(at), token.isInteger ? 0 : 6));
    parts.push_back(token.kind == kUrl ? "url " + tree.value(at) : part);
  }
  return parts;
}

std::set<std::string> spellingsOf(std::string_view source) {
  const css::Tree tree(source);
  std::set<std::string> spellings;
  Random random(1);
  for (int count = 0; count < 3000; ++count) spellings.insert(respell(tree, random));
  return spellings;
}

bool canBecome(std::string_view source, std::string_view part) {
  return std::ranges::any_of(spellingsOf(source),
                             [&](const std::string& text) { return contains(text, part); });
}

TEST(Respell, KeepsTheDecodedTokens) {
  const CssGenerator generator(SOURCE_DIR);
  Random random(2);
  size_t changed = 0;
  for (uint64_t index = 0; index < 5000; ++index) {
    const std::string source = generator.generate(caseSeed(2, index)).source;
    const std::string other = respell(css::Tree(source), random);
    changed += other != source ? 1 : 0;
    ASSERT_EQ(meaningOf(other), meaningOf(source)) << source << other;
  }
  EXPECT_GT(changed, 4000U);
}

TEST(Respell, HasEveryKindOfSpelling) {
  EXPECT_TRUE(canBecome("a{top:0}", "\\61 {"));
  EXPECT_TRUE(canBecome("a{top:0}", "TOP"));
  EXPECT_TRUE(canBecome("a{top:0}", "/**/"));
  EXPECT_TRUE(canBecome("a{top:1px}", "+1px"));
  EXPECT_TRUE(canBecome("a{top:1.5px}", "15e-1px"));
  EXPECT_TRUE(canBecome("a{b:\"it's\"}", "'it\\'s'"));
  EXPECT_TRUE(canBecome("a{b:url(c)}", "url(\"c\")"));
  EXPECT_TRUE(canBecome("a{b:url('c')}", "url(c)"));
}

TEST(Respell, KeepsLetterCaseWhereItMatters) {
  EXPECT_FALSE(canBecome(".x#x{animation:x --x()}", "X"));
  EXPECT_FALSE(canBecome("@font-feature-values f{@swash{x:1}}", "X"));
}

TEST(Respell, LeavesTextThatIsReadAsWritten) {
  for (const std::string_view kept : {"--x: a 1.5}", "unicode-range:U+1e3}"}) {
    for (const std::string& text : spellingsOf(cat("a{", kept))) EXPECT_TRUE(text.ends_with(kept));
  }
  EXPECT_EQ(spellingsOf("@charset \"utf-8\";").size(), 1U);
  EXPECT_EQ(spellingsOf("a { b: 'c\n}").size(), 1U);
  EXPECT_FALSE(canBecome("a{b:url('c')}", "(/*"));
  EXPECT_FALSE(canBecome(":nth-child(2n + 1){}", "+1"));
}

}  // namespace
}  // namespace fuzzer
