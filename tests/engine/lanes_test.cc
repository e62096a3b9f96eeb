#include <gtest/gtest.h>

#include "engine/base/error.h"
#include "tests/engine/planted_lane.h"

namespace fuzzer {
namespace {

class LanesTest : public testing::TestWithParam<bool> {
 protected:
  void TearDown() override { fs::remove(marker_); }

  std::vector<Results> replay(const std::vector<std::string>& sources) const {
    std::vector<Results> all;
    lanes_.replay(
        sources.size(), [&](size_t index) { return Probe{sources[index]}; },
        [&](size_t, Observation each) { all.push_back(std::move(each.results)); });
    return all;
  }

  std::vector<std::string> faultyOutcomes(const std::vector<std::string>& sources) const {
    std::vector<std::string> outcomes;
    for (const Results& results : replay(sources)) {
      EXPECT_EQ(results[0].status, Status::kAccepted);
      outcomes.push_back(cat(nameOf(results[1].status), ':', results[1].message));
    }
    return outcomes;
  }

  Lanes lanes_ = openLanes(plantedSetup(GetParam()));
  std::string marker_ = cat(testing::TempDir(), "css-fuzzer-marker-", getpid());
};

INSTANTIATE_TEST_SUITE_P(ForkedAndCold, LanesTest, testing::Bool());

TEST_P(LanesTest, BlamesTheExactCallAndGoesOn) {
  const std::vector<std::string> expected = {
      "accepted:",       "crashed:last words",  "rejected:no",
      "crashed:SIGSEGV", "crashed:exit code 7", "timed_out:Timed out after 100ms",
      "accepted:"};
  EXPECT_EQ(faultyOutcomes({"a", "abort", "reject", "segv", "exit", "spin", "b"}), expected);
  EXPECT_EQ(faultyOutcomes({"reject"}), std::vector<std::string>{"rejected:no"});
}

TEST_P(LanesTest, RedoesNoCallAfterADeath) {
  const std::vector<Results> results = replay({"a", "abort", "b"});
  // The smoke parse was call 0. A successor that made these calls again would count from there.
  EXPECT_EQ(results[0][0].output, "1");
  EXPECT_EQ(results[2][0].output, "3");
  EXPECT_EQ(replay({"c"})[0][0].output, "1");
}

TEST_P(LanesTest, ADeathThatDoesNotRecurIsNoCrash) {
  EXPECT_EQ(faultyOutcomes({"abort-once " + marker_}), std::vector<std::string>{"accepted:"});
  EXPECT_EQ(lanes_.pool().stats().recoveries, 1U);
}

TEST_P(LanesTest, AKillFromOutsideIsNoCrash) {
  EXPECT_EQ(faultyOutcomes({"kill-once " + marker_}), std::vector<std::string>{"accepted:"});
  EXPECT_EQ(lanes_.pool().stats().recoveries, 1U);
}

TEST_P(LanesTest, ReducesThroughDeaths) {
  const std::string source = "a { b: c } @media x { d { e: f(1, segv) g } }\n";
  const auto minimized = lanes_.run(MinimizeJob{{source, replay({source})[0]}, {}});
  ASSERT_TRUE(minimized);
  EXPECT_EQ(minimized->source, "segv\n");
  EXPECT_EQ(minimized->results[1].status, Status::kCrashed);
}

TEST(Lanes, ReportsAHangOnlyWithTheFullTimeout) {
  const Lanes lanes = openLanes(plantedSetup());
  const std::string source = "a { b: c spin }\n";
  const auto minimized = lanes.run(MinimizeJob{lanes.run(ReplayJob{{{source}}})[0], {}});
  ASSERT_TRUE(minimized);
  EXPECT_EQ(minimized->source, "spin\n");
  EXPECT_EQ(minimized->results[1].status, Status::kTimedOut);
}

TEST(Lanes, ASpareFromAnEarlierJobTakesOver) {
  const Lanes lanes = openLanes(plantedSetup());
  lanes.run(ReplayJob{{{"abort"}}});
  lanes.run(ReplayJob{{{"a"}, {"b"}, {"c"}}});
  lanes.run(ReplayJob{{{"abort"}}});
  EXPECT_GE(lanes.pool().stats().forks, 3U);
  EXPECT_EQ(lanes.run(ReplayJob{{{"reject"}}})[0].results[1].status, Status::kRejected);
}

TEST(Lanes, APauseInEveryNewProcessMakesOneSuspectAtMost) {
  ScanJob job{.oracle = "chosen", .given = std::vector<Case>(10, {.source = "compile"})};
  job.given.push_back({.source = "spin"});
  job.given.push_back({.source = "spin"});
  Tally suspects;
  for (const Finding& finding : openLanes(plantedSetup()).run(job).findings)
    ++suspects[finding.testCase.source];
  EXPECT_LE(suspects["compile"], 1U);
  EXPECT_EQ(suspects["spin"], 2U);
}

std::string failureWith(std::string kind) {
  LaneSetup setup = plantedSetup();
  setup.adapters.push_back({"third", std::move(kind), "", "", 1, true});
  try {
    openLanes(setup).run(DescribeJob());
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Lanes, RefusesToStartWithoutEveryTool) {
  EXPECT_EQ(failureWith("absent"),
            "every adapter must accept a trivial rule, but:\n  third: unsupported: not installed");
  EXPECT_EQ(failureWith("dies"), "the adapter third could not start: exit code 9");
}

}  // namespace
}  // namespace fuzzer
