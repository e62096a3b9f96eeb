#include "engine/generate/seeds.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"

namespace fuzzer {
namespace {

// Removes from `text` all up to and including `end`, and returns what came before that.
std::string_view takeUntil(std::string_view& text, std::string_view end) {
  const size_t at = text.find(end);
  if (at == std::string_view::npos) throw Error("expected ", end, " after ", firstLine(text));
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(at + end.size());
  return taken;
}

std::vector<std::string> wordsOf(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split(text, " ")) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

Seed parseSeed(std::string_view text, grammar::Grammar& grammar) {
  const std::vector<std::string_view> labels = split(takeUntil(text, "*/"), ";");
  Seed seed{.specs = wordsOf(labels.front())};
  if (labels.size() > 1) seed.tags = wordsOf(labels[1]);
  for (text = trim(text); contains(text, "${");) {
    const std::string_view before = takeUntil(text, "${");
    seed.pieces.push_back({std::string(before), grammar.compile(takeUntil(text, "}"))});
  }
  seed.pieces.push_back({std::string(text)});
  return seed;
}

}  // namespace

std::vector<Seed> parseSeeds(std::string_view text, grammar::Grammar& grammar) {
  std::vector<Seed> seeds;
  const std::vector<std::string_view> parts = split(text, "/* seed:");
  for (const std::string_view part : std::span(parts).subspan(1)) {
    seeds.push_back(parseSeed(part, grammar));
  }
  return seeds;
}

std::vector<Seed> loadSeeds(const std::filesystem::path& folder, grammar::Grammar& grammar) {
  std::vector<Seed> seeds;
  for (const FoundFile& file : findFiles(folder, ".seeds")) {
    const std::string text = readText(file.path);
    try {
      std::ranges::move(parseSeeds(text, grammar), std::back_inserter(seeds));
    } catch (const Error& error) {
      throw Error(file.path.string(), ": ", error.what());
    }
  }
  if (seeds.empty()) throw Error(folder.string(), " holds no seeds");
  return seeds;
}

}  // namespace fuzzer
