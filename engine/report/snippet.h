// A few lines that show a bug with nothing but the tool that has it.
#pragma once

#include <string>
#include <string_view>

#include "engine/report/campaign_record.h"

namespace fuzzer {

struct Snippet {
  std::string_view language;  // "js" (a module), "rust" or "sh".
  std::string code;           // Opens with a comment on how to install and run. It is all ASCII,
                              // but for a program's command line.
};

// In quotes, so that a shell takes it as one word and expands nothing.
std::string shellWord(std::string_view text);

// Empty if the campaign does not say what the tool is, or we have no recipe for the operation.
Snippet snippetFor(const Exhibit& exhibit, const CampaignRecord& campaign);

}  // namespace fuzzer
