#include "engine/sanitize/markup_passes.h"

#include <gtest/gtest.h>

#include "engine/reduce/reducer.h"
#include "engine/sanitize/markup_generator.h"

namespace fuzzer::sanitize {
namespace {

using Predicate = std::function<bool(std::string_view)>;

struct Reduced {
  std::string text;
  uint64_t attempts;
};

Reduced run(std::string text, const Predicate& passes) {
  reduce::Reducer reducer(std::move(text), {reduce::Depth::kBytes}, markupPasses());
  while (const auto candidate = reducer.next()) {
    if (passes(*candidate)) reducer.accept();
  }
  return {reducer.best(), reducer.attempts()};
}

std::string repeated(std::string_view unit, size_t count) {
  return join(std::vector(count, unit), "");
}

TEST(MarkupPasses, KeepOnlyTheAttributeThatMatters) {
  const auto hasHandler = [](std::string_view text) {
    return std::ranges::any_of(piecesOf(text), [&](const Piece& piece) {
      return equalsIgnoringCase(piece.name.in(text), "img") && piece.whole.in(text).ends_with('>') &&
             std::ranges::any_of(piece.attributes, [&](const Piece::Attribute& attribute) {
               return equalsIgnoringCase(attribute.name.in(text), "onerror");
             });
    });
  };
  EXPECT_EQ(run("<p>é<b id='a'><IMG alt=\"€ >\"/OnError = 'mark' src=a>𝄞</b><!-- a --></p>", hasHandler).text,
            "<img onerror>");
}

TEST(MarkupPasses, DeleteBothTagsOfAnElementAtOnce) {
  const auto isBalanced = [](std::string_view text) {
    return contains(text, "mark") && (text == "mark" || (text.starts_with("<b>") && text.ends_with("</b>")));
  };
  EXPECT_EQ(run("<b><i>mark</i></b>", isBalanced).text, "mark");
}

TEST(MarkupPasses, FindTheLeastDepthWithFewCandidates) {
  const auto isDeep = [](std::string_view text) {
    const size_t at = text.find("<template>");
    if (at == std::string_view::npos) return false;
    const std::vector<Piece> before = piecesOf(text.substr(0, at));
    return std::ranges::count(before, Piece::Type::kStartTag, &Piece::type) >= 511;
  };
  const Reduced reduced = run(repeated("<b>", 508) + "<svg><g id=a><desc><p><template>a</template>", isDeep);
  EXPECT_EQ(reduced.text, repeated("<b>", 511) + "<template>");
  EXPECT_LT(reduced.attempts, 150);
  EXPECT_LT(run(repeated("<ul><li>", 5000) + "<template>", isDeep).attempts, 150);
}

TEST(MarkupPasses, CutOnlyBetweenCodePoints) {
  const MarkupGenerator generator(SOURCE_DIR, {});
  Random random(1);
  for (uint64_t seed = 0; seed < 300; ++seed) {
    run("é" + generator.generate(seed).source + "<a €=𝄞", [&](std::string_view text) {
      EXPECT_EQ(Json::parse(jsonLine(text)).get<std::string>(), text);
      return random.percent(3);
    });
  }
}

}  // namespace
}  // namespace fuzzer::sanitize
