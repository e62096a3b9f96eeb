// The parts of the browser judge that need no browser.
#include <gtest/gtest.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/meaning/browser/document.h"
#include "engine/meaning/browser/feature_query.h"
#include "engine/meaning/browser/staging.h"
#include "engine/meaning/browser/values.h"
#include "engine/meaning/browser/witnesses.h"

namespace fuzzer::meaning::browser {
namespace {

using Texts = std::vector<std::string>;

// It keeps everything, and knows no shorthand.
const AskBrowser kAgreeable = [](std::string_view line) {
  const Json request = Json::parse(line);
  Json answers = Json::array();
  for (const std::string question : request.at("questions")) {
    answers.push_back(question[0] == 'l' ? question.substr(1, question.size() - 2) : "1");
  }
  return jsonLine({{"answers", answers}});
};

struct Surveyed {
  explicit Surveyed(std::string_view source) : sheet(source, chromium) {
    chromium.settle();
    sheet.readAnswers();
  }

  Chromium chromium{kAgreeable};
  Sheet sheet;
};

// The documents for the last rule of the source.
Texts documentsFor(std::string_view source, bool isCrowded = false) {
  const Surveyed surveyed(source);
  const auto witnesses = witnessesOf(surveyed.sheet);
  Document document(isCrowded);
  Texts texts;
  for (const Chain& chain : witnesses.back()) {
    texts.push_back(replaceAll(document.html(document.add(chain)), "x-other", "_"));
  }
  return texts;
}

std::string stagedText(std::string_view source, const Pretence& pretence = {}) {
  return join(staged(Surveyed(source).sheet, 0, pretence), "");
}

Texts scenesFor(std::string_view source) {
  const Surveyed surveyed(source);
  Texts texts;
  for (const auto& entry : scriptFor({&surveyed.sheet, &surveyed.sheet}).entries) {
    texts.push_back(join(entry.scene.describe(), ", "));
  }
  std::ranges::sort(texts);
  return texts;
}

Match matchOf(std::string_view property, std::string_view before, std::string_view after) {
  Chromium chromium(kAgreeable);
  return matchComputed(property, before, after, chromium);
}

bool passes(std::string_view test, const std::string& value) {
  return FeatureQuery::read(css::Tree(test), 0, 16).value().passes(value);
}

TEST(BrowserWitnesses, MatchAsLooselyAsTheyCan) {
  EXPECT_EQ(documentsFor("a>b{}"), Texts{"<a><b></b></a>"});
  EXPECT_EQ(documentsFor("a b{}"), Texts{"<a><_><b></b></_></a>"});
  EXPECT_EQ(documentsFor("a~b{}"), Texts{"<_><a></a><_></_><b></b></_>"});
  EXPECT_EQ(documentsFor("a[b^=c]{}"), (Texts{"<a b=\"c\"></a>", "<a b=\"cx\"></a>"}));
  EXPECT_EQ(documentsFor("a:has(>b){}"), Texts{"<a><b></b></a>"});
}

TEST(BrowserWitnesses, IncludeNearMisses) {
  EXPECT_EQ(documentsFor("a:not(.b){}"), (Texts{"<a></a>", "<a class=\"b\"></a>"}));
}

TEST(BrowserWitnesses, FollowNestingAndScopes) {
  EXPECT_EQ(documentsFor("a{&.b{}}"), Texts{"<a class=\"b\"></a>"});
  EXPECT_EQ(documentsFor("a{b>&{}}"), Texts{"<b><a></a></b>"});
  EXPECT_EQ(documentsFor("@scope (a){>b{}}"), Texts{"<a><b></b></a>"});
}

TEST(BrowserWitnesses, TakeTheirPlaceAmongSiblings) {
  EXPECT_EQ(documentsFor("a:nth-of-type(2):last-child{}", true), Texts{"<_><a>x</a><a>x</a></_>"});
}

TEST(BrowserChains, OverlapUnlessTheyExcludeEachOther) {
  const Chain a = {{.tag = "a"}};
  EXPECT_EQ(keyOf(overlap(a, {{.classes = {"c"}}}).value()),
            keyOf({{.tag = "a", .classes = {"c"}}}));
  EXPECT_FALSE(overlap(a, {{.tag = "b"}}));
}

TEST(BrowserStaging, KeepsSpecificity) {
  EXPECT_EQ(stagedText("a:not(:HOVER)::before{}"), "a:not([data-is-hover])::before{}");
  EXPECT_EQ(stagedText("a::placeholder,::cue{}"), "a>pseudo-placeholder,*>pseudo-cue{}");
  EXPECT_EQ(stagedText(":scope{}@scope (a){:scope{}}"), "[data-is-root]{}@scope (a){:scope{}}");
}

TEST(BrowserStaging, TurnsKeyframesIntoStyleRules) {
  EXPECT_EQ(stagedText("@keyframes k{from{}}@keyframes k{to{top:0}}"),
            "@media all{*|*[data-rule=\"@keyframes k 100%\"]{--reached-6:1;top:0}}");
}

TEST(BrowserStaging, FollowsThePretence) {
  EXPECT_EQ(
      stagedText("@media (min-resolution:2x) or (resolution<96dpi){}", {{{"resolution", "2"}}}),
      "@media (width>=0) or (width<0){}");
}

TEST(BrowserScenes, SurroundEachThreshold) {
  const auto at = [](int width) {
    return cat("in a viewport or container of ", width, " by 720 pixels");
  };
  EXPECT_EQ(scenesFor("@media (min-width:10em){}"), (Texts{"", at(159), at(160), at(161)}));
  EXPECT_EQ(scenesFor("@media print{}"), (Texts{"", "in print"}));
  EXPECT_EQ(scenesFor("a{top:0!important}"), (Texts{"", "against a style attribute"}));
}

TEST(BrowserFeatureQuery, ReadsEveryForm) {
  EXPECT_TRUE(passes("(max-width:1in)", "96"));
  EXPECT_FALSE(passes("(1in > width)", "96"));
  EXPECT_TRUE(passes("(1px < width <= 2em)", "32"));
  EXPECT_FALSE(passes("(1px < width <= 2em)", "1"));
  EXPECT_FALSE(passes("(hover)", "none"));
}

TEST(BrowserValues, AllowRoundingButNotOfIntegers) {
  EXPECT_EQ(matchOf("width", "33.3333%", "33.333%"), Match::kEqual);
  EXPECT_EQ(matchOf("width", "33.3333%", "33.3%"), Match::kUnequal);
  EXPECT_EQ(matchOf("z-index", "1234567", "1234570"), Match::kUnequal);
}

TEST(BrowserValues, KnowSynonyms) {
  EXPECT_EQ(matchOf("transition-delay", "1s, 1s", "1s"), Match::kEqual);
  EXPECT_EQ(matchOf("transition-delay", "1s, 2s", "1s"), Match::kUnsure);
  EXPECT_EQ(matchOf("font-family", "Arial, arial", "\"Arial\""), Match::kEqual);
  EXPECT_EQ(matchOf("font-family", "serif", "\"serif\""), Match::kUnequal);
}

TEST(BrowserValues, TakeCustomPropertiesByToken) {
  EXPECT_EQ(matchOf("--x", "a( 0.50px , 'b' ) url(c)", "a(.5px,\"b\") url('c')"), Match::kEqual);
  EXPECT_EQ(matchOf("--x", "1px/**/2px", "1px2px"), Match::kUnequal);
  EXPECT_EQ(matchOf("--x", "'A'", "'a'"), Match::kUnequal);
}

TEST(BrowserChromium, AsksEachQuestionOnceAndReportsErrors) {
  Texts requests;
  const AskBrowser ask = [&](std::string_view line) {
    requests.emplace_back(line);
    return requests.size() == 1 ? R"({"answers":["1"]})" : R"({"error":"gone"})";
  };
  Chromium chromium(ask);
  const std::string& answer = chromium.answer(Question::kSupports, "a");
  chromium.answer(Question::kSupports, "a");
  EXPECT_TRUE(chromium.settle());
  EXPECT_FALSE(chromium.settle());
  EXPECT_EQ(answer, "1");
  EXPECT_EQ(requests, Texts{R"({"questions":["sa\u0000"]})"});
  EXPECT_THROW(chromium.version(), Error);
}

}  // namespace
}  // namespace fuzzer::meaning::browser
