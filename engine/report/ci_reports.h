// A campaign in the forms that CI services show.
#pragma once

#include <string>

#include "engine/report/campaign_record.h"

namespace fuzzer {

// A test case for each cause, which fails if the cause fails the job, passes if it is fixed, and is
// skipped otherwise.
std::string junitReport(const CampaignRecord& campaign);

// Markdown of at most `maxBytes`. Rows that do not fit are counted instead.
std::string jobSummary(const CampaignRecord& campaign, size_t maxBytes);

}  // namespace fuzzer
