#include <gtest/gtest.h>

#include "engine/archive/readme.h"
#include "engine/base/error.h"

namespace fuzzer::archive {
namespace {

using Cells = std::vector<std::string>;

Cells cellsOf(std::string_view row) {
  return MarkdownDocument(row).sections.at(0).tables.at(0).head.cells;
}

// The rules that a README breaks in a repository without cases.
Cells rulesBrokenBy(std::string_view readme) {
  const fs::path folder = fs::path(testing::TempDir()) / cat("archive ", getpid());
  replaceFile(folder / "README.md", readme);
  GateReport report("Cases");
  checkReadme({folder / "cases", ""}, {}, report);
  fs::remove_all(folder);
  Cells rules;
  for (const Json& problem : report.row()["problems"]) rules.push_back(problem["rule"]);
  return rules;
}

TEST(Markdown, ReadsCodeSpansAndLinksInCells) {
  EXPECT_EQ(cellsOf("| `a|b` | `` c`|d `` | [e](f.css) | ``` g | [h](i |"),
            (Cells{"a|b", "c|d", "e", "g", "[h](i"}));
}

// It would take minutes if each were followed to the end of the line.
TEST(Markdown, ReadsALongLineOfLinksThatNeverClose) {
  const std::string links = replaceAll(std::string(500'000, '%'), "%", "[a](");
  EXPECT_TRUE(cellsOf(cat('|', links, "|b|")) == (Cells{links, "b"}));
}

TEST(Readme, FindsNoFileUnderAnImpossibleName) {
  EXPECT_EQ(rulesBrokenBy(cat("[a](cases/../", std::string(5000, 'a'), ".css)")),
            Cells{"README links must exist"});
}

TEST(Readme, AddsNoRowInsideACodeBlock) {
  const ReadmeRow row{"OXC-001", "high", "cases/high/a.css", "A", {{.tool = "postcss"}}};
  const std::string readme = "## High Priority\n\n```css\na{}\n";
  EXPECT_THROW(withRows(readme, {&row, 1}), Error);
  EXPECT_THROW(withRows("~~~", {&row, 1}), Error);
  EXPECT_EQ(MarkdownDocument(withRows(readme + "```\n## Other\n```", {&row, 1})).links.size(), 1U);
}

}  // namespace
}  // namespace fuzzer::archive
