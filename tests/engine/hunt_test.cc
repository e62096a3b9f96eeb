#include <gtest/gtest.h>

#include "engine/base/error.h"
#include "engine/generate/dictionary.h"
#include "engine/generate/mutate.h"
#include "engine/hunt/experience.h"
#include "engine/hunt/schedule.h"
#include "engine/triage/rewrite.h"
#include "engine/triage/topic.h"

namespace fuzzer::hunt {
namespace {

using Texts = std::vector<std::string>;

Traits pathsOf(std::string_view source) { return pathTraits(css::Tree(source)); }

TEST(Dictionary, ReadsAflsForms) {
  EXPECT_EQ(parseDictionary("# c\r\n\r\n\"a\"\r\n  kw@2 = \"\\\\\\\"\\x41\"\nbinary=\"\\xff\"\n"),
            (Texts{"a", "\\\"A"}));
  for (const char* bad : {"a", "a \"b\"", "\"", "\"a", R"("\n")", R"("\x4")"})
    EXPECT_THROW(parseDictionary(bad), Error) << bad;
}

TEST(Mutation, CutsAStylesheetIntoPiecesInTheirRules) {
  EXPECT_EQ(cutIntoPieces("@import 'a';@media print{a{a:1;b:2;c:3;d:4;e:5;b{}}}"),
            (Texts{"@import 'a';\n", "@media print{a{a:1;b:2;c:3;d:4;}}\n",
                   "@media print{a{e:5;}}\n", "@media print{a{b{}}}\n"}));
}

TEST(Mutation, TakesAnyTextAndUsesTheDonorAndTheWords) {
  Random random(1);
  const Texts words = {"word"};
  std::string all;
  for (int round = 0; round < 300; ++round) {
    for (const char* parent : {"a{top:0}", "", "}", "@a"})
      all += mutate(parent, "b{left:min(1px)}", words, random);
  }
  for (const char* part : {"word", "top:min(1px)", "left:min(1px);top"})
    EXPECT_TRUE(contains(all, part)) << part;
}

TEST(Traits, IgnoreWhatTheAuthorChooses) {
  EXPECT_EQ(pathsOf(".a{top:1px}"), pathsOf(".other { TOP: 7em }"));
  EXPECT_NE(pathsOf("a{top:1px}"), pathsOf("a{top:calc(1px)}"));
  EXPECT_TRUE(editTraits(css::Tree("a { top: 1.0px }"), css::Tree("a{top:1px}")).empty());
  EXPECT_FALSE(editTraits(css::Tree("a{top:calc(1px)}"), css::Tree("a{top:1px}")).empty());
}

TEST(Experience, AvoidsOnlyTheTraitThatKeepsCrashing) {
  Experience experience;
  for (int round = 0; round < 50; ++round) experience.learn(pathsOf("a{top:0}"), Lesson::kNothing);
  for (int round = 0; round < 2; ++round)
    experience.learn(pathsOf("a{top:abs(0%)}"), Lesson::kFatal);
  EXPECT_TRUE(experience.expectsKnownCause(pathsOf("b{left:abs(0%)}")));
  EXPECT_FALSE(experience.expectsKnownCause(pathsOf("a{top:0}")));
  EXPECT_GT(experience.noveltyOf(pathsOf("a{left:0}")), experience.noveltyOf(pathsOf("a{top:0}")));
}

TEST(Schedule, FollowsYieldAndGivesUpWhatHasDriedUp) {
  Schedule schedule(2, 1);
  Random random(1);
  const auto shareOfFirst = [&] {
    int picks = 0;
    for (int round = 0; round < 100; ++round)
      picks += schedule.pick(random, true).source == 0 ? 1 : 0;
    return picks;
  };
  schedule.record({0, 0}, 3, 9);
  schedule.record({1, 0}, 3, 1);
  EXPECT_GT(shareOfFirst(), 75);
  for (int round = 0; round < 30; ++round) schedule.record({0, 0}, 1, 0);
  EXPECT_LT(shareOfFirst(), 25);
}

TEST(Topic, JoinsTheWaysOfWritingOneFeature) {
  EXPECT_EQ(topicOf("@media(color=round(1)){}"), topicOf("@import''(min(0px)<width)"));
  EXPECT_EQ(topicOf(".btn-*{}"), topicOf(".col-*{}"));
  EXPECT_EQ(topicOf("<!--"), topicOf("-->"));
  EXPECT_NE(topicOf("@container a,a{}"), topicOf("@container anchored(fallback){}"));
  EXPECT_EQ(topicOf("a{top:round(1px)}"), "");
}

TEST(Rewrite, NamesOneMistakeAlikeInEveryProperty) {
  const auto identityOf = [](std::string_view input, const char* output) {
    return describeRewrite(input, {.charge = Charge::kWritesInvalid, .result = {.output = output}})
        .identity;
  };
  EXPECT_EQ(identityOf("a{width:calc(-1px)}", "a{width:-1px}"),
            identityOf("a{gap:min(-1%)}", "a{gap:-1%}"));
  EXPECT_EQ(identityOf("a{border-top:0;border-top-color:red}", "a{}"),
            identityOf("a{border-left:0;border-color:red}", "a{}"));
  EXPECT_NE(identityOf("a{border-image:none}", "a{border-image:}"),
            identityOf("a{mask-border:none}", "a{mask-border:}"));
}

}  // namespace
}  // namespace fuzzer::hunt
