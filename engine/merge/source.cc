#include "engine/merge/source.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/error.h"
#include "engine/base/hash.h"
#include "engine/report/finding_folder.h"
#include "engine/report/stored_causes.h"
#include "engine/triage/atoms.h"

namespace fuzzer::merging {
namespace {

bool isCampaign(const fs::path& folder) {
  return fs::is_regular_file(folder / kCausesFile) ||
         fs::is_regular_file(folder / kCampaignSummary);
}

std::vector<fs::path> campaignsAt(const fs::path& root, const fs::path& out) {
  if (!fs::is_directory(root))
    throw Error(root.string(), fs::exists(root) ? " is not a folder" : " does not exist");
  std::vector<fs::path> found;
  for (std::vector<fs::path> pending = {root}; !pending.empty();) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    if (folder != root && fs::canonical(folder) == out) continue;
    const size_t siblings = pending.size();
    bool hasFindings = false;
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (!entry.is_symlink() && entry.is_directory()) pending.push_back(entry.path());
      hasFindings = hasFindings || isFindingFile(entry.path(), false);
    }
    if (isCampaign(folder)) {
      found.push_back(folder);
      // What is below a campaign is its own, unless it is a campaign too.
      pending.erase(
          std::remove_if(pending.begin() + static_cast<ptrdiff_t>(siblings), pending.end(),
                         [](const fs::path& below) { return !isCampaign(below); }),
          pending.end());
    } else if (hasFindings) {
      found.push_back(folder);
    }
  }
  if (found.empty()) {
    throw Error(root.string(), " holds no campaign: no folder has ", kCausesFile, ", ",
                kCampaignSummary, " or findings");
  }
  return found;
}

// Earlier releases stored neither atoms nor results. With no atoms, all refusals that share a
// message would be folded into one, so the whole example stands in for what the failure needs.
void supplyAtoms(Cause& cause) {
  if (!cause.atoms.empty() || !cause.results.empty() || cause.kind > Kind::kRejectsValid) return;
  std::set<std::string> atoms;
  for (const auto& ofItem : atomsOfItems(css::Tree(cause.source)))
    atoms.insert(ofItem.begin(), ofItem.end());
  cause.atoms.assign(atoms.begin(), atoms.end());
}

// A hunt that was killed has no summary, but its state says how it was run and how far it came.
Json summaryOfState(const fs::path& file) {
  Json summary = Json::object();
  if (!fs::is_regular_file(file)) return summary;
  const Json state = readJson(file);
  for (const char* key : {"environment", "run"}) {
    if (state.contains(key)) summary[key] = state[key];
  }
  if (state.contains("cases")) summary["counts"]["iterations"] = state["cases"];
  return summary;
}

void readSummary(Source& source) {
  source.hasSummary = fs::is_regular_file(source.path / kCampaignSummary);
  const fs::path file = source.path / (source.hasSummary ? kCampaignSummary : kHuntState);
  Json& summary = source.summary = source.hasSummary ? readJson(file) : summaryOfState(file);
  const auto refuse = [&](std::string_view reason) {
    return Error(file.string(), " is not a campaign's summary: ", reason);
  };
  if (!summary.is_object()) throw refuse("it is no object");
  summary.erase("findings");
  for (const char* key : {"run", "environment", "counts"}) {
    if (!summary.contains(key)) summary[key] = Json::object();
    if (!summary[key].is_object()) throw refuse(cat(key, " is no object"));
  }
  try {
    if (source.run().contains("shard")) source.shard = Shard::parse(textAt(source.run(), "shard"));
  } catch (const Error&) {
    throw refuse("run.shard is not i/n");
  }
}

Source readSource(const fs::path& folder) {
  Source source{folder};
  readSummary(source);
  for (const char* name : {kCausesFile, kDoubtsFile}) {
    if (fs::is_regular_file(folder / name))
      std::ranges::move(readCauses(folder / name), std::back_inserter(source.causes));
  }
  std::string contents = source.isDescribed() ? jsonLine(source.summary) : "";
  for (CauseBook::Entry& entry : source.causes) {
    supplyAtoms(entry.cause);
    contents += cat(entry.cause.id, ' ', entry.hits, ' ', entry.foundAt.ms, '\n');
  }
  source.digest = hexHashOf(contents.empty() ? fs::canonical(folder).string() : contents);
  return source;
}

void refuseRepeats(const std::vector<Source>& sources) {
  std::map<std::string, const Source*> owners;
  for (const Source& source : sources) {
    const auto claim = [&](const std::string& key, std::string_view what) {
      const Source* owner = owners.emplace(key, &source).first->second;
      if (owner != &source)
        throw Error(what, " is given twice: in ", owner->path.string(), " and in ",
                    source.path.string());
    };
    if (source.shard) {
      claim(cat(source.runKey(), textAt(source.run(), "seed"), ' ', source.shard->index),
            "shard " + source.shard->text());
    }
    claim(source.digest, "a campaign");
    for (const Json& part : source.summary.value("sources", Json::array())) {
      if (const std::string digest = textAt(part, "digest"); !digest.empty())
        claim(digest, "a campaign");
    }
  }
}

std::map<std::string, std::string> versionsIn(const Json& environment) {
  std::map<std::string, std::string> versions;
  for (const Json& tool : environment.value("parsers", Json::array())) {
    const std::string version(trim(cat(textAt(tool, "version"), ' ', textAt(tool, "gitHead"))));
    versions[textAt(tool, "parser")] = version.empty() ? "unversioned" : version;
  }
  if (environment.contains("chromium")) versions["Chromium"] = textAt(environment, "chromium");
  return versions;
}

}  // namespace

std::string Source::runKey() const {
  const std::string command = textAt(run(), "command");
  Json key = {command, shard ? shard->count : 0};
  // The shards of a hunt are searches of their own, whose seeds need not agree.
  if (command != "fuzz") return jsonLine(key);
  for (const char* option : {"seed", "iterations", "oracles", "minimize", "minimizeAttempts",
                             "byteMinimize", "perCause", "baseline"})
    key.push_back(run().value(option, Json()));
  key.push_back(run().contains("knownDir"));
  key.push_back(run().contains("specCorpusPath"));
  return jsonLine(key);
}

std::vector<Source> readSources(const std::vector<std::string>& paths, const fs::path& out) {
  fs::path target = fs::weakly_canonical(fs::absolute(out));
  if (!target.has_filename()) target = target.parent_path();
  std::vector<Source> sources;
  for (const std::string& path : paths) {
    for (const fs::path& folder : campaignsAt(path, target)) {
      const fs::path real = fs::canonical(folder);
      if (std::ranges::mismatch(real, target).in1 == real.end())
        throw Error("--out must be outside ", folder.string(), ", which is one of the inputs");
      sources.push_back(readSource(folder));
    }
  }
  std::ranges::sort(sources, {}, [](const Source& source) {
    return std::tuple(source.runKey(), source.shard.value_or(Shard()).index, source.digest);
  });
  refuseRepeats(sources);
  return sources;
}

std::vector<std::string> missingShards(const std::vector<Source>& sources) {
  std::map<std::string, std::vector<bool>> present;
  for (const Source& source : sources) {
    if (!source.shard) continue;
    std::vector<bool>& ofRun = present[source.runKey()];
    ofRun.resize(source.shard->count);
    ofRun[source.shard->index - 1] = true;
  }
  std::vector<std::string> missing;
  for (const auto& [run, ofRun] : present) {
    for (size_t place = 0; place < ofRun.size(); ++place) {
      if (!ofRun[place]) missing.push_back(Shard{place + 1, ofRun.size()}.text());
    }
  }
  return missing;
}

std::vector<std::string> toolDifferences(const std::vector<const Json*>& environments) {
  std::map<std::string, std::vector<std::string>> byTool;
  size_t described = 0;
  std::set<std::string> builds;
  for (const Json* environment : environments) {
    if (environment->empty()) continue;
    ++described;
    for (const auto& [tool, version] : versionsIn(*environment)) byTool[tool].push_back(version);
    // Only a source checkout records this.
    if (environment->contains("cssFuzzerGitHead"))
      builds.insert(textAt(*environment, "cssFuzzerGitHead"));
  }
  std::vector<std::string> differences;
  for (const auto& [tool, versions] : byTool) {
    std::set<std::string> distinct(versions.begin(), versions.end());
    if (versions.size() < described) distinct.insert("absent");
    if (distinct.size() > 1) differences.push_back(cat(tool, " is ", join(distinct, " or ")));
  }
  if (builds.size() > 1) differences.push_back("css-fuzzer is " + join(builds, " or "));
  return differences;
}

}  // namespace fuzzer::merging
