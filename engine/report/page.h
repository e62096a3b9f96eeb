#pragma once

#include <string>

#include "engine/report/campaign_record.h"

namespace fuzzer {

// report.html: the campaign as data, with the style and scripts of js/report/ that show it.
std::string reportPage(const CampaignRecord& campaign, const fs::path& packageRoot);

}  // namespace fuzzer
