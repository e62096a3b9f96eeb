// `merge`: one campaign folder from several.
#include <algorithm>

#include "engine/commands/adapter_table.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/commands/refile.h"
#include "engine/merge/causes.h"
#include "engine/merge/summary.h"

namespace fuzzer::commands {
namespace {

using merging::Causes;
using merging::Source;

std::string firstFew(const std::vector<std::string>& names) {
  constexpr size_t kNamed = 20;
  return join(std::span(names).first(std::min(names.size(), kNamed)), ", ") +
         (names.size() > kNamed ? cat(" and ", names.size() - kNamed, " more") : "");
}

class Merger {
 public:
  explicit Merger(const Invocation& call)
      : call_(call),
        sources_(merging::readSources(call.options.list("dirs", kNamedSeparator),
                                      call.options.text("out"))),
        folder_(call.options.text("out"), kCampaignSummary, false) {}

  void run() {
    // What a sanitizer lets through stays as private as it was found.
    const auto holdsMarkup = [](const Source& source) {
      return textAt(source.run(), "syntax") == "html" && !source.run().contains("private");
    };
    if (std::ranges::any_of(sources_, holdsMarkup)) keepToOwner(call_.options.text("out"));
    showsCases_ = std::ranges::none_of(sources_, holdsMarkup);
    const std::vector<std::string> missing = merging::missingShards(sources_);
    if (!missing.empty()) warn("Missing shards: ", firstFew(missing), '.');
    warnOfVersions();
    for (const Source& source : sources_) adoptFindings(source);
    Causes causes = mergeCauses();

    Json summary = merging::summarize(sources_, causes);
    Json upheld = Json::array();
    Json doubts = Json::array();
    for (CauseBook::Entry& entry : causes) {
      pointToKeptFindings(entry);
      (entry.cause.confirmation == Confirmation::kDoubted ? doubts : upheld)
          .push_back(toJson(entry));
    }
    summary["run"]["outDir"] = call_.options.text("out");
    Json& counts = summary["counts"];
    counts["newFindings"] = pool_.size();
    counts["duplicateSkipped"] = counts.value("duplicateSkipped", uint64_t{0}) + pool_.repeats();
    summary["merge"] = {
        {"refiledShards", refiled_}, {"missingShards", missing}, {"warnings", warnings_}};
    if (!doubts.empty()) summary["doubtsPath"] = folder_.writeCauses(kDoubtsFile, doubts);
    const std::string causesPath = folder_.writeCauses(kCausesFile, upheld);
    summary["summaryPath"] = folder_.writeSummary(summary);
    summary["causesPath"] = causesPath;
    summary["causes"] = showsCases_ ? std::move(upheld) : Json::array();
    if (!showsCases_) summary.erase("fixed");
    call_.output.row(summary);
  }

 private:
  template <class... Parts>
  void warn(const Parts&... parts) {
    call_.output.note(warnings_.emplace_back(cat(parts...)));
  }

  void warnOfVersions() {
    std::vector<const Json*> environments;
    environments.reserve(sources_.size());
    for (const Source& source : sources_) environments.push_back(&source.environment());
    if (const auto differences = merging::toolDifferences(environments); !differences.empty())
      warn("The folders' tool versions differ: ", join(differences, "; "), '.');
  }

  void adoptFindings(const Source& source) {
    if (!source.hasSummary && !source.isDescribed()) {
      warn(source.path.string(), " has no summary, so the counts leave it out.");
    } else if (!source.hasSummary || source.summary.value("interrupted", Json()) == true) {
      warn(source.path.string(), " was interrupted.");
    }
    if (!fs::exists(source.path / kCausesFile))
      warn(source.path.string(), " has no ", kCausesFile, ", so it adds only findings.");
    const std::vector<std::string> damaged = pool_.adopt(source, [&] {
      if (call_.stop) throw Interrupted();
    });
    if (!damaged.empty())
      warn("Damaged findings in ", source.path.string(), " are left out: ", firstFew(damaged), '.');
  }

  std::optional<Causes> tryToRefile(std::span<const Source> run) {
    const Source& first = run.front();
    if (run.size() < 2 || !first.shard || textAt(first.run(), "command") != "fuzz")
      return std::nullopt;
    std::string reason;
    try {
      Causes causes = refile(call_, run, folder_, pool_);
      refiled_ += run.size();
      return causes;
    } catch (const Error& error) {
      reason = error.what();
    } catch (const Json::exception& error) {
      reason = describe(error);
    }
    warn("The shards' causes are united by id, and may differ from those of an unsharded run: ",
         reason, '.');
    return std::nullopt;
  }

  Causes mergeCauses() {
    Causes all;
    // The sources of a run are next to each other.
    for (auto begin = sources_.begin(); begin != sources_.end();) {
      const auto end = std::find_if(
          begin, sources_.end(),
          [key = begin->runKey()](const Source& each) { return each.runKey() != key; });
      const std::span<const Source> run(std::exchange(begin, end), end);
      if (std::optional<Causes> causes = tryToRefile(run)) {
        // Folding them a second time could join causes that the unsharded run keeps apart.
        if (run.size() == sources_.size()) return std::move(*causes);
        std::ranges::move(*causes, std::back_inserter(all));
      } else {
        for (const Source& source : run) std::ranges::copy(source.causes, std::back_inserter(all));
      }
    }
    return merging::unite(std::move(all));
  }

  void pointToKeptFindings(CauseBook::Entry& entry) const {
    for (const std::string& id : std::exchange(entry.findings, {})) {
      std::string kept = pool_.keptAs(id);
      if (!kept.empty() && std::ranges::count(entry.findings, kept) == 0)
        entry.findings.push_back(std::move(kept));
    }
  }

  const Invocation& call_;
  const std::vector<Source> sources_;
  FindingFolder folder_;
  bool showsCases_ = true;
  merging::FindingPool pool_{folder_};
  std::vector<std::string> warnings_;
  size_t refiled_ = 0;
};

}  // namespace

Outcome merge(const Invocation& call) {
  // A mistake in the user's own options is an error, not a reason to do without the tools.
  chooseAdapters(call.options);
  jobsOf(call.options);
  try {
    Merger(call).run();
  } catch (const Json::exception& error) {
    throw Error("a folder's ", kCampaignSummary, " is malformed: ", describe(error));
  }
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
