// Our .seeds files, and every format of --seeds.
#include "engine/generate/seeds.h"

#include "engine/sanitize/seed_formats.h"
#include "tests/libfuzzer/harness.h"

namespace fuzzer {
namespace {

using namespace sanitize;

void checkCssSeeds(std::string_view text) {
  if (!contains(text, "/* seed:")) return;
  grammar::Catalog catalog;
  catalog.amend("quantity length px\n<color> = red\n<'color'> = <color>\n<ident> = a");
  grammar::Grammar grammar(std::move(catalog));
  const auto seeds = unlessRefused([&] { return parseSeeds(text, grammar); });
  if (!seeds) return;
  require(seeds->size() == split(text, "/* seed:").size() - 1, "each heading gives a seed");
  for (const Seed& seed : *seeds) {
    for (const Seed::Piece& piece : seed.pieces) {
      require(contains(text, piece.text) && !contains(piece.text, "${"), "a piece is plain text");
      require(&piece == &seed.pieces.back() ? piece.hole == grammar::kNoNode
                                            : piece.hole < grammar.nodes().size(),
              "a hole follows each piece but the last");
    }
  }
}

void checkMarkupSeeds(std::string_view text, std::string_view extension) {
  const auto seeds = unlessRefused([&] { return parseSeedFile(text, extension); });
  for (const MarkupSeed& seed : seeds.value_or(std::vector<MarkupSeed>())) {
    require(isUtf8(seed.source), "a seed is UTF-8");
    if (seed.policy.empty()) continue;
    require(Policy::fromJson(Json::parse(seed.policy)).text() == seed.policy,
            "a seed's policy reads back");
  }
}

}  // namespace

void exercise(std::string_view text) {
  checkCssSeeds(text);
  for (const char* extension : {".html", ".txt", ".mjs", ".dat"}) checkMarkupSeeds(text, extension);
  const auto written = parseFixtures(asciiJson({{"payload", text}}));
  require(written.size() == 1 && written.front().source == text, "a payload in JSON reads back");
}

}  // namespace fuzzer
