#include "engine/triage/family.h"

#include <gtest/gtest.h>

#include <set>

#include "engine/base/text.h"
#include "engine/oracle/roundtrip.h"
#include "engine/triage/known_set.h"

namespace fuzzer {
namespace {

using Behaviour = std::function<Result(const Call&)>;

// The four tools' names, around any behaviour.
class FakeRunner final : public Runner {
 public:
  explicit FakeRunner(Behaviour behaviour) : behaviour_(std::move(behaviour)) {}
  const std::vector<AdapterSpec>& adapters() const override { return adapters_; }
  bool offers(size_t, Operation) const override { return true; }
  std::string ask(std::string_view) override { return ""; }
  Result run(const Call& call) override {
    Result result = behaviour_(call);
    result.tool = adapters_[call.adapter].name;
    result.operation = call.operation;
    return result;
  }

 private:
  Behaviour behaviour_;
  std::vector<AdapterSpec> adapters_ = {
      {"postcss"}, {"prettier-css"}, {"lightningcss"}, {"oxc-css-parser"}};
};

struct Example {
  std::string family;
  std::string source;
  std::string lightning;  // The tools' messages, where they reject.
  std::string oxc;
};

const std::vector<Family>& families() {
  static const auto kFamilies = loadFamilies({SOURCE_DIR "/data/families.json"});
  return kFamilies;
}

Results resultsOf(const Example& example) {
  const Status oxcStatus =
      contains(example.oxc, "dashed") ? Status::kAcceptedWithErrors : Status::kRejected;
  return {{.tool = "postcss"},
          {.tool = "prettier-css"},
          {.status = example.lightning.empty() ? Status::kAccepted : Status::kRejected,
           .message = example.lightning,
           .tool = "lightningcss"},
          {.status = example.oxc.empty() ? Status::kAccepted : oxcStatus,
           .message = example.oxc,
           .tool = "oxc-css-parser"}};
}

FamilyClaim claimOf(const Example& example, bool errorsOutliveTheShape = false) {
  const Results results = resultsOf(example);
  FakeRunner runner(
      [&](const Call& call) { return errorsOutliveTheShape ? results[call.adapter] : Result(); });
  return classify(families(), example.source, results, runner);
}

const std::string kToken = "Unexpected token ";
const std::vector<Example> kExamples = {
    {"compound:selectors-column-combinator+container-query-name-only", "@container a{b||c{}}",
     kToken + "Delim('|')", "expect token `<ident>`, but found `{`"},
    {"selectors-column-combinator", "a || b{}", kToken + "in namespace selector: Delim('|')", ""},
    {"container-query-name-only", "@container card {}", "",
     "expect token `<ident>`, but found `{`"},
    {"property-initial-value-validation", "@PROPERTY --a{initial-value:1}", kToken + "Number { }",
     ""},
    {"selectors-reference-combinator", "a /for/ b{}", "Invalid dangling combinator in selector",
     ""},
    {"pseudo-before-marker-chain", "a::before::marker{}", "Invalid state", ""},
    {"shadow-parts-multiple-ident", "::part(a b){}", "", "expect token `)`, but found `<ident>`"},
    {"color-profile-device-cmyk", "@color-profile device-cmyk{}", "",
     "dashed identifier is expected"},
    {"container-query-list", "@container (a),(b){}", kToken + "Comma", ""},
    {"container-query-var-threshold", "@container (a>var(--b)){}", kToken + "Function(\"var\")",
     ""},
    {"anchor-position-anchored-container-query", "@container anchored(a){}",
     kToken + "Function(\"anchored\")", ""},
    {"link-params-url-param", "a{b:url('c' param(--d,e))}", kToken + "Function(\"param\")", ""},
    {"var-in-url", "a{b:url(var(--c))}", kToken + "BadUrl(\"var(--c\")", ""},
    {"scope-relative-selector", "@scope (a){> b{}}", "Invalid empty selector", ""},
    {"scope-empty-root", "@scope ( ){}", "", "simple selector is expected"},
    {"late-import-order", "a{}@import 'b';",
     "@import rules must precede all rules aside from @charset", ""},
    {"invalid-double-class-dot", "a..b{}", "Expected identifier in class selector, got Delim('.')",
     ""},
    {"invalid-media-query-list-recovery", "@media a;b{}", kToken + "Semicolon", ""},
    {"invalid-media-query-list-comma-recovery", "@media &a,b{}", kToken + "Comma",
     "expect token `<ident>`, but found `&`"},
    {"nested-var-reference", "a{b:var(var(--c))}", kToken + "Function(\"var\")", ""},
    {"invalid-dynamic-property-name", "a{var(--b):c;}", kToken + "Semicolon", ""},
    {"invalid-font-family-punctuation", "a{font-family:b!,c}", kToken + "Delim('!')", ""},
    {"page-slot-pseudo", "@page::slot(a){}", kToken + "Colon", ""},
    {"page-slot-rule", "@page{@slot a{}}", "Unknown at rule: @slot", ""},
    {"page-top-margin-rule", "@page{@top{}}", "Unknown at rule: @top", ""},
    {"scroll-driven-keyframe-range", "@keyframes a{entry 0%{}}", "",
     "expect token `:`, but found `<percentage>`"},
};

TEST(Families, EachClaimsItsOwnKindAndOnlyWhenItIsTheCause) {
  std::set<std::string> seen;
  for (const Example& example : kExamples) {
    seen.insert(example.family);
    EXPECT_TRUE(claimOf(example).key.starts_with(cat("family:", example.family, '|')))
        << example.source;
    EXPECT_EQ(claimOf(example, true).key, "") << example.source;
    Example quoted = example;
    quoted.source = cat("z{content:\"", example.source, "\"}/*", example.source, "*/");
    EXPECT_EQ(claimOf(quoted).key, "") << example.source;
  }
  EXPECT_EQ(seen.size(), 26U);
  EXPECT_EQ(families().size(), 26U);
}

TEST(KnownSet, KnowsACompoundByItsParts) {
  const auto filed = [](const Example& example) {
    return Observation{example.source, resultsOf(example), claimOf(example)};
  };
  const Observation compound = filed(kExamples[0]);
  KnownSet known;
  known.add(filed(kExamples[1]));
  EXPECT_FALSE(known.covers(compound.source, compound.results, compound.family));
  known.add(filed(kExamples[2]));
  EXPECT_TRUE(known.covers(compound.source, compound.results, compound.family));
}

// postcss rejects "bad". lightningcss and Prettier's formatter both write `output`.
std::vector<Finding> roundTrip(Oracle oracle, const std::string& input, const Result& output) {
  FakeRunner runner([&](const Call& call) {
    if (call.adapter == 0 && contains(call.source, "bad")) return Result{Status::kRejected, "bad"};
    const bool writes =
        call.operation == Operation::kFormat || (call.adapter == 2 && output.output);
    return writes ? output : Result();
  });
  Tally tally;
  static const Referee kReferee(SOURCE_DIR);
  return oracle({{.source = input}}, {Examiner(runner, kReferee, {}), Patience::kFull, tally});
}

TEST(RoundTrips, CatchAPlantedBadOutputAndPassAGoodOne) {
  for (const Oracle oracle : {judgeLightningRoundTrip, judgePrettierRoundTrip}) {
    const std::vector<Finding> caught = roundTrip(oracle, "a{}\n", {.output = "bad{}"});
    ASSERT_EQ(caught.size(), 1U);
    EXPECT_EQ(caught[0].testCase.source, "bad{}\n");
    EXPECT_EQ(caught[0].roundTrip->originalCase.source, "a{}\n");
    EXPECT_TRUE(roundTrip(oracle, "a{}\n", {.output = "a {}\n"}).empty());
    EXPECT_TRUE(roundTrip(oracle, "bad{}\n", {.output = "bad {}\n"}).empty())
        << "the input had it already";
  }
}

TEST(RoundTrips, BlameAFormattersFailureOnItsInput) {
  for (const Status failure : {Status::kRejected, Status::kCrashed, Status::kTimedOut}) {
    const std::vector<Finding> caught =
        roundTrip(judgePrettierRoundTrip, "a{}\n", {failure, "oops\nmore"});
    ASSERT_EQ(caught.size(), 1U);
    EXPECT_EQ(caught[0].roundTrip->oracle, "prettier-format-crash");
    EXPECT_EQ(caught[0].testCase.source, "a{}\n");
    EXPECT_EQ(caught[0].results[1].status,
              failure == Status::kTimedOut ? failure : Status::kCrashed);
    EXPECT_EQ(caught[0].results[1].message, "formatter: oops");
  }
}

}  // namespace
}  // namespace fuzzer
