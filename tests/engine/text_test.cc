#include "engine/base/text.h"

#include <gtest/gtest.h>

namespace fuzzer {
namespace {

TEST(Text, FindsOnlyWholeWordsInAList) {
  for (const char* word : {"min", "minmax", "max"}) EXPECT_TRUE(isOneOf(word, "minmax min max"));
  for (const char* word : {"", " ", "mi", "ax", "min max"})
    EXPECT_FALSE(isOneOf(word, "minmax min max")) << word;
}

TEST(Text, SpellsAnyByteInHex) {
  EXPECT_EQ(hexOf('\n') + hexOf('\xE9'), "0ae9");
  EXPECT_EQ(printable("\x1B[\u009B\u00E9\n"), "\\x1b[\\x9b\u00E9\n");
}

TEST(Text, AbridgesBetweenCodePoints) {
  EXPECT_EQ(abridged("a\u00E9", 2), "a…");
  EXPECT_EQ(abridged("a\u00E9", 3), "a\u00E9");
  EXPECT_EQ(abridged("\x80\x80\x80", 2), "…");
}

}  // namespace
}  // namespace fuzzer
