#include "engine/sanitize/markup_passes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "engine/base/text.h"
#include "engine/sanitize/markup_pieces.h"

namespace fuzzer::sanitize {
namespace {

using reduce::Edits;

constexpr size_t kMinRepeats = 8;
constexpr size_t kMaxPeriod = 4;  // As in <table><tbody><tr><td>.
// Longer texts than this are left to the passes that cut runs.
constexpr size_t kMaxCrumbsForWindows = 160;

// The same few pieces many times over. Cutting one copy is like cutting any other, so only
// `shortenRepeats` looks inside, and a nest of 512 costs a few dozen candidates.
struct Repeat {
  Extent first;
  uint32_t count = 0;

  uint32_t end() const { return first.begin + (first.size() * count); }
};

struct Markup {
  explicit Markup(const css::Tree& tree);

  std::string_view source;
  std::vector<Repeat> repeats;
  std::vector<Piece> pieces;  // Those outside repeats.
};

Markup::Markup(const css::Tree& tree) : source(tree.source()) {
  std::vector<Piece> all = piecesOf(source);
  for (size_t index = 0; index < all.size();) {
    size_t taken = 0;
    for (size_t period = 1; period <= kMaxPeriod && taken == 0; ++period) {
      size_t end = index + period;
      while (end < all.size() && all[end].whole.in(source) == all[end - period].whole.in(source)) {
        ++end;
      }
      const size_t count = (end - index) / period;
      if (count < kMinRepeats) continue;
      repeats.push_back({{all[index].whole.begin, all[index + period].whole.begin},
                         static_cast<uint32_t>(count)});
      taken = count * period;
    }
    if (taken == 0) pieces.push_back(std::move(all[index++]));
    index += taken;
  }
}

void erase(Edits& edits, Extent extent) { edits.replaceBytes(extent.begin, extent.end, ""); }

// One edit, which spares any repeat between the parts.
void eraseAll(Edits& edits, std::span<const Extent> parts) {
  edits.add();
  Extent run = {parts.front().begin, parts.front().begin};
  for (const Extent part : parts) {
    if (part.begin != run.end) erase(edits, std::exchange(run, part));
    run.end = part.end;
  }
  erase(edits, run);
}

void eraseRuns(Edits& edits, std::span<const Extent> parts) {
  reduce::forEachRun(parts.size(), [&](size_t begin, size_t end) {
    eraseAll(edits, parts.subspan(begin, end - begin));
  });
}

// Cuts what is outside repeats before each code point but those that `joins` to the one before.
template <class Joins>
std::vector<Extent> crumbsOf(const Markup& markup, const Joins& joins) {
  std::vector<Extent> crumbs;
  for (const Piece& piece : markup.pieces) {
    for (uint32_t at = piece.whole.begin; at < piece.whole.end; ++at) {
      const char c = markup.source[at];
      if (at > piece.whole.begin && (isContinuationByte(c) || joins(markup.source[at - 1], c))) {
        ++crumbs.back().end;
      } else {
        crumbs.push_back({at, at + 1});
      }
    }
  }
  return crumbs;
}

void deleteRepeats(const css::Tree& tree, Edits& edits) {
  for (const Repeat& repeat : Markup(tree).repeats) {
    erase(edits.add(), {repeat.first.begin, repeat.end()});
    erase(edits.add(), {repeat.first.end, repeat.end()});
  }
}

void shortenRepeats(const css::Tree& tree, Edits& edits) {
  for (const Repeat& repeat : Markup(tree).repeats) {
    for (uint32_t cut = std::bit_floor(repeat.count - 1); cut > 0; cut /= 2) {
      erase(edits.add(), {repeat.end() - (cut * repeat.first.size()), repeat.end()});
    }
  }
}

// A tag that only adds depth cannot go, but can become one more of the repeated ones.
void extendRepeats(const css::Tree& tree, Edits& edits) {
  const Markup markup(tree);
  if (markup.repeats.empty()) return;
  const Repeat& repeat = *std::ranges::max_element(markup.repeats, {}, &Repeat::count);
  const std::string_view unit = repeat.first.in(markup.source);
  for (const Piece& piece : markup.pieces) {
    if (piece.type != Piece::Type::kStartTag) continue;
    edits.add();
    if (piece.whole.begin < repeat.first.begin) erase(edits, piece.whole);
    edits.replaceBytes(repeat.first.begin, repeat.first.begin, unit);
    if (piece.whole.begin > repeat.first.begin) erase(edits, piece.whole);
  }
}

void deletePieces(const css::Tree& tree, Edits& edits) {
  std::vector<Extent> parts;
  for (const Piece& piece : Markup(tree).pieces) parts.push_back(piece.whole);
  eraseRuns(edits, parts);
}

// Each element with its content, then its two tags alone.
void deleteElements(const css::Tree& tree, Edits& edits) {
  const Markup markup(tree);
  std::map<std::string, std::vector<Extent>> open;
  for (const Piece& piece : markup.pieces) {
    std::vector<Extent>& starts = open[lowercase(piece.name.in(markup.source))];
    if (piece.type == Piece::Type::kStartTag) starts.push_back(piece.whole);
    if (piece.type != Piece::Type::kEndTag || starts.empty()) continue;
    erase(edits.add(), {starts.back().begin, piece.whole.end});
    eraseAll(edits, std::array{starts.back(), piece.whole});
    starts.pop_back();
  }
}

void deleteAttributes(const css::Tree& tree, Edits& edits) {
  std::vector<Extent> parts;
  for (const Piece& piece : Markup(tree).pieces) {
    for (const Piece::Attribute& attribute : piece.attributes) parts.push_back(attribute.whole);
  }
  eraseRuns(edits, parts);
}

// Markup that hides in a value or a comment takes the place of what hid it.
void unhide(const css::Tree& tree, Edits& edits) {
  const Markup markup(tree);
  const auto keepOnly = [&](Extent outer, Extent inner) {
    if (!contains(inner.in(markup.source), "<")) return;
    eraseAll(edits, std::array<Extent, 2>{{{outer.begin, inner.begin}, {inner.end, outer.end}}});
  };
  for (const Piece& piece : markup.pieces) {
    const std::string_view text = piece.whole.in(markup.source);
    if (text.size() > 7 && text.starts_with("<!--") && text.ends_with("-->")) {
      keepOnly(piece.whole, {piece.whole.begin + 4, piece.whole.end - 3});
    }
    for (const auto& attribute : piece.attributes) keepOnly(piece.whole, attribute.value);
  }
}

void simplifyValues(const css::Tree& tree, Edits& edits) {
  const Markup markup(tree);
  for (const Piece& piece : markup.pieces) {
    for (const auto& [whole, name, value, quoted] : piece.attributes) {
      if (whole.end == name.end) continue;
      erase(edits.add(), {name.end, whole.end});
      edits.add().replaceBytes(name.end, whole.end, "=a");
      edits.add().replaceBytes(name.end, whole.end, cat('=', value.in(markup.source)));
      edits.add().replaceBytes(name.end, whole.end, cat("=\"", value.in(markup.source), '"'));
    }
  }
}

// Words and punctuation, then a few together: `</a>` within a value, or `&#9;`.
void deleteWords(const css::Tree& tree, Edits& edits) {
  const auto isWord = [](char c) { return isLetter(c) || isDigit(c); };
  const std::vector<Extent> words =
      crumbsOf(Markup(tree), [&](char before, char c) { return isWord(before) && isWord(c); });
  eraseRuns(edits, words);
  if (words.size() > kMaxCrumbsForWindows) return;
  for (size_t length = 4; length > 1; --length) {
    for (size_t begin = 0; begin + length <= words.size(); ++begin) {
      eraseAll(edits, std::span(words).subspan(begin, length));
    }
  }
}

void deleteCharacters(const css::Tree& tree, Edits& edits) {
  eraseRuns(edits, crumbsOf(Markup(tree), [](char, char) { return false; }));
}

// Lower case and plain spaces, so that one bug tends to one spelling.
void respell(const css::Tree& tree, Edits& edits) {
  const Markup markup(tree);
  for (const Piece& piece : markup.pieces) {
    edits.add().replaceBytes(piece.whole.begin, piece.whole.end,
                             lowercase(piece.whole.in(markup.source)));
    for (const auto& attribute : piece.attributes) {
      edits.add().replaceBytes(attribute.whole.begin, attribute.name.begin, " ");
    }
  }
}

}  // namespace

std::span<const reduce::Pass> markupPasses() {
  using enum reduce::Depth;
  // A repeat is shortened late: until then, its spare depth lets the tags around it go.
  static constexpr auto kPasses = std::to_array<reduce::Pass>({
      {deleteRepeats, kWholeParts},
      {deletePieces, kWholeParts},
      {deleteElements, kWholeParts},
      {deleteAttributes, kWholeParts},
      {unhide, kTokens},
      {simplifyValues, kTokens},
      {extendRepeats, kTokens},
      {shortenRepeats, kWholeParts},
      {deleteWords, kTokens},
      {respell, kTokens},
      {deleteCharacters, kBytes},
  });
  return kPasses;
}

}  // namespace fuzzer::sanitize
