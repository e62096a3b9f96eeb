// Loading the spec corpus, and the two gates on it.
#include "engine/commands/spec_corpus.h"

#include "engine/commands/commands.h"
#include "engine/commands/common.h"

namespace fuzzer::commands {
namespace {

using specs::Corpus;
using specs::Slugs;

constexpr uint64_t kWideWindow = 50'000;

Slugs slugsOf(const std::vector<SpecExample>& examples) {
  Slugs slugs;
  for (const SpecExample& example : examples) slugs.insert(example.slug);
  return slugs;
}

std::vector<std::string> defectsOf(const Corpus& corpus, const Options& options) {
  std::vector<std::string> defects = corpus.defects();
  if (auto stale =
          specs::staleness(corpus.fetchedAt, options.number("max-spec-corpus-age-hours"))) {
    defects.push_back(*stale);
  }
  return defects;
}

struct Reach {
  Slugs tags;
  Slugs specs;
};

Reach reachOf(const Invocation& call, std::vector<SpecExample> examples, uint64_t seed,
              uint64_t count) {
  const CssGenerator generator(call.host.packageRoot, std::move(examples));
  Reach reach;
  for (uint64_t index = 0; index < count; ++index) {
    if (call.stop) throw Interrupted();
    const Case generated = generator.generate(caseSeed(seed, index));
    reach.tags.insert(generated.tags.begin(), generated.tags.end());
    reach.specs.insert(generated.specRefs.begin(), generated.specRefs.end());
  }
  return reach;
}

// Returns the slugs that the index lists.
Slugs checkIndex(const fs::path& path, const Corpus& corpus, const Options& options,
                 GateReport& report) {
  constexpr std::string_view kRule = "The index must be fresh, and from the corpus's own fetch";
  Slugs listed;
  try {
    const Json index = readJson(path);
    if (!index.contains("specs") || !index["specs"].is_array()) throw Error("it has no specs list");
    for (const Json& spec : index["specs"]) listed.insert(textAt(spec, "slug"));
    const std::string fetchedAt = textAt(index, "fetchedAt");
    if (auto stale = specs::staleness(fetchedAt, options.number("max-spec-corpus-age-hours"))) {
      report.fail(kRule, path.string(), *stale);
    }
    if (fetchedAt != corpus.fetchedAt) {
      report.fail(kRule, path.string(),
                  cat("its fetchedAt is ", fetchedAt, " and the corpus's is ", corpus.fetchedAt));
    }
  } catch (const Error& error) {
    report.fail(kRule, path.string(), error.what());
  }
  return listed;
}

void requireFetched(const Slugs& wanted, const Corpus& corpus, std::string_view rule,
                    const std::string& path, GateReport& report) {
  for (const std::string& slug : wanted) {
    if (corpus.selected && !corpus.selected->contains(slug)) {
      report.fail(rule, path, slug + " is not selected");
    } else if (corpus.downloaded && !corpus.downloaded->contains(slug)) {
      report.fail(rule, path, slug + " is not downloaded");
    }
  }
}

}  // namespace

LoadedCorpus loadCorpus(const Invocation& call) {
  const Options& options = call.options;
  if (options.has("no-spec-corpus")) return {};
  const std::string& path = options.text("spec-corpus");
  Corpus corpus;
  try {
    if (!fs::exists(path)) throw Error("it is missing");
    corpus = Corpus::read(path);
    if (const auto defects = defectsOf(corpus, options); !defects.empty())
      throw Error(join(defects, "; "));
  } catch (const Error& error) {
    throw Error("cannot use the spec corpus ", path, ": ", error.what(),
                ".\nRun `css-fuzzer fetch-specs --download` to get one, or pass --no-spec-corpus.");
  }
  LoadedCorpus loaded{corpus.normalized(call.host.packageRoot, options.number("max-spec-examples")),
                      *corpus.selected};
  loaded.description = {{"path", path},
                        {"fetchedAt", corpus.fetchedAt},
                        {"extractedExamples", corpus.extracted.size()},
                        {"normalizedExamples", loaded.examples.size()},
                        {"specSlugs", slugsOf(loaded.examples).size()},
                        {"selectedSpecs", corpus.selected->size()},
                        {"downloadedSpecs", corpus.downloaded->size()},
                        {"failedSpecs", corpus.failed.size()}};
  return loaded;
}

Outcome verifySpecCorpus(const Invocation& call) {
  const Options& options = call.options;
  const std::string& path = options.text("spec-corpus");
  if (!fs::exists(path))
    throw Error("the spec corpus ", path, " is missing; run `css-fuzzer fetch-specs --download`");
  const Corpus corpus = Corpus::read(path);
  const auto policy = specs::Policy::load(call.host.packageRoot);
  GateReport report("Spec corpus");
  for (const std::string& defect : defectsOf(corpus, options)) {
    report.fail("The corpus must be fresh and whole", path, defect);
  }
  const fs::path index = options.has("spec-index")
                             ? fs::path(options.text("spec-index"))
                             : fs::path(path).replace_filename(specs::kIndexFile);
  const Slugs listed = checkIndex(index, corpus, options, report);
  requireFetched(policy.latestLevels(listed), corpus,
                 "The latest level of each spec must be fetched", path, report);
  requireFetched(policy.required, corpus, "The required modern specs must be fetched", path,
                 report);

  const std::vector<SpecExample> examples = corpus.normalized(call.host.packageRoot);
  const Slugs withExtracted = slugsOf(corpus.extracted);
  const Slugs withUsable = slugsOf(examples);
  const Slugs reachedAnyway = reachOf(call, {}, 1, kWideWindow).specs;
  const Slugs selected = corpus.selected.value_or(Slugs());
  Slugs wanted = policy.required;
  wanted.insert(selected.begin(), selected.end());
  for (const std::string& slug : wanted) {
    if (withUsable.contains(slug)) continue;
    if (!reachedAnyway.contains(slug)) {
      report.fail("Each spec must have coverage", path,
                  slug + " has no usable example, curated seed or grammar");
    }
    if (selected.contains(slug)) {
      report.remark(withExtracted.contains(slug) ? "Specs with zero normalized examples"
                                                 : "Specs with zero extracted examples",
                    slug, "");
    }
  }
  report.count("indexedSpecs", listed.size());
  report.count("selectedSpecs", selected.size());
  report.count("downloadedSpecs", corpus.downloaded ? corpus.downloaded->size() : 0);
  report.count("failedSpecs", corpus.failed.size());
  report.count("extractedExamples", corpus.extracted.size());
  report.count("normalizedExamples", examples.size());
  return conclude(call, report);
}

Outcome verifyGeneratorCoverage(const Invocation& call) {
  const Options& options = call.options;
  const bool wantsSelected = options.has("require-selected-specs");
  const bool hasCorpus = !options.has("no-spec-corpus");
  if (wantsSelected && !hasCorpus)
    throw Error("--require-selected-specs needs a corpus, so it cannot go with --no-spec-corpus");
  LoadedCorpus corpus = loadCorpus(call);
  auto policy = specs::Policy::load(call.host.packageRoot);
  if (hasCorpus) policy.requiredTags.merge(policy.requiredExampleTags);
  const uint64_t count =
      wantsSelected && !options.isGiven("count") ? kWideWindow : options.number("count");
  const Reach reach = reachOf(call, std::move(corpus.examples), options.number("seed"), count);

  GateReport report("Generator coverage");
  const Slugs& wanted = wantsSelected ? corpus.selected : policy.required;
  for (const std::string& slug : wanted) {
    if (!reach.specs.contains(slug))
      report.fail("Generated cases must reach each spec", slug, "no case refers to it");
  }
  for (const std::string& tag : policy.requiredTags) {
    if (!reach.tags.contains(tag))
      report.fail("Generated cases must reach each tag", tag, "no case has it");
  }
  report.count("generatedCases", count);
  report.count("requiredSpecRefs", wanted.size());
  report.count("generatedSpecRefs", reach.specs.size());
  report.count("requiredTags", policy.requiredTags.size());
  report.count("generatedTags", reach.tags.size());
  return conclude(call, report);
}

}  // namespace fuzzer::commands
