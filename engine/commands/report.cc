#include "engine/commands/report.h"

#include <fcntl.h>

#include "engine/base/error.h"
#include "engine/commands/commands.h"
#include "engine/report/ci_reports.h"
#include "engine/report/fixtures.h"
#include "engine/report/issue.h"
#include "engine/report/page.h"

namespace fuzzer {
namespace {

// GitHub drops a step's summary of over 1 MiB. The rest is left for what the step adds after us.
constexpr size_t kMaxSummaryBytes = size_t{960} << 10;

void appendSummary(const CampaignRecord& campaign, const fs::path& path) {
  if (path.has_parent_path()) createFolders(path.parent_path());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  const size_t used = file && fs::is_regular_file(path) ? fs::file_size(path) : 0;
  const size_t room = kMaxSummaryBytes - std::min(used, kMaxSummaryBytes);
  if (!file || !writeAll(file.get(), jobSummary(campaign, room)))
    throw systemError("cannot write ", path.string());
}

Json writeAllReports(const Invocation& call, const fs::path& folder,
                     const CampaignRecord& campaign) {
  const Options& options = call.options;
  const fs::path page = folder / "report.html";
  replaceFile(page, reportPage(campaign, call.host.packageRoot));
  Json paths = {{"reportPath", page.string()}};
  if (options.has("junit")) {
    replaceFile(options.text("junit"), junitReport(campaign));
    paths["junitPath"] = options.text("junit");
  }
  if (options.has("summary")) {
    appendSummary(campaign, options.text("summary"));
    paths["jobSummaryPath"] = options.text("summary");
  }
  if (options.has("fixtures")) {
    writeFixtures(campaign, options.text("fixtures"));
    paths["fixturesPath"] = options.text("fixtures");
  }
  return paths;
}

}  // namespace

OptionSpecs reportOptions() {
  using enum OptionKind;
  return {
      {"junit", kPath, "Write JUnit XML to this file"},
      {"summary", kPath, "Append a job summary in Markdown to this file"},
      {"fixtures", kPath, "Write each cause's input, options and output into this folder"},
  };
}

Json writeReports(const Invocation& call, const fs::path& folder) {
  return writeAllReports(call, folder, readCampaign(folder));
}

Outcome commands::report(const Invocation& call) {
  const fs::path folder = call.options.text("dir");
  const CampaignRecord campaign = readCampaign(folder);
  Json last = {{"type", "report-files"}};
  last.update(writeAllReports(call, folder, campaign));
  for (const Exhibit& exhibit : campaign.exhibits) {
    if (call.stop) throw Interrupted();
    if (exhibit.status == "fixed") continue;
    const Snippet snippet = snippetFor(exhibit, campaign);
    call.output.row({{"id", exhibit.id},
                     {"kind", exhibit.kind},
                     {"tool", exhibit.tool},
                     {"title", exhibit.title},
                     {"failsJob", exhibit.failsJob},
                     {"issue", issueFor(exhibit, campaign, snippet)},
                     {"language", snippet.language},
                     {"snippet", snippet.code}});
  }
  call.output.row(last);
  return Outcome::kDone;
}

}  // namespace fuzzer
