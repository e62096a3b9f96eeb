#include <algorithm>
#include <set>

#include "engine/archive/readme.h"
#include "engine/archive/sidecar.h"
#include "engine/archive/stored_finding.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"
#include "engine/report/markdown.h"

namespace fuzzer::commands {
namespace {

// "lightningcss rejected: Invalid state", for the first tool that objects.
std::string describe(const Results& results) {
  const Result& first = *std::ranges::find_if(results, objects);
  return cat(first.tool, ' ', nameOf(first.status), first.message.empty() ? "" : ": ",
             stableMessage(first.message));
}

std::string triageNote(const archive::StoredFinding& stored, const Observation& replayed) {
  std::string note = cat("Found by css-fuzzer as ", markdown::code(stored.id), ". ",
                         markdown::plain(reasonFor(replayed.results)));
  if (!stored.specRefs.empty())
    note += cat(" The generated case drew on ", markdown::plain(join(stored.specRefs, ", ")), '.');
  return note + " Which parser is right has not been checked against the specs.";
}

// A cases repository, open for adding to.
class Filing {
 public:
  Filing(const Options& options, const std::atomic<bool>& stop)
      : repository_(options.text("cases-dir"), options.has("readme") ? options.text("readme") : ""),
        priority_(lowercase(options.text("priority"))) {
    if (std::ranges::count(archive::kPriorities, priority_) == 0) {
      throw Error("--priority must be high, medium or low, not \"", options.text("priority"), '"');
    }
    createFolders(repository_.cases);
    while (!(lock_ = lockFolder(repository_.cases))) {
      if (stop) throw Interrupted();
      usleep(20'000);
    }
    if (!fs::exists(repository_.readme)) createFile(repository_.readme, "# CSS parser cases\n");
    readme_ = readText(repository_.readme, archive::kMaxMarkdownBytes);
    for (const FoundFile& file : findSources(repository_.cases)) {
      filed_[normalizedSource(readSource(file.path))] = file.path;
      const std::string stem = lowercase(file.path.stem().string());
      if (stem.starts_with("case-"))
        lastNumber_ = std::max(lastNumber_, std::strtoull(&stem[5], nullptr, 10));
    }
  }

  // Returns the row to show once `write` has succeeded.
  Json add(const archive::StoredFinding& stored, const Observation& replayed,
           const std::string& title) {
    if (const auto twin = filed_.find(normalizedSource(replayed.source)); twin != filed_.end()) {
      return {{"finding", stored.id}, {"outcome", "already-filed"}, {"cssPath", twin->second}};
    }
    const std::string number = cat(++lastNumber_);
    const std::string id =
        cat("CASE-", std::string(3 - std::min<size_t>(number.size(), 3), '0'), number);
    const std::string name = archive::slugOf(archive::slugOf(cat(id, ' ', title)).substr(0, 60));
    const fs::path css = repository_.cases / priority_ / (name + ".css");
    const fs::path note = fs::path(css).replace_extension(".md");
    const bool isListed = archive::belongsInReadme(replayed.results);
    notes_.push_back({note, archive::writeSidecar(cat(id, ": ", markdown::plain(title)), replayed,
                                                  triageNote(stored, replayed))});
    stylesheets_.push_back({css, replayed.source});
    if (isListed) {
      rows_.push_back(
          {id, priority_, replaceAll(repository_.nameOf(css), " ", "%20"), name, replayed.results});
    }
    filed_[normalizedSource(replayed.source)] = css;
    return {{"finding", stored.id}, {"outcome", "filed"}, {"id", id},
            {"cssPath", css},       {"notePath", note},   {"inReadme", isListed}};
  }

  // All or nothing, so that the repository still passes its gate. A stylesheet is what makes a
  // case, so those come last, and running again completes what a kill has cut short.
  void write() {
    if (stylesheets_.empty()) return;
    std::set<std::string> linked;
    for (const auto& link : archive::MarkdownDocument(readme_).links) linked.insert(link.target);
    std::erase_if(rows_, [&](const archive::ReadmeRow& row) { return linked.contains(row.link); });
    const std::string listing = rows_.empty() ? readme_ : archive::withRows(readme_, rows_);
    createFolders(repository_.cases / priority_);
    std::vector<fs::path> created;
    const auto create = [&](const std::vector<NewFile>& files) {
      for (const auto& [path, text] : files) {
        if (fs::exists(path) && readText(path) == text) continue;
        createFile(path, text);
        created.push_back(path);
      }
    };
    try {
      create(notes_);
      if (!rows_.empty()) replaceFile(repository_.readme, listing);
      create(stylesheets_);
    } catch (const Error&) {
      for (const fs::path& path : created) unlink(path.c_str());
      if (readText(repository_.readme) != readme_) replaceFile(repository_.readme, readme_);
      throw;
    }
  }

 private:
  struct NewFile {
    fs::path path;
    std::string text;
  };

  archive::Repository repository_;
  std::string priority_;
  Descriptor lock_;
  std::string readme_;
  std::map<std::string, fs::path> filed_;  // By normalized source.
  unsigned long long lastNumber_ = 0;
  std::vector<NewFile> notes_;
  std::vector<NewFile> stylesheets_;
  std::vector<archive::ReadmeRow> rows_;
};

}  // namespace

Outcome promote(const Invocation& call) {
  const Options& options = call.options;
  fs::path root = options.text("finding");
  const bool isOne = !fs::is_directory(root);
  if (isOne && equalsIgnoringCase(root.extension().string(), ".css"))
    root.replace_extension(".json");
  std::vector<archive::StoredFinding> findings;
  for (const FoundFile& file : archive::findReports(root))
    findings.push_back(archive::StoredFinding::read(file.path));
  if (findings.empty()) throw Error(root.string(), " holds no finding");
  if (options.has("title") && !isOne)
    throw Error("--title names one finding, and ", root.string(), " is a folder");

  std::optional<Filing> filing;
  std::vector<Json> outcomes;
  openLanes(call).replay(
      findings.size(),
      [&](size_t index) {
        const std::string& source = findings[index].source;
        return Probe{source.ends_with('\n') ? source : source + '\n',
                     findings[index].isFormatCrash};
      },
      [&](size_t index, const Observation& replayed) {
        if (findings[index].exam) {
          if (isOne)
            throw Error(
                root.string(),
                " is about a tool's output, and a cases repository holds what parsers disagree on");
          outcomes.push_back({{"finding", findings[index].id}, {"outcome", "about-output"}});
        } else if (isInteresting(replayed.results)) {
          if (!filing) filing.emplace(options, call.stop);
          const std::string title =
              options.has("title") ? options.text("title") : describe(replayed.results);
          outcomes.push_back(filing->add(findings[index], replayed, title));
        } else if (isOne) {
          throw Error(root.string(), " is stale, and no longer reproduces. ",
                      reasonFor(replayed.results));
        } else {
          outcomes.push_back({{"finding", findings[index].id}, {"outcome", "stale"}});
        }
      });
  if (filing) filing->write();
  for (const Json& outcome : outcomes) call.output.row(outcome);
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
