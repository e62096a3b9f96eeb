// The referee against other judges: the generator, a framework, and data in ../shared if it is
// there.
#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/generate/css_generator.h"
#include "engine/referee/referee.h"

namespace fuzzer {
namespace {

const fs::path kRoot = SOURCE_DIR;
const fs::path kShared = kRoot / "../shared/data";

// Properties whose syntax has grown since web-platform-tests called some of their values invalid.
const std::map<std::string, std::string_view> kGrownSince{
    {"align-items", "Box Alignment 3 lets `first` or `last` follow `baseline`"},
    {"justify-items", "Box Alignment 3 lets `first` or `last` follow `baseline`"},
    {"animation-delay", "it is now a shorthand for a start delay and an end delay"},
    {"caret-color", "a second colour is that of the text under the caret"},
    {"column-span", "Multi-column 2 adds `auto`"},
    {"column-width", "it now takes any <box-size>, and so a percentage"},
    {"line-clamp", "`auto` is new, and the number of lines is optional"},
    {"outline-color", "UI 4 adds `auto`"},
    {"text-shadow", "Text Decoration 4 adds a spread distance"},
};

TEST(RefereeAgreement, WebPlatformTests) {
  if (!fs::exists(kShared / "validity.json")) GTEST_SKIP() << "needs ../shared/data";
  const Referee referee(kRoot);
  const Json entries = readJson(kShared / "validity.json");
  size_t right = 0;
  size_t invalid = 0;
  size_t setAside = 0;
  std::vector<std::string> calledValid;
  for (const Json& entry : entries) {
    const std::string source = textAt(entry, "css");
    const Validity validity = referee.judge(source).validity;
    const bool isValid = entry.at("valid").get<bool>();
    right += validity == (isValid ? Validity::kValid : Validity::kInvalid) ? 1 : 0;
    invalid += isValid ? 0 : 1;
    if (isValid || validity != Validity::kValid) continue;
    const size_t name = source.find('{') + 1;
    if (kGrownSince.contains(source.substr(name, source.find(':') - name))) {
      ++setAside;
    } else {
      calledValid.push_back(source);
    }
  }
  RecordProperty("right", cat(right, " of ", entries.size()));
  RecordProperty("invalid called valid",
                 cat(calledValid.size(), " of ", invalid, ", and ", setAside, " set aside"));
  EXPECT_GE(100 * right, 99 * entries.size());
  EXPECT_LT(200 * calledValid.size(), invalid - setAside) << join(calledValid, "\n");
}

TEST(RefereeAgreement, RealBugsThatRejectValidCss) {
  if (!fs::exists(kShared / "real-bugs.json")) GTEST_SKIP() << "needs ../shared/data";
  const Referee referee(kRoot);
  size_t count = 0;
  for (const Json& bug : readJson(kShared / "real-bugs.json")) {
    const std::string kind = textAt(bug, "kind");
    if (bug.contains("disputed") || (kind != "rejects-valid" && kind != "hang")) continue;
    ++count;
    const Verdict verdict = referee.judge(textAt(bug, "css"));
    EXPECT_EQ(verdict.validity, Validity::kValid) << textAt(bug, "id") << ": " << verdict.reason;
  }
  EXPECT_GT(count, 0U);
}

TEST(RefereeAgreement, WhatTheGeneratorMeansToBeValidIs) {
  const Referee referee(kRoot);
  const CssGenerator generator(kRoot);
  std::vector<std::string> sources;
  for (size_t index = 0; index < 100'000; ++index) {
    Case each = generator.generate(caseSeed(1, index));
    if (!std::ranges::binary_search(each.tags, "error-recovery")) {
      sources.push_back(std::move(each.source));
    }
  }
  RecordProperty("cases", cat(sources.size()));
  const std::clock_t start = std::clock();
  for (const std::string& source : sources) {
    ASSERT_TRUE(referee.isValid(source)) << source << referee.judge(source).reason;
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  RecordProperty("microseconds", fixed(1e6 * seconds / static_cast<double>(sources.size()), 1));
}

TEST(RefereeAgreement, AllThreeAnswersAgreeOnDamagedCases) {
  const Referee referee(kRoot);
  const CssGenerator generator(kRoot);
  size_t invalid = 0;
  for (size_t index = 0; index < 50'000; ++index) {
    const Case each = generator.generate(caseSeed(2, index));
    if (!std::ranges::binary_search(each.tags, "error-recovery")) continue;
    const Verdict verdict = referee.judge(each.source);
    const css::Tree tree(each.source);
    const bool isValid = verdict.validity == Validity::kValid;
    invalid += isValid ? 0 : 1;
    ASSERT_EQ(referee.isValid(each.source), isValid) << each.source;
    ASSERT_LE(verdict.offset, each.source.size()) << each.source;
    ASSERT_FALSE(isValid && tree.hasParseErrors()) << each.source;
    // A comment that is not closed may lie outside every item.
    if (!tree.tokens().back().isUnclosed) {
      ASSERT_EQ(referee.faultyItems(tree).empty(), isValid) << each.source;
    }
  }
  EXPECT_GT(invalid, 2'000U);
}

TEST(RefereeAgreement, BootstrapHasOnlyVendorExtensions) {
  const std::string source = readText(kRoot / "node_modules/bootstrap/dist/css/bootstrap.css");
  const Verdict verdict = Referee(kRoot).judge(source);
  EXPECT_EQ(verdict.validity, Validity::kUnknown) << verdict.reason;
  EXPECT_PRED2(contains, verdict.reason, "vendor extension");
}

}  // namespace
}  // namespace fuzzer
