// Finds the files of seeds, and tells their formats apart.
#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/sanitize/seed_formats.h"

namespace fuzzer::sanitize {
namespace {

constexpr auto kFixtureExtensions = wordsOf(".mjs", ".js", ".cjs", ".json");
constexpr auto kLineExtensions = wordsOf(".txt", ".lines", ".out");
// Each lane holds every seed, at some hundred bytes even for the shortest.
constexpr size_t kMaxSeeds = 1'000'000;
// H5SC wraps each vector in a numbered div, and ends it with what closes any open construct.
constexpr std::string_view kVectorStart = "<div id=\"";
constexpr std::string_view kVectorEnd = "//[\"'`-->]]>]</div>";

std::vector<MarkupSeed> parseVectors(std::string_view text) {
  std::vector<MarkupSeed> seeds;
  const std::vector<std::string_view> records = split(text, kVectorEnd);
  for (size_t index = 0; index + 1 < records.size(); ++index) {
    const std::string_view record = records[index];
    const size_t start = record.find('>', lowercase(record).find(kVectorStart));
    if (start == std::string_view::npos) throw Error("vector ", index + 1, " has no start");
    seeds.push_back({std::string(record.substr(start + 1))});
  }
  if (contains(lowercase(records.back()), kVectorStart)) {
    throw Error("vector ", records.size(), " has no end");
  }
  return seeds;
}

// Leaves out what is hidden, such as .git and .DS_Store.
std::vector<fs::path> filesAt(const fs::path& root) {
  std::vector<fs::path> files;
  try {
    if (!fs::exists(root)) throw Error(root.string(), " does not exist");
    if (!fs::is_directory(root)) return {root};
    for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot read ", root.string(), ": ", error.code().message());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void addSeed(std::vector<MarkupSeed>& seeds, MarkupSeed seed) {
  if (seeds.size() == kMaxSeeds)
    throw Error("there are more than the limit of ", kMaxSeeds, " seeds");
  seeds.push_back(std::move(seed));
}

std::vector<MarkupSeed> parseSeedFile(std::string_view saved, std::string_view extension) {
  const std::string text = withUnixNewlines(saved);
  if (std::ranges::count(kFixtureExtensions, extension) > 0) {
    // A folder of tests also holds scripts that are no fixtures.
    return contains(text, "payload") ? parseFixtures(text) : std::vector<MarkupSeed>();
  }
  if (extension == ".dat" || equalsIgnoringCase(firstLine(text), "#data")) {
    return parseTreeTests(text);
  }
  if (contains(text, kVectorEnd) && contains(lowercase(text), kVectorStart)) {
    return parseVectors(text);
  }
  if (trim(text).starts_with("export default") && contains(text, "payload")) {
    return parseFixtures(text);
  }
  if (std::ranges::count(kLineExtensions, extension) == 0) return {{std::string(saved)}};
  std::vector<MarkupSeed> seeds;
  for (const std::string_view line : split(text, "\n")) {
    if (!trim(line).empty()) addSeed(seeds, {std::string(line)});
  }
  return seeds;
}

std::vector<MarkupSeed> readMarkupSeeds(const fs::path& path) {
  std::vector<MarkupSeed> seeds;
  for (const fs::path& file : filesAt(path)) {
    const std::string text = readText(file, kMaxSourceBytes);
    try {
      for (MarkupSeed& seed : parseSeedFile(text, lowercase(file.extension().string()))) {
        if (!trim(seed.source).empty()) addSeed(seeds, std::move(seed));
      }
    } catch (const Error& error) {
      throw Error("cannot read the seeds in ", file.string(), ": ", error.what());
    }
  }
  if (seeds.empty()) throw Error(path.string(), " holds no seeds");
  return seeds;
}

}  // namespace fuzzer::sanitize
