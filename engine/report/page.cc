#include "engine/report/page.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/report/highlight.h"
#include "engine/report/issue.h"

namespace fuzzer {
namespace {

// js/report/data.d.ts has the form of all that follows.
Json paneOf(std::string_view label, std::string_view change, const Runs& runs) {
  Json rows = Json::array();
  for (size_t index = 0; index < runs.size();) {
    const Run& first = runs[index];
    std::string text;
    for (; index < runs.size() && runs[index].role == first.role &&
           runs[index].isChanged == first.isChanged;
         ++index) {
      text += runs[index].text;
    }
    rows.push_back(Json::array({text, first.role, first.isChanged ? change : ""}));
  }
  return {{"label", label}, {"runs", std::move(rows)}};
}

Json panesOf(const Exhibit& exhibit) {
  const auto runsOf = [&](const std::string& text) { return highlight(text, exhibit.syntax); };
  Runs input = runsOf(exhibit.source);
  Runs output = runsOf(exhibit.output.value_or(""));
  Runs second = runsOf(exhibit.secondOutput.value_or(""));
  if (exhibit.secondOutput) {
    markChanges(output, second, true);
  } else if (exhibit.output) {
    markChanges(input, output, false);
    // If the tokens are the same, the fault is in the space between them.
    if (std::ranges::none_of(input, &Run::isChanged) &&
        std::ranges::none_of(output, &Run::isChanged)) {
      markChanges(input, output, true);
    }
  }
  Json panes = Json::array({paneOf("Input", "del", input)});
  if (exhibit.output)
    panes.push_back(paneOf("Output", exhibit.secondOutput ? "del" : "ins", output));
  if (exhibit.secondOutput) panes.push_back(paneOf("Formatted again", "ins", second));
  if (!exhibit.origin.empty()) panes.push_back(paneOf("Written from", "", runsOf(exhibit.origin)));
  return panes;
}

Json dataOf(const Exhibit& exhibit, const CampaignRecord& campaign) {
  const Snippet snippet = snippetFor(exhibit, campaign);
  const bool hasOwnWords = exhibit.check == "status" && exhibit.kind != "hang";
  Json row = objectFor(24);
  row["id"] = exhibit.id;
  row["kind"] = exhibit.kind;
  row["tool"] = exhibit.tool;
  const auto [before, code, after] = titleOf(exhibit);
  row["title"] = Json::array({printable(before), printable(code), printable(after)});
  row["check"] = exhibit.check;
  row["status"] = exhibit.status;
  row["ignoredBecause"] = exhibit.ignoredBecause;
  row["failsJob"] = exhibit.failsJob;
  row["hits"] = exhibit.hits;
  if (exhibit.foundAtMs) row["foundAtMs"] = *exhibit.foundAtMs;
  row["operation"] = exhibit.operation;
  row["options"] = exhibit.options.empty() ? "" : jsonLine(exhibit.options);
  row["panes"] = panesOf(exhibit);
  row["actual"] = printable(actualOf(exhibit, campaign));
  row["message"] = hasOwnWords ? printable(abridged(exhibit.message, 2000)) : "";
  row["expected"] = expectedOf(exhibit);
  row["confirmedBy"] = exhibit.confirmedBy;
  row["spec"] = {
      {"verdict", exhibit.verdict}, {"reason", exhibit.verdictReason}, {"url", exhibit.specUrl}};
  if (const auto& seen = exhibit.evidence; exhibit.isSeenInBrowser() && !seen.property.empty()) {
    row["browser"] = {{"element", seen.element},     {"property", seen.property},
                      {"before", seen.before},       {"after", seen.after},
                      {"condition", seen.condition}, {"document", seen.document}};
  }
  Json& results = row["results"] = Json::array();
  for (const auto& [tool, status, message] : exhibit.results)
    results.push_back(Json::array({tool, status, printable(abridged(firstLine(message), 300))}));
  row["snippet"] = snippet.code;
  row["issue"] = issueFor(exhibit, campaign, snippet);
  return row;
}

Json dataOf(const CampaignRecord& campaign) {
  Json data = {{"noun", campaign.noun},
               {"command", campaign.command},
               {"seed", campaign.seed},
               {"failOn", campaign.failOn},
               {"completedAt", campaign.completedAt},
               {"cases", campaign.cases},
               {"elapsedMs", campaign.elapsedMs},
               {"isInterrupted", campaign.isInterrupted},
               {"node", campaign.node},
               {"chromium", campaign.chromium},
               {"tools", Json::array()},
               {"causes", Json::array()}};
  for (const Install& install : campaign.installs)
    data["tools"].push_back({{"name", install.tool}, {"version", install.version}});
  for (const Exhibit& exhibit : campaign.exhibits)
    data["causes"].push_back(dataOf(exhibit, campaign));
  return data;
}

// The modules become one, so they need no imports of each other.
std::string scriptIn(const fs::path& folder) {
  std::string script;
  for (const char* name : {"dom.mjs", "overview.mjs", "cause.mjs", "main.mjs"}) {
    const std::string text = readText(folder / name);
    for (const std::string_view line : split(text, "\n")) {
      if (!line.starts_with("import ")) script += cat(line, '\n');
    }
  }
  return script;
}

}  // namespace

std::string reportPage(const CampaignRecord& campaign, const fs::path& packageRoot) {
  const fs::path folder = packageRoot / "js/report";
  return cat(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>css-fuzzer report</title>
<link rel="icon" href="data:,">
<style>
)",
             readText(folder / "page.css"), readText(folder / "cause.css"), R"(</style>
<body>
<noscript>This report needs JavaScript. The same causes are in causes.json.</noscript>
<script type="application/json" id="campaign">)",
             // Without a `<`, no text can end the element.
             replaceAll(jsonLine(dataOf(campaign)), "<", "\\u003c"),
             "</script>\n<script type=\"module\">\n", scriptIn(folder), "</script>\n</html>\n");
}

}  // namespace fuzzer
