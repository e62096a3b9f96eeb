#include "engine/oracle/status.h"

#include <gtest/gtest.h>

#include "engine/report/markdown.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

using enum Status;

Results resultsOf(Status b, Status a) {
  return {{.status = b, .tool = "b"}, {.status = a, .tool = "a"}};
}

TEST(StatusOracle, ObjectsToDisagreementsAndHardFailures) {
  EXPECT_TRUE(isInteresting(resultsOf(kAccepted, kAcceptedWithErrors)));
  EXPECT_TRUE(isInteresting(resultsOf(kCrashed, kCrashed)));
  EXPECT_TRUE(isInteresting(resultsOf(kUnsupported, kTimedOut)));
  EXPECT_FALSE(isInteresting(resultsOf(kRejected, kRejected)));
  EXPECT_FALSE(isInteresting(resultsOf(kUnsupported, kRejected)));
  EXPECT_FALSE(isInteresting(resultsOf(kUnsupported, kUnsupported)));
}

TEST(StatusOracle, GivesItsReason) {
  EXPECT_EQ(reasonFor(resultsOf(kAccepted, kRejected)),
            "Parser status disagreement: b:accepted, a:rejected.");
  EXPECT_EQ(reasonFor(resultsOf(kRejected, kTimedOut)), "a:timed_out is a hard failure.");
  EXPECT_EQ(reasonFor(resultsOf(kUnsupported, kRejected)),
            "All supported parsers reported rejected.");
}

TEST(Fingerprint, BlanksPositionsAndQuotedSource) {
  EXPECT_EQ(stableMessage("<css input>:3:14: Unclosed block"), "<css input>:Unclosed block");
  EXPECT_EQ(stableMessage("\n Oops (2:7) \n> 2 | a"), "Oops (line:column)");
  EXPECT_EQ(stableMessage("at Line 4, Column 10."), "at line:column.");
  EXPECT_EQ(stableMessage("<css input>:1:1: Unknown word (1:2) x"), "<css input>:Unknown word");
  EXPECT_EQ(stableMessage("Unknown word foo (1:3)"), "Unknown word (line:column)");
  EXPECT_EQ(stableMessage(R"x(token Ident("a\")b") here)x"), "token Ident(…) here");
  EXPECT_EQ(stableMessage("Number { has_sign: false, value: 1.0 }"), "Number { … }");
  EXPECT_EQ(stableMessage("thread 'x' (71) panicked at a.rs:3:1:"),
            "thread 'x' panicked at a.rs:3:1:");
  EXPECT_EQ(stableMessage(R"(Function("var"))"), R"(Function("var"))");
}

TEST(Fingerprint, IgnoresLineEndingsAndUnsupportedTools) {
  EXPECT_EQ(resultFingerprint(resultsOf(kAccepted, kRejected)), "a:rejected|b:accepted");
  EXPECT_EQ(resultFingerprint(resultsOf(kUnsupported, kRejected)), "a:rejected");
  EXPECT_EQ(sourceFingerprint(" a\r\nb\rc\n", {}), sourceFingerprint("a\nb\nc", {}));
  EXPECT_NE(sourceFingerprint("a b", {}), sourceFingerprint("a  b", {}));
}

TEST(Markdown, TextStaysText) {
  EXPECT_EQ(markdown::row({markdown::code("a|`b`\x1B"), markdown::plain("<i>_x_y*")}),
            "| `` a\\|`b`\\x1b `` | \\<i\\>\\_x_y\\* |\n");
}

}  // namespace
}  // namespace fuzzer
