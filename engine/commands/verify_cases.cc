#include "engine/archive/readme.h"
#include "engine/archive/sidecar.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/oracle/status.h"

namespace fuzzer::commands {
namespace {

constexpr std::string_view kPairs = "Each .css case and .md note must have its partner";

std::string titleOf(const archive::MarkdownDocument& note) {
  const auto heading = std::ranges::find(note.sections, 1, &archive::Section::level);
  return heading == note.sections.end() ? "" : heading->title;
}

struct Reduction {
  std::string file;
  size_t size;
  Future<MinimizeJob::Reply> minimized;
};

void checkMinimized(std::vector<Reduction>& reductions, const Lanes& lanes, GateReport& report) {
  for (auto& [file, size, future] : reductions) {
    const auto minimized = lanes.await(future);
    if (!minimized) continue;
    const std::string_view smaller = trimEnd(minimized->source);
    if (smaller.size() >= size) continue;
    report.fail("A case must be minimized", file,
                cat(size, " bytes reduce to ", smaller.size(), " in ",
                    counted(minimized->attempts, "attempt"), ": ", jsonLine(smaller)));
  }
}

}  // namespace

Outcome verifyCases(const Invocation& call) {
  const Options& options = call.options;
  const fs::path root = eitherOption(options, "dir", "cases-dir");
  const archive::Repository repository(root, options.has("readme") ? options.text("readme") : "");
  const std::vector<FoundFile> files = findSources(root);
  std::map<fs::path, fs::path> notes;  // By their path without the extension.
  for (const FoundFile& note :
       findFiles(fs::is_directory(root) ? root : fs::path(root).replace_extension(".md"), ".md")) {
    if (repository.nameOf(note.path) != repository.nameOf(repository.readme)) {
      notes[fs::path(note.path).replace_extension()] = note.path;
    }
  }
  GateReport report("Cases");
  report.count("cases", files.size());
  report.count("notes", notes.size());

  reduce::Limits limits = reductionLimits(options);
  limits.depth = options.has("byte-minimize") ? reduce::Depth::kBytes : reduce::Depth::kWholeParts;
  const Lanes lanes = openLanes(call);
  std::map<std::string, archive::FiledCase> cases;
  std::vector<Reduction> reductions;
  lanes.replay(
      files.size(), [&](size_t index) { return Probe{readSource(files[index].path), true}; },
      [&](size_t index, const Observation& replayed) {
        const std::string name = repository.nameOf(files[index].path);
        archive::FiledCase& filed = cases[name] = {replayed.results};
        if (!isInteresting(replayed.results)) {
          report.fail("A case must replay as interesting", name, reasonFor(replayed.results));
        } else if (options.has("check-minimized")) {
          reductions.push_back(
              {name, trimEnd(replayed.source).size(), lanes.submit(MinimizeJob{replayed, limits})});
        }
        const auto note = notes.extract(fs::path(files[index].path).replace_extension());
        if (note.empty()) {
          report.fail(kPairs, name, "its sidecar note is missing");
          return;
        }
        const archive::MarkdownDocument document(
            readText(note.mapped(), archive::kMaxMarkdownBytes));
        filed.noteTitle = titleOf(document);
        archive::checkSidecar(document, replayed, repository.nameOf(note.mapped()), report);
      });
  for (const auto& [stem, orphan] : notes)
    report.fail(kPairs, repository.nameOf(orphan), "its .css case is missing");
  checkMinimized(reductions, lanes, report);
  report.count("readmeLinks", archive::checkReadme(repository, cases, report));
  return conclude(call, report);
}

}  // namespace fuzzer::commands
