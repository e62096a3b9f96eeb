// A cause in words, for the people who maintain its tool.
#pragma once

#include <string>

#include "engine/report/campaign_record.h"
#include "engine/report/snippet.h"

namespace fuzzer {

// A sentence each, in which backticks may mark code. `actual` leaves out the tool's own words,
// which are `message` if the check is "status".
std::string actualOf(const Exhibit& exhibit, const CampaignRecord& campaign);
std::string expectedOf(const Exhibit& exhibit);

// The title, cut around the case or pattern that it quotes, if it does.
struct Title {
  std::string before, code, after;
};
Title titleOf(const Exhibit& exhibit);
// One line of Markdown.
std::string titleInMarkdown(const Exhibit& exhibit);

// Markdown that can be filed as it is.
std::string issueFor(const Exhibit& exhibit, const CampaignRecord& campaign,
                     const Snippet& snippet);

}  // namespace fuzzer
