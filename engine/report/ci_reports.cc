#include "engine/report/ci_reports.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/report/issue.h"
#include "engine/report/markdown.h"
#include "engine/sanitize/escape.h"

namespace fuzzer {
namespace {

// XML cannot hold control characters or the last two of the first plane, even as references.
std::string xml(std::string_view text) {
  std::string out;
  sanitize::appendEscaped(out, printable(text));
  return replaceAll(replaceAll(out, "\uFFFE", "\\ufffe"), "\uFFFF", "\\uffff");
}

enum class Standing : uint8_t { kFails, kFixed, kUnwatched, kKnown, kIgnored, kLenient };

constexpr std::array<std::string_view, 6> kHeadings = {"New",   "Fixed",   "New in other tools",
                                                       "Known", "Ignored", "Leniency"};

Standing standingOf(const Exhibit& exhibit) {
  if (exhibit.failsJob) return Standing::kFails;
  if (exhibit.status == "fixed") return Standing::kFixed;
  if (exhibit.status == "ignored") return Standing::kIgnored;
  if (exhibit.kind == "leniency") return Standing::kLenient;
  return exhibit.status == "known" ? Standing::kKnown : Standing::kUnwatched;
}

size_t countOf(const CampaignRecord& campaign, Standing standing) {
  return std::ranges::count(campaign.exhibits, standing, standingOf);
}

std::string outcomeInXml(const Exhibit& exhibit, const CampaignRecord& campaign) {
  const Standing standing = standingOf(exhibit);
  if (standing == Standing::kFixed) return "";
  if (standing == Standing::kFails) {
    return cat("<failure type=\"", xml(exhibit.kind), "\" message=\"",
               xml(exhibit.message.empty() ? actualOf(exhibit, campaign) : exhibit.message), "\">",
               xml(issueFor(exhibit, campaign, snippetFor(exhibit, campaign))), "</failure>");
  }
  return cat("<skipped message=\"", kHeadings.at(static_cast<size_t>(standing)),
             exhibit.ignoredBecause.empty() ? "" : ": " + xml(exhibit.ignoredBecause), "\"/>");
}

std::string summaryRow(const Exhibit& exhibit) {
  const std::string input = abridged(trim(exhibit.source), 120);
  std::vector<std::string> cells = {
      markdown::prose(abridged(exhibit.kind, 40)), titleInMarkdown(exhibit),
      input.empty() ? "" : markdown::code(input), markdown::code(abridged(exhibit.id, 80))};
  if (exhibit.status == "ignored")
    cells.push_back(markdown::prose(abridged(exhibit.ignoredBecause, 300)));
  return markdown::row(cells);
}

std::string summaryHead(const CampaignRecord& campaign) {
  const size_t failing = countOf(campaign, Standing::kFails);
  std::string text = cat("\n## css-fuzzer: ", failing == 0 ? "no" : cat(failing), " new ",
                         campaign.noun, failing == 1 ? "" : "s");
  if (!campaign.failOn.empty())
    text += " in " + markdown::prose(replaceAll(campaign.failOn, ",", ", "));
  std::vector<std::string> facts;
  if (campaign.cases > 0) facts.push_back(counted(campaign.cases, "case"));
  if (campaign.elapsedMs > 0)
    facts.push_back(fixed(static_cast<double>(campaign.elapsedMs) / 1000, 1) + " s");
  if (!campaign.seed.empty()) facts.push_back("seed " + markdown::prose(campaign.seed));
  if (campaign.isInterrupted) facts.emplace_back("interrupted");
  return cat(text, "\n\n", join(facts, " · "), facts.empty() ? "" : "\n\n");
}

}  // namespace

std::string junitReport(const CampaignRecord& campaign) {
  const size_t failures = countOf(campaign, Standing::kFails);
  const size_t tests = campaign.exhibits.size();
  const std::string attributes =
      cat(R"( name="css-fuzzer" tests=")", tests, R"(" failures=")", failures,
          R"(" errors="0" time=")", fixed(static_cast<double>(campaign.elapsedMs) / 1000, 3), '"');
  std::string text = cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", attributes,
                         ">\n  <testsuite", attributes, " skipped=\"",
                         tests - failures - countOf(campaign, Standing::kFixed), "\">\n");
  for (const Exhibit& exhibit : campaign.exhibits) {
    text += cat("    <testcase classname=\"", xml(exhibit.tool), "\" name=\"",
                xml(abridged(exhibit.title, 200)), " [", xml(exhibit.id), "]\">",
                outcomeInXml(exhibit, campaign), "</testcase>\n");
  }
  return text + "  </testsuite>\n</testsuites>\n";
}

std::string jobSummary(const CampaignRecord& campaign, size_t maxBytes) {
  // Enough for the headings and closing lines of all sections.
  constexpr size_t kFrameBytes = 2000;
  std::string text = summaryHead(campaign);
  if (text.size() + kFrameBytes > maxBytes) return text.size() <= maxBytes ? text : "";
  for (size_t index = 0; index < kHeadings.size(); ++index) {
    const auto standing = static_cast<Standing>(index);
    size_t left = countOf(campaign, standing);
    if (left == 0) continue;
    std::vector<std::string> titles = {"Kind", "What", "Input", "Id"};
    if (standing == Standing::kIgnored) titles.emplace_back("Reason");
    text +=
        cat("<details", standing <= Standing::kFixed ? " open" : "", "><summary><b>",
            kHeadings.at(index), "</b> (", left, ")</summary>\n\n", markdown::tableHead(titles));
    for (const Exhibit& exhibit : campaign.exhibits) {
      if (standingOf(exhibit) != standing) continue;
      const std::string row = summaryRow(exhibit);
      if (text.size() + row.size() + kFrameBytes > maxBytes) break;
      text += row;
      --left;
    }
    text +=
        cat(left == 0 ? "" : cat("\nAnd ", left, " more in report.html.\n"), "\n</details>\n\n");
  }
  return text;
}

}  // namespace fuzzer
