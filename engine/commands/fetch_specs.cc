#include <algorithm>

#include "engine/base/clock.h"
#include "engine/commands/commands.h"
#include "engine/commands/common.h"
#include "engine/specs/corpus.h"
#include "engine/specs/download.h"
#include "engine/specs/examples.h"

namespace fuzzer::commands {
namespace {

using specs::Page;
using specs::Slugs;

std::string firstDate(std::string_view text) {
  constexpr std::string_view kForm = "20##-##-##";
  const auto found = std::ranges::search(
      text, kForm, [](char c, char form) { return form == '#' ? isDigit(c) : c == form; });
  return {found.begin(), found.end()};
}

bool holdsGoodCorpus(const fs::path& path) {
  try {
    return specs::Corpus::read(path).defects().empty();
  } catch (const Error&) {
    return false;
  }
}

class Fetch {
 public:
  explicit Fetch(const Invocation& call)
      : call_(call),
        policy_(specs::Policy::load(call.host.packageRoot)),
        out_(call.options.text("out")),
        indexUrl_(call.options.has("index-url") ? call.options.text("index-url")
                                                : policy_.indexUrl) {
    if (!indexUrl_.starts_with("http://") && !indexUrl_.starts_with("https://")) {
      throw Error("--index-url must start with http:// or https://, unlike ", indexUrl_);
    }
    if (!indexUrl_.ends_with('/') && !indexUrl_.ends_with(".html")) indexUrl_ += '/';
    for (const std::string& slug : call.options.list("slugs")) {
      if (!specs::isSafeSlug(slug))
        throw Error("--slugs takes names such as css-color-5, not \"", slug, '"');
    }
    createFolders(out_);
    lock_ = lockFolder(out_);
    if (!lock_) throw Error("another run is writing to ", out_.string());
  }

  void run() {
    readIndex();
    Json row = {{"indexedSpecs", listed_.size()}, {"indexPath", out_ / specs::kIndexFile}};
    if (!call_.options.has("download")) {
      replaceFile(out_ / specs::kIndexFile, jsonDocument(index_));
      call_.output.row(row);
      return;
    }
    const Json corpus = downloadSpecs();
    const size_t failures = corpus["failedSpecs"].size();
    // A partial fetch goes beside a good corpus, and leaves its index and pages as they are.
    const bool setAside = failures > 0 && holdsGoodCorpus(out_ / specs::kCorpusFile);
    const fs::path folder = setAside ? out_ / "partial" : out_;
    createFolders(folder);
    // A full disk must not leave the new corpus with the old index.
    Draft corpusFile = Draft::over(folder / specs::kCorpusFile, jsonDocument(corpus));
    Draft indexFile = Draft::over(folder / specs::kIndexFile, jsonDocument(index_));
    for (const auto& [slug, page] : pages_) {
      if (page.error.empty()) replaceFile(folder / "raw" / (slug + ".html"), page.html);
    }
    corpusFile.replace();
    indexFile.replace();
    if (setAside)
      call_.output.note(cat("Kept the complete corpus in ", out_.string(),
                            "; the partial one is in ", folder.string(), '.'));
    row.update({{"indexPath", folder / specs::kIndexFile},
                {"corpusPath", folder / specs::kCorpusFile},
                {"downloadedSpecs", corpus["downloadedSlugs"].size()},
                {"failedSpecs", failures},
                {"examples", corpus["examples"].size()}});
    call_.output.row(row);
    if (failures > 0 && !call_.options.has("allow-fetch-failures")) {
      throw Error(counted(failures, "spec"),
                  " could not be downloaded; try again, or pass --allow-fetch-failures");
    }
  }

 private:
  void download(const std::vector<std::string>& urls,
                const std::function<void(size_t, Page)>& onPage) const {
    specs::download(scriptCommand(call_, "js/fetch/main.cjs"), urls, call_.stop, onPage);
  }

  std::string urlOf(const std::string& slug) const {
    const auto external = policy_.external.find(slug);
    if (external != policy_.external.end() && indexUrl_ == policy_.indexUrl)
      return external->second;
    return cat(indexUrl_.substr(0, indexUrl_.rfind('/') + 1), slug, '/');
  }

  void readIndex() {
    std::map<std::string, Json> entries;
    download({indexUrl_}, [&](size_t, const Page& page) {
      if (!page.error.empty()) throw Error("cannot fetch the index ", indexUrl_, ": ", page.error);
      for (const specs::Link& link : page.links) {
        const auto slug = policy_.slugOfLink(link.href);
        if (!slug || link.text.empty()) continue;
        Json& entry =
            entries[*slug] = {{"slug", *slug}, {"title", link.text}, {"url", urlOf(*slug)}};
        if (const std::string date = firstDate(link.around); !date.empty()) entry["date"] = date;
      }
    });
    if (entries.empty()) throw Error("the index ", indexUrl_, " links to no CSS spec");
    index_["fetchedAt"] = isoNow();
    for (const auto& [slug, entry] : entries) {
      listed_.insert(slug);
      index_["specs"].push_back(entry);
    }
  }

  Slugs selection() const {
    const std::vector<std::string> asked = call_.options.list("slugs");
    Slugs selected(asked.begin(), asked.end());
    if (asked.empty()) {
      selected = policy_.latestLevels(listed_);
      selected.insert(policy_.required.begin(), policy_.required.end());
    } else if (selected.erase("all") > 0) {
      selected.insert(listed_.begin(), listed_.end());
      for (const auto& [slug, url] : policy_.external) selected.insert(slug);
    }
    return selected;
  }

  Json downloadSpecs() {
    const Slugs selected = selection();
    const std::vector<std::string> slugs(selected.begin(), selected.end());
    std::vector<std::string> urls(slugs.size());
    std::ranges::transform(slugs, urls.begin(),
                           [&](const std::string& slug) { return urlOf(slug); });
    const Stopwatch stopwatch;
    download(urls, [&](size_t index, Page page) {
      if (!page.error.empty())
        call_.output.note(
            cat("[warn] ", slugs[index], ": cannot fetch ", urls[index], ": ", page.error));
      pages_[slugs[index]] = std::move(page);
      call_.output.progress(
          {"specs", pages_.size(), slugs.size(), std::nullopt, stopwatch.milliseconds()});
    });

    Json corpus = {
        {"fetchedAt", index_["fetchedAt"]}, {"indexUrl", indexUrl_}, {"selectedSlugs", slugs}};
    for (const char* list : {"downloadedSlugs", "failedSpecs", "exampleCountsBySpec", "examples"})
      corpus[list] = Json::array();
    const uint64_t cap = call_.options.number("max-examples-per-spec");
    for (const auto& [slug, page] : pages_) {
      if (!page.error.empty()) {
        corpus["failedSpecs"].push_back(
            {{"slug", slug}, {"url", urlOf(slug)}, {"message", page.error}});
        continue;
      }
      std::vector<std::string> examples = specs::extractExamples(page.blocks);
      if (cap != 0 && examples.size() > cap) examples.resize(cap);
      corpus["downloadedSlugs"].push_back(slug);
      corpus["exampleCountsBySpec"].push_back(
          {{"slug", slug}, {"extractedExamples", examples.size()}});
      for (const std::string& source : examples)
        corpus["examples"].push_back({{"slug", slug}, {"source", source}});
    }
    return corpus;
  }

  const Invocation& call_;
  specs::Policy policy_;
  fs::path out_;
  Descriptor lock_;
  std::string indexUrl_;
  Json index_;
  Slugs listed_;
  std::map<std::string, Page> pages_;
};

}  // namespace

Outcome fetchSpecs(const Invocation& call) {
  Fetch(call).run();
  return Outcome::kDone;
}

}  // namespace fuzzer::commands
