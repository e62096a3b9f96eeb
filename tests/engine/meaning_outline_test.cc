#include <gtest/gtest.h>

#include "engine/meaning/outline.h"

namespace fuzzer::meaning {
namespace {

std::string symptom(std::string_view source, std::string_view outline) {
  const auto found = misparse(css::Tree(source), outline);
  return found ? found->symptom : "";
}

TEST(Outline, ForgivesConventions) {
  EXPECT_EQ(symptom("a{b:c /**/; }", "br0,13d2,5"), "");
  EXPECT_EQ(symptom("a{b:c /**/; }", "br0,13d2,11"), "");
  EXPECT_EQ(symptom("a{b:\\63 }", "br0,9d2,7"), "");
  EXPECT_EQ(symptom("\uFEFFa{}", "br3,6"), "");
  EXPECT_EQ(symptom("a{};", "br0,3"), "");
  EXPECT_EQ(symptom("@a{b:c}d{}", "bA0,7r7,10"), "");
}

TEST(Outline, ConvertsUtf16Units) {
  EXPECT_EQ(symptom("é😀{b:c}", "ur0,8d4,7"), "");
  EXPECT_NE(symptom("é😀{b:c}", "br0,8d4,7"), "");
}

TEST(Outline, NamesMisparses) {
  EXPECT_EQ(symptom("a{--b:c{}}", "br0,10r2,9"), "reads a declaration as a rule");
  EXPECT_EQ(symptom("a{b:c;d:e}", "br0,10d2,9"), "reads past the end of a declaration");
  EXPECT_EQ(symptom("a{b:c;d:e}", "br0,10d6,9"), "overlooks a declaration");
  EXPECT_EQ(symptom("a{b:url(;)}", "br0,11d2,9"), "ends a rule or declaration early, at a url");
  EXPECT_EQ(symptom("<!-- a{}", "br0,8"), "starts a rule at an HTML comment marker");
  EXPECT_EQ(symptom("a{}/*b{}*/", "br0,3r5,8"), "starts a rule at a comment");
  EXPECT_EQ(symptom("a{}b{}", "br0,6r3,6"), "reads past the end of a rule");
}

TEST(Outline, GivesEvidence) {
  const Evidence evidence =
      misparse(css::Tree("a{--b:c{}}"), "br0,10r2,9").value_or(Difference{}).evidence;
  EXPECT_EQ(evidence.reason,
            "The parser sees a rule `--b:c{}` where CSS Syntax has a declaration `--b:c{}`.");
  EXPECT_EQ(evidence.property, "--b");
  EXPECT_EQ(evidence.offsets, std::vector<uint32_t>{2});
}

TEST(Outline, SurvivesAnyText) {
  for (const std::string_view outline :
       {"", "x", "br", "br0", "br0,", "bq0,1", "br0,99999999999"}) {
    EXPECT_EQ(symptom("a{}", outline), "") << outline;
  }
  EXPECT_EQ(symptom("é{}", "ur0,3r900,7"), "starts a rule at the end");
}

}  // namespace
}  // namespace fuzzer::meaning
