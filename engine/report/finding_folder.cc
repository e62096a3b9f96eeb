#include "engine/report/finding_folder.h"

#include <fcntl.h>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

constexpr std::string_view kAdvice = "; evidence is never overwritten, so choose another --out";

// A document's text up to the end of its last member, so that more members can follow.
std::string withoutClosingBrace(const Json& object) {
  std::string text = jsonDocument(object);
  text.resize(text.size() - std::string_view("\n}\n").size());
  return text;
}

void linkOrCopy(const fs::path& from, const fs::path& to) {
  if (link(from.c_str(), to.c_str()) == 0) return;
  const Descriptor file(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw systemError("cannot read ", from.string());
  createFile(to, readAll(file.get(), from.string()));
}

}  // namespace

std::string sourceFileOf(const std::string& id) {
  return id + (id.starts_with("html-") ? ".html" : ".css");
}

bool isFindingFile(const fs::path& file, bool isRoundTrip) {
  const std::string stem = file.stem();
  const auto parts = split(stem, "-");
  return (file.filename() == sourceFileOf(stem) || file.extension() == ".json") &&
         parts.size() >= 3 && (parts[0] == "css" || parts[0] == "html") && parts[2].size() == 10 &&
         (stem.ends_with("-roundtrip") || stem.ends_with("-crash")) == isRoundTrip;
}

FindingFolder::FindingFolder(fs::path path, std::string summaryName, bool isRoundTrip)
    : path_(std::move(path)), summaryName_(std::move(summaryName)) {
  createFolders(path_);
  lock_ = lockFolder(path_);
  if (!lock_) throw Error("another campaign is writing to ", path_.string(), kAdvice);
  for (const auto& entry : fs::directory_iterator(path_)) {
    const fs::path name = entry.path().filename();
    if (name == summaryName_ || (!isRoundTrip && (name == kCausesFile || name == kDoubtsFile)) ||
        isFindingFile(entry.path(), isRoundTrip)) {
      throw Error(entry.path().string(), " already exists", kAdvice);
    }
  }
}

void FindingFolder::setEnvelope(const Json& envelope) {
  envelope_ = withoutClosingBrace(envelope) + ',';
}

FindingPaths FindingFolder::pathsOf(const std::string& id) const {
  const std::string stem = path_ / id;
  return {stem + ".json", path_ / sourceFileOf(id)};
}

FindingPaths FindingFolder::write(const std::string& id, std::string_view source,
                                  const Json& report) {
  FindingPaths paths = pathsOf(id);
  createPair(paths.css, source, paths.json,
             cat(envelope_, std::string_view(jsonDocument(report)).substr(1)));
  ids_.push_back(id);
  return paths;
}

void FindingFolder::adopt(const fs::path& folder, const std::string& id) {
  const FindingPaths paths = pathsOf(id);
  linkOrCopy(folder / sourceFileOf(id), paths.css);
  try {
    linkOrCopy(folder / (id + ".json"), paths.json);
  } catch (const Error&) {
    unlink(paths.css.c_str());
    throw;
  }
  ids_.push_back(id);
}

std::string FindingFolder::writeCauses(const char* name, const Json& causes) const {
  const fs::path path = path_ / name;
  createFile(path, jsonDocument(causes));
  return path;
}

std::string FindingFolder::writeSummary(const Json& summary) const {
  // As text: a tree of a million paths would be the campaign's peak of memory.
  std::string text = withoutClosingBrace(summary) + ",\n  \"findings\": [";
  for (const std::string& id : ids_) {
    const FindingPaths paths = pathsOf(id);
    text +=
        cat(&id == ids_.data() ? "" : ",", "\n    {\n      \"jsonPath\": ", jsonLine(paths.json),
            ",\n      \"cssPath\": ", jsonLine(paths.css), "\n    }");
  }
  text += ids_.empty() ? "]\n}\n" : "\n  ]\n}\n";
  const fs::path path = path_ / summaryName_;
  createFile(path, text);
  return path;
}

}  // namespace fuzzer
