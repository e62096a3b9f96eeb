#include <gtest/gtest.h>

#include "engine/base/clock.h"
#include "engine/specs/corpus.h"
#include "engine/specs/examples.h"

namespace fuzzer::specs {
namespace {

std::string normalized(std::string_view example) {
  static const Normalizer kNormalizer(SOURCE_DIR);
  return kNormalizer.normalize(example).value_or("(dropped)");
}

TEST(Normalizer, KeepsCssAsItIs) {
  for (const char* css : {
           "@function --f(--a <length>) returns <length> { result: var(--a); }",
           "@property --a { syntax: \"<length>+\"; inherits: false; initial-value: 0px; }",
           "@import url(a.css) layer(b);\n@layer a, b;",
           ".window,\n.document > a[href$='.x'] { content: 'let... it'; }",
           "@container (1px < width <= 2px) { a { width: attr(w type(<length>)); } }",
           "/* Note: two. */\n@keyframes a { 50% { top: 0 } }",
           "a:hover\n{\n  color: red;\n  &:is(b) { top: 0 }\n}",
       }) {
    EXPECT_EQ(normalized(css), css);
  }
}

TEST(Normalizer, CutsAwayProse) {
  EXPECT_EQ(normalized("Say that (it's so): we have\n\t\tp {\n\t\t  top: 0\n\t\t}\n\nThen: done."),
            "p {\n  top: 0\n}");
  EXPECT_EQ(normalized("For example\np { top: 0 }\n<p>Hi</p>"), "p { top: 0 }");
  EXPECT_EQ(normalized("a { top: 0 }\ntop: 1px;"), "a { top: 0 }");
}

TEST(Normalizer, WrapsBareDeclarations) {
  EXPECT_EQ(normalized("color: red"), ".spec-example {\ncolor: red;\n}");
  EXPECT_EQ(normalized("top: 0;\r\n--a: b;\r\nNote: this."),
            ".spec-example {\ntop: 0;\n--a: b;\n}");
}

TEST(Normalizer, DropsWhatIsNotCss) {
  for (const char* text : {"a { ... }",
                           "a { color: … }",
                           "a { width: <length> }",
                           "a { top: 0",
                           "a { top: 0 /* b }",
                           "a { content: “b” }",
                           "a { color: $red }",
                           "a {\n// b\ntop: 0 }",
                           "a {\ntop: 0\nleft: 0\n}",
                           "Name: color\nValue: <color>",
                           "color: the colour of text",
                           "a:hover",
                           "<p style='top: 0'>",
                           "interface A { };",
                           "if (a) {\n  color: b;\n}",
                           "el.animate({\n  top: 0,\n  left: 0\n});",
                           "const a = { top: 0 };",
                           "@media <media-query> { }",
                           "@param a",
                           "width = 3;"}) {
    EXPECT_EQ(normalized(text), "(dropped)") << text;
  }
}

TEST(Extraction, FiltersBlocks) {
  EXPECT_EQ(
      extractExamples({"a{}", "a {}", "a {}", "plain words", "<!DOCTYPE html>;", "<HTML a:b>",
                       "function f() {}", "{ a: 1 }", R"({"a": 1})", std::string(20'001, ';')}),
      std::vector<std::string>{"a {}"});
}

TEST(Policy, ReadsSlugsFromLinks) {
  const Policy policy = Policy::load(SOURCE_DIR);
  EXPECT_EQ(policy.required.size(), 26U);
  for (const char* href : {"css-a-1/", "./css-a-1/", "./css-a-1"})
    EXPECT_EQ(policy.slugOfLink(href), "css-a-1");
  for (const char* href : {"cssom-1/", "../css-a/", "/css-a/", "css-a/b/", "css-a.png",
                           "css-a%2F../", "https://a/css-a/"}) {
    EXPECT_EQ(policy.slugOfLink(href), std::nullopt) << href;
  }
}

TEST(Policy, SelectsTheHighestLevels) {
  EXPECT_EQ(Policy::load(SOURCE_DIR)
                .latestLevels({"css-a-9", "css-a-10", "css-a-b-1", "css-c", "css-2026", "css-egg-1",
                               "css-tv"}),
            (Slugs{"css-a-10", "css-a-b-1", "css-c"}));
}

TEST(Corpus, JudgesItsAge) {
  EXPECT_EQ(staleness(isoNow(), 1), std::nullopt);
  EXPECT_TRUE(staleness("2020-01-01T00:00:00Z", 72)->starts_with("it is stale"));
  EXPECT_NEAR(*hoursSince("2020-01-01T00:00:00+02:00") - *hoursSince("2020-01-01T00:00:00.5Z"), 2,
              0.01);
  for (const char* bad : {"", "yesterday", "2020-13-01T00:00:00Z", "2999-01-01T00:00:00Z"}) {
    EXPECT_EQ(staleness(bad, 72), "it has no valid fetchedAt");
  }
}

}  // namespace
}  // namespace fuzzer::specs
