#include "engine/merge/finding_pool.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/hash.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer::merging {
namespace {

// A hash of the final text and of what the tools made of it.
uint64_t contentOf(const Json& report) {
  const Json& finding = report.at("finding");
  const bool isMinimized = finding.contains("minimizedSource");
  const Json& source =
      isMinimized ? finding.at("minimizedSource") : finding.at("testCase").at("source");
  std::string content = normalizedSource(source.get_ref<const std::string&>());
  // A hunt writes a finding for each cause, even if two have one example.
  if (textAt(report.value("run", Json()), "command") == "hunt")
    content += textAt(finding.at("problems").at(0), "cause");
  if (const char* key = isMinimized ? "minimizedObjections" : "objections"; finding.contains(key)) {
    const Json& first = finding[key].at(0);
    return hashOf(cat(content, '\0', textAt(first, "tool"), textAt(first, "operation"),
                      textAt(first, "check"), textAt(first, "message")));
  }
  for (const Json& result : finding.at(isMinimized ? "minimizedResults" : "results")) {
    content += cat('\0', textAt(result, "parser"), textAt(result, "status"),
                   stableMessage(textAt(result, "message")));
  }
  return hashOf(content);
}

// A link could bring any file of this machine into a folder that is then published.
bool isPlainFile(const fs::path& path) { return fs::is_regular_file(fs::symlink_status(path)); }

std::optional<uint64_t> contentAt(const fs::path& folder, const std::string& id) {
  const fs::path report = folder / (id + ".json");
  if (!isPlainFile(report) || !isPlainFile(folder / sourceFileOf(id))) return std::nullopt;
  try {
    return contentOf(readJson(report));
  } catch (const Error&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

bool FindingPool::admit(const std::string& id, uint64_t content) {
  if (keptAs_.contains(id)) return false;
  const auto [kept, isNew] = byContent_.emplace(content, id);
  keptAs_[id] = kept->second;
  return isNew;
}

std::vector<std::string> FindingPool::adopt(const Source& source,
                                            const std::function<void()>& checkStop) {
  std::vector<std::string> ids;
  for (const auto& entry : fs::directory_iterator(source.path)) {
    if (isFindingFile(entry.path(), false)) ids.push_back(entry.path().stem());
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::vector<std::string> damaged;
  for (const std::string& id : ids) {
    checkStop();
    const std::optional<uint64_t> content = contentAt(source.path, id);
    if (!content) {
      damaged.push_back(id);
    } else if (admit(id, *content)) {
      folder_.adopt(source.path, id);
    } else {
      ++repeats_;
    }
  }
  return damaged;
}

void FindingPool::add(const std::string& id, std::string_view source, const Json& report) {
  if (admit(id, contentOf(report))) folder_.write(id, source, report);
}

std::string FindingPool::keptAs(const std::string& id) const {
  const auto found = keptAs_.find(id);
  return found == keptAs_.end() ? "" : found->second;
}

}  // namespace fuzzer::merging
