#include <gtest/gtest.h>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/sanitize/judge.h"
#include "engine/sanitize/parsers.h"
#include "engine/sanitize/policy.h"
#include "engine/sanitize/policy_view.h"
#include "engine/sanitize/tree.h"

namespace fuzzer::sanitize {
namespace {

using Words = std::vector<std::string>;

std::string treeOf(std::string_view html) { return parseWithHtml5ever(html).value_or("?"); }
std::string spelled(std::string_view html) { return replaceAll(treeOf(html), {"\0", 1}, "|"); }

std::string repeated(std::string_view text, size_t count) {
  return join(std::vector(count, text), "");
}

// Its parse5 and its Chromium read what they are told to, or else agree with html5ever.
class FakeRunner final : public Runner {
 public:
  const std::vector<AdapterSpec>& adapters() const override { return specs; }
  bool offers(size_t /*adapter*/, Operation /*operation*/) const override { return true; }
  Result run(const Call& call) override {
    return {.output = treeOf(parse5Reads.value_or(std::string(call.source)))};
  }
  std::string ask(std::string_view request) override {
    const std::string html = Json::parse(request)["fragments"][0];
    return jsonLine({{"answers", {treeOf(chromiumReads.value_or(html))}}});
  }

  std::vector<AdapterSpec> specs = {{.kind = "module"}, {.kind = "parse5", .role = Role::kParser}};
  std::optional<std::string> parse5Reads;
  std::optional<std::string> chromiumReads;
};

class SanitizerOracles : public testing::Test {
 protected:
  // `judged` is markup for the tree that the sanitizer shows.
  std::vector<Objection> object(const std::string& output, const char* judged = nullptr) {
    Result result = {.output = output};
    if (judged != nullptr) result.tree = treeOf(judged);
    return Judge(runner, oracles)
        .judge({0, Operation::kSanitize, policy.text()}, source, result, tally);
  }

  Words symptoms(const std::string& output, const char* judged = nullptr) {
    Words words;
    for (const Objection& objection : object(output, judged)) words.push_back(objection.symptom);
    return words;
  }

  FakeRunner runner;
  Oracles oracles;
  Tally tally;
  std::string source;
  Policy policy = {.tags = {"a", "animate", "b", "div", "img", "li", "math", "mglyph", "mtext", "p",
                            "pre", "svg", "table", "td", "template"},
                   .attributes = {{"*", {"title"}},
                                  {"a", {"href", "ping", "xlink:href"}},
                                  {"animate", {"attributename", "values"}},
                                  {"img", {"src", "srcset"}},
                                  {"p", {"href"}}},
                   .attributePrefixes = {"data-"},
                   .schemes = {"https"}};
};

TEST(HtmlTree, IsFlat) {
  EXPECT_EQ(spelled("a<b c=d>e</b><!--f-->"), "ta|hb|ac|vd|te|/|cf|");
  EXPECT_EQ(spelled("<svg xlink:href=a xmlns=b><clippath>"),
            "ssvg|axlink:href|va|axmlns|vb|sclipPath|/|/|");
  EXPECT_EQ(spelled("<template><td></template>"), "htemplate|htd|/|/|");
  EXPECT_EQ(spelled("<noscript><b></noscript>"), "hnoscript|t<b>|/|");
}

TEST(HtmlTree, FollowsTheParserWhenItMovesNodes) {
  EXPECT_EQ(spelled("a<table>b<i>c</table>"), "tab|hi|tc|/|htable|/|");
  EXPECT_EQ(spelled("<b>1<p>2</b>3"), "hb|t1|/|hp|hb|t2|/|t3|/|");
  EXPECT_EQ(spelled("<template><tr>a</template>"), "htemplate|htr|/|ta|/|");
}

TEST(HtmlTree, IsWrittenOutAgain) {
  const std::string html = R"(<p title="&lt;&quot;">&amp;<br><style>a>b</style><!--c--></p>)";
  EXPECT_EQ(Tree(treeOf(html)).markup(), html);
}

TEST(HtmlTree, OverflowsNoStack) {
  const Tree tree(treeOf(repeated("<span>", 100'000)));
  EXPECT_EQ(tree.nodes().back().depth, 99'999);
  EXPECT_EQ(tree.markup().size(), 100'000 * std::string_view("<span></span>").size());
}

TEST(Ammonia, TakesNamesInLowerCase) {
  using namespace std::string_view_literals;
  const CssFuzzerAmmoniaPolicy policy = {rust::slice("svg\0clippath\0"sv),
                                         rust::slice("*\0viewbox\0u\0id\0"sv),
                                         rust::slice(""),
                                         rust::slice(""),
                                         rust::slice("u\0"sv),
                                         true,
                                         false};
  std::string output;
  EXPECT_TRUE(css_fuzzer_ammonia_clean(rust::slice("<svg viewbox=a id=b><clippath/></svg><u>c"),
                                       &policy, rust::sink(output)));
  EXPECT_EQ(output, R"(<svg viewBox="a"><clipPath></clipPath></svg>)");
}

TEST(PolicyView, ReadsWhatAPolicyWrites) {
  const std::string text = Policy{.tags = {"a", "true", "q\"]"},
                                  .attributes = {{"*", {"id"}}, {"svg", {"tags"}}},
                                  .attributePrefixes = {"data-"},
                                  .schemes = {"tel"},
                                  .removeWithContent = {"b"},
                                  .relativeUrls = false,
                                  .comments = true,
                                  .mathml = false}
                               .text();
  const PolicyView view(text);
  EXPECT_EQ(join(view.tags, " "), "a true q\"]");
  EXPECT_EQ(join(view.schemes, " "), "tel");
  EXPECT_EQ(join(view.removeWithContent, " "), "b");
  EXPECT_TRUE(view.listsAttribute("a", "id") && view.listsAttribute("svg", "tags") &&
              view.listsAttribute("a", "data-b"));
  EXPECT_FALSE(view.listsAttribute("a", "tags"));
  EXPECT_TRUE(!view.relativeUrls && view.comments && view.svg && !view.mathml);
}

TEST_F(SanitizerOracles, PassTheirControls) {
  EXPECT_EQ(Judge(runner, oracles).runControls(), Words{});
  oracles.isStrict = true;
  EXPECT_EQ(Judge(runner, oracles).runControls(), Words{});
}

TEST_F(SanitizerOracles, FailTheirControlsWithABlindParser) {
  runner.parse5Reads = "";
  const std::string failures = join(Judge(runner, oracles).runControls(), "\n");
  for (const char* oracle : {"mutation", "policy", "url"})
    EXPECT_TRUE(contains(failures, cat("with parse5, the ", oracle, " oracle misses"))) << failures;
}

TEST_F(SanitizerOracles, NameWhatThePolicyRefuses) {
  EXPECT_EQ(symptoms("<i onclick=m><u>"), Words{"lets a refused element through"});
  EXPECT_EQ(symptoms("<script>m</script>"), Words{"lets a refused element through"});
  EXPECT_EQ(symptoms("<b onclick=m onload=m>"), Words{"lets an event handler through"});
  EXPECT_EQ(symptoms("<b href=a>"), Words{"lets a refused attribute through"});
  EXPECT_EQ(symptoms("<table><tbody title=a>"), Words{"lets a refused element through"});
  EXPECT_EQ(symptoms("<?a>"), Words{"lets a comment through"});
  policy.svg = false;
  EXPECT_EQ(symptoms("<svg>"), Words{"lets a refused element through"});
  EXPECT_EQ(tally[judgedKey(Charge::kBreaksPolicy)], 7);
}

TEST_F(SanitizerOracles, PassWhatThePolicyAllows) {
  EXPECT_EQ(symptoms("<table><td title=a data-b=c>&lt;i&gt;"), Words{});
  EXPECT_EQ(symptoms("<svg><animate attributeName=x values=a:b>"), Words{});
  policy = {.tags = {"a", "image", "script"},
            .attributes = {{"a", {"href", "onclick"}}, {"image", {"alt"}}},
            .schemes = {"javascript"},
            .comments = true};
  EXPECT_EQ(symptoms("<a onclick=m href=javascript:m><script></script><image alt><!---->"),
            Words{});
}

TEST_F(SanitizerOracles, ReadSchemesAsABrowserDoes) {
  for (const char* url : {"javascript:m", "&#1; JaVa&#10;script&colon;m", "vbscript:m"})
    EXPECT_EQ(symptoms(cat("<a href='", url, "'>")), Words{"keeps a script URL"}) << url;
  for (const char* url : {"", "HTTPS://a.invalid", "a/b:c", "java script:m", "1a:b", "http://["})
    EXPECT_EQ(symptoms(cat("<a href='", url, "'>")), Words{}) << url;
  EXPECT_EQ(symptoms("<svg><a xlink:href=x1:m>"), Words{"keeps a URL with a refused scheme"});
  EXPECT_EQ(symptoms("<p href=javascript:m title=javascript:m>"), Words{});
  EXPECT_EQ(symptoms("<svg><animate attributeName=href values='a;javascript:m'>"),
            Words{"keeps a refused URL in an animation"});
  policy.relativeUrls = false;
  EXPECT_EQ(symptoms("<a href='ht\u200Btps://a.invalid'>"), Words{"keeps a relative URL"});
  EXPECT_EQ(symptoms("<a href=''>"), Words{});
}

TEST_F(SanitizerOracles, ReadEachUrlOfAList) {
  const Words refused = {"keeps a refused URL in a list of URLs"};
  EXPECT_EQ(symptoms("<img srcset='a 1x,tel:1 2x'>"), refused);
  EXPECT_EQ(symptoms("<img srcset=',a,, tel:1'>"), refused);
  EXPECT_EQ(symptoms("<img srcset='tel:1 a,tel:2 2 x'>"), Words{});
  EXPECT_EQ(symptoms("<a ping='a tel:1'>"), refused);
  EXPECT_EQ(symptoms("<img srcset='a,tel:1 1x, b (,tel:1)'>"), Words{});
}

TEST_F(SanitizerOracles, OnlyNoteAWrongDrop) {
  source = "<a href='https://a.invalid'>x</a>";
  EXPECT_EQ(symptoms("<a>x</a>"), Words{});
  source = "<a href='tel:1'>x</a>";
  EXPECT_EQ(symptoms("<a>x</a>"), Words{});
  EXPECT_EQ(tally["note drops a URL that the policy allows"], 1);
}

TEST_F(SanitizerOracles, FailOnAnythingNew) {
  EXPECT_EQ(symptoms("<p><b>", "<p>&lt;b>"), Words{"lets a new element appear on re-parsing"});
  EXPECT_EQ(symptoms("<p title=a>", "<p title=b>"),
            Words{"lets a new attribute appear on re-parsing"});
  const Words shift = {"lets an element change its namespace on re-parsing"};
  EXPECT_EQ(symptoms("<svg></svg><a>", "<svg><a>"), shift);
  EXPECT_EQ(symptoms("<math><mtext><table><mglyph>"), shift);
}

TEST_F(SanitizerOracles, NoteOtherDifferencesUnlessStrict) {
  EXPECT_EQ(symptoms("<li></li><b></b></p>", "<li><b>"), Words{});
  EXPECT_EQ(tally["note lets the tree change on re-parsing"], 1);
  oracles.isStrict = true;
  EXPECT_EQ(symptoms("<li></li><b>", "<li><b>"), Words{"lets the tree change on re-parsing"});
  EXPECT_EQ(symptoms("<b>1", "<b>2"), Words{"lets text change on re-parsing"});
  EXPECT_EQ(symptoms("<pre>\na\n", "<pre>\n\na&#13;"), Words{});
}

TEST_F(SanitizerOracles, ExcuseOnlyTheSanitizerThatHasAnAllowance) {
  for (const auto& [kind, output] : std::vector<std::pair<std::string, std::string>>{
           {"dompurify", "<img src='data:,a'><b href=a>"},
           {"xss", "<a href=tel:1>"},
           {"sanitize-html", "<math><mtext><table><mglyph>"},
           {"ammonia", "<svg xlink:title=a>"}}) {
    runner.specs[0].kind = kind;
    EXPECT_EQ(symptoms(output), Words{}) << kind;
    EXPECT_EQ(symptoms("<a href=javascript:m>"), Words{"keeps a script URL"}) << kind;
    runner.specs[0].kind = "program";
    EXPECT_NE(symptoms(output), Words{}) << kind;
  }
}

TEST_F(SanitizerOracles, HoldAFilterOfTagsOnlyToWhatIsRefused) {
  runner.specs[0].kind = "xss";
  EXPECT_EQ(symptoms("<p><b>", "<p>&lt;b>"), Words{});
  policy.tags.emplace_back("style");
  EXPECT_EQ(symptoms("<math><mtext><table><mglyph><style><b>"), Words{});
  EXPECT_EQ(symptoms("<math><mtext><table><mglyph><style><i>"),
            Words{"lets a new element appear on re-parsing"});
}

TEST_F(SanitizerOracles, ExcuseOnlyTheContentThatASanitizerWarnsAgainst) {
  runner.specs[0].kind = "sanitize-html";
  EXPECT_EQ(symptoms("<style>"), Words{"lets a refused element through"});
  policy.tags.emplace_back("style");
  EXPECT_EQ(symptoms("<svg><style><i>"), Words{});
  EXPECT_EQ(symptoms("<svg><style><i></style><b onclick=m>"),
            Words{"lets an event handler through"});
}

TEST_F(SanitizerOracles, ReadAmmoniaWithAnotherParserThanItsOwn) {
  runner.parse5Reads = "<i>";
  EXPECT_EQ(symptoms("<b>"), Words{});
  runner.specs[0].kind = "ammonia";
  EXPECT_EQ(symptoms("<b>"), Words{"lets a refused element through"});
}

TEST_F(SanitizerOracles, LeaveDeepTreesToChromium) {
  const std::string deep = repeated("<div>", 600);
  EXPECT_EQ(symptoms(deep + "<template><i>"), Words{});
  EXPECT_EQ(tally, (Tally{{"skipped nested past the depth cap of browsers", 1}}));
  oracles.hasBrowser = true;
  runner.chromiumReads = "<div><template></template><i>";
  EXPECT_EQ(symptoms(deep + "<template><i>"),
            (Words{"lets refused content out of a template on re-parsing",
                   "lets a refused element through"}));
  runner.chromiumReads = "<div><template></template><b>";
  EXPECT_EQ(symptoms(deep + "<template><b>"), Words{});
}

TEST_F(SanitizerOracles, LabelByTheBestWitness) {
  const Objection objection = object("<b onclick=m>").at(0);
  const auto label = [&] { return Judge(runner, oracles).label(objection, ""); };
  EXPECT_EQ(label().verdict, Label::Verdict::kBothParsers);
  runner.parse5Reads = "<b>";
  EXPECT_EQ(label().verdict, Label::Verdict::kStaleRule);
  runner.specs.pop_back();
  EXPECT_EQ(label().verdict, Label::Verdict::kOneParser);
  oracles.hasBrowser = true;
  EXPECT_EQ(label().verdict, Label::Verdict::kBrowser);
  EXPECT_EQ(label().inBrowser.value_or(Evidence{}).property, "onclick");
  runner.chromiumReads = "<b>";
  EXPECT_EQ(label().verdict, Label::Verdict::kStaleRule);
}

}  // namespace
}  // namespace fuzzer::sanitize
