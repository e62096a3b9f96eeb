#include "engine/report/issue.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/report/markdown.h"

namespace fuzzer {
namespace {

// The snippet has all of a longer text.
constexpr size_t kMaxBlockBytes = 4000;

std::string block(std::string_view language, std::string_view text) {
  return markdown::fenced(language, printable(abridged(text, kMaxBlockBytes))) + '\n';
}

std::string span(const std::string& text) {
  return trim(text).empty() ? "nothing" : markdown::code(text);
}

std::string versionsOf(const Exhibit& exhibit, const CampaignRecord& campaign, bool runsInNode) {
  const Install install = campaign.installOf(exhibit.tool);
  std::string name = install.packageName.empty() ? install.tool : install.packageName;
  if (!install.version.empty()) name += ' ' + install.version;
  std::vector<std::string> parts = {markdown::prose(name)};
  if (!install.gitHead.empty()) parts.push_back("commit " + markdown::code(install.gitHead));
  if (runsInNode && !campaign.node.empty())
    parts.push_back("Node " + markdown::prose(campaign.node));
  if (exhibit.confirmedBy == "browser" && !campaign.chromium.empty())
    parts.push_back("Chromium " + markdown::prose(campaign.chromium));
  return join(parts, ", ");
}

std::string inBrowser(const Exhibit::Evidence& seen) {
  if (seen.property.empty()) return "";
  std::string text = markdown::tableHead({"In Chromium", "With the input", "With the output"}) +
                     markdown::row({span(seen.property) +
                                        (seen.element.empty() ? "" : " of " + span(seen.element)),
                                    span(seen.before), span(seen.after)}) +
                     '\n';
  if (!seen.condition.empty()) text += cat("Condition: ", markdown::prose(seen.condition), "\n\n");
  if (!seen.document.empty()) text += "On this document:\n\n" + block("html", seen.document);
  return text;
}

std::string otherTools(const Exhibit& exhibit) {
  if (exhibit.results.size() < 2 || exhibit.check != "status") return "";
  std::string table = "### How each tool parses it\n\n" + markdown::tableHead({"Tool", "Result"});
  for (const auto& [tool, status, message] : exhibit.results) {
    const std::string line = abridged(firstLine(message), 200);
    table += markdown::row({markdown::prose(tool), markdown::prose(replaceAll(status, "_", " ")) +
                                                       (line.empty() ? "" : ": " + span(line))});
  }
  return table + '\n';
}

}  // namespace

std::string actualOf(const Exhibit& exhibit, const CampaignRecord& campaign) {
  if (exhibit.kind == "hang") {
    return campaign.timeoutMs == 0 ? "It does not return in time."
                                   : cat("It has not returned after ", campaign.timeoutMs, " ms.");
  }
  if (exhibit.kind == "crash") return "It crashes.";
  if (exhibit.kind == "leniency") return "It accepts the input, which another tool refuses.";
  if (exhibit.check == "status") return "It reports an error.";
  // Chromium's evidence may have taken the place of the check's own.
  const bool isOwn = !exhibit.isSeenInBrowser() && !exhibit.evidence.reason.empty();
  return isOwn ? exhibit.evidence.reason : exhibit.message;
}

std::string expectedOf(const Exhibit& exhibit) {
  if (exhibit.check == "outline")
    return "Rules and declarations start and end where CSS Syntax says they do.";
  if (exhibit.check == "tree") return "The output differs from the input only in spelling.";
  if (exhibit.check == "valid-output") return "The output is valid CSS, as the input is.";
  if (exhibit.check == "reparse") return "The tool can read its own output.";
  if (exhibit.check == "stability") return "Formatting the output again changes nothing.";
  if (exhibit.check == "browser") return "The output styles a page as the input does.";
  if (exhibit.kind == "mutation") return "The output stays the same when a browser parses it.";
  if (exhibit.kind == "policy" || exhibit.kind == "url")
    return "The output holds only what the policy allows.";
  if (exhibit.kind == "leniency" && exhibit.verdict == "invalid")
    return "A strict parser would report an error, as the input is invalid.";
  if (exhibit.kind == "leniency") return "The tools agree. The specs do not settle which is right.";
  if (exhibit.verdict == "valid") {
    return cat("It accepts the input, which is valid CSS",
               exhibit.confirmedBy == "browser" ? " that Chromium keeps." : " by the specs.");
  }
  return exhibit.kind == "crash" || exhibit.kind == "hang"
             ? "It returns a result or a syntax error."
             : "The tools agree.";
}

Title titleOf(const Exhibit& exhibit) {
  constexpr std::string_view kEllipsis = "…";
  const std::string& title = exhibit.title;
  const std::string_view pattern = exhibit.pattern;
  for (size_t at = 1; at < title.size() && !pattern.empty(); ++at) {
    if (title[at - 1] != ' ') continue;
    std::string_view rest = std::string_view(title).substr(at);
    if (rest.ends_with(kEllipsis) && rest != kEllipsis) {
      rest.remove_suffix(kEllipsis.size());
      if (pattern.starts_with(rest)) return {title.substr(0, at), title.substr(at), ""};
    }
    if (!rest.starts_with(pattern)) continue;
    // A leniency's title goes on to name the stricter tool.
    if (rest == pattern || rest[pattern.size()] == ',')
      return {title.substr(0, at), exhibit.pattern, title.substr(at + pattern.size())};
  }
  return {title, "", ""};
}

std::string titleInMarkdown(const Exhibit& exhibit) {
  const auto [before, code, after] = titleOf(exhibit);
  return cat(markdown::prose(abridged(before, 200)), code.empty() ? "" : span(abridged(code, 160)),
             markdown::prose(abridged(after, 80)));
}

std::string issueFor(const Exhibit& exhibit, const CampaignRecord& campaign,
                     const Snippet& snippet) {
  const std::string& syntax = exhibit.syntax;
  std::string text = cat("# ", titleInMarkdown(exhibit), "\n\n**Versions:** ",
                         versionsOf(exhibit, campaign, snippet.language == "js"), "\n\n");
  text += cat("**Options:** ",
              exhibit.options.empty() ? "the defaults" : markdown::code(jsonLine(exhibit.options)),
              "\n\n### Input\n\n", block(syntax, exhibit.source), "### Actual\n\n",
              markdown::prose(actualOf(exhibit, campaign)), "\n\n");
  if (exhibit.check == "status" && !exhibit.message.empty() && exhibit.kind != "hang")
    text += block("text", exhibit.message);
  if (exhibit.output) text += "The output:\n\n" + block(syntax, *exhibit.output);
  if (exhibit.secondOutput) text += "Formatted again:\n\n" + block(syntax, *exhibit.secondOutput);
  if (exhibit.isSeenInBrowser()) text += inBrowser(exhibit.evidence);
  text += cat("### Expected\n\n", expectedOf(exhibit));
  if (exhibit.verdict == "invalid")
    text += "\n\nWhy it is invalid: " + markdown::prose(exhibit.verdictReason);
  if (!exhibit.specUrl.empty()) text += cat("\n\nSpec: <", exhibit.specUrl, '>');
  text += "\n\n";
  if (!snippet.code.empty())
    text += cat("### To reproduce\n\n", markdown::fenced(snippet.language, snippet.code), '\n');
  return cat(text, otherTools(exhibit), "Found by css-fuzzer, as ", span(exhibit.id), ".\n");
}

}  // namespace fuzzer
