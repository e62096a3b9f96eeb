#include "engine/report/fixtures.h"

#include <fcntl.h>

#include <algorithm>

#include "engine/base/error.h"
#include "engine/report/issue.h"

namespace fuzzer {
namespace {

// It stays within its folder, and is neither hidden nor taken for an option.
std::string fileName(std::string_view text) {
  std::string name(text.substr(0, 120));
  std::ranges::replace_if(
      name, [](char c) { return !isLetter(c) && !isDigit(c) && c != '-'; }, '_');
  return name.empty() || name.front() == '-' ? '_' + name : name;
}

bool isFreeFor(const fs::path& path, std::string_view bytes) {
  if (!fs::exists(fs::symlink_status(path))) return true;
  if (!fs::is_regular_file(path) || fs::file_size(path) != bytes.size()) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw systemError("cannot read ", path.string());
  return readAll(file.get(), path.string()) == bytes;
}

// Without what changes from run to run, so that a second export leaves the files as they are.
std::string noteOn(const Exhibit& exhibit) {
  Json note = {{"id", exhibit.id},           {"kind", exhibit.kind},
               {"tool", exhibit.tool},       {"title", exhibit.title},
               {"check", exhibit.check},     {"operation", exhibit.operation},
               {"options", exhibit.options}, {"message", exhibit.message}};
  note["expected"] = expectedOf(exhibit);
  if (exhibit.secondOutput) note["secondOutput"] = *exhibit.secondOutput;
  return jsonDocument(note);
}

void writeFixture(const Exhibit& exhibit, const fs::path& folder) {
  std::vector<std::pair<std::string, std::string>> files = {{'.' + exhibit.syntax, exhibit.source},
                                                            {".json", noteOn(exhibit)}};
  if (exhibit.output) files.emplace_back(".actual", *exhibit.output);
  std::string stem = fileName(exhibit.id);
  const auto fits = [&](const auto& file) {
    return isFreeFor(folder / (stem + file.first), file.second);
  };
  for (size_t number = 2; !std::ranges::all_of(files, fits); ++number)
    stem = cat(fileName(exhibit.id), '-', number);
  createFolders(folder);
  for (const auto& [extension, bytes] : files) {
    if (const fs::path path = folder / (stem + extension); !fs::exists(path))
      createFile(path, bytes);
  }
}

}  // namespace

void writeFixtures(const CampaignRecord& campaign, const fs::path& folder) {
  createFolders(folder);
  for (const Exhibit& exhibit : campaign.exhibits) {
    if (exhibit.status != "fixed") writeFixture(exhibit, folder / fileName(exhibit.tool));
  }
}

}  // namespace fuzzer
