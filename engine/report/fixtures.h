#pragma once

#include "engine/report/campaign_record.h"

namespace fuzzer {

// Writes `<tool>/<id>.css` for each cause that is not fixed, `<id>.json` with how the tool was run,
// and `<id>.actual` with what it wrote. Equal files are left alone; if one differs, the cause goes
// under `<id>-2` or the next number that will do.
void writeFixtures(const CampaignRecord& campaign, const fs::path& folder);

}  // namespace fuzzer
