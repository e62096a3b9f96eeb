#include "engine/report/highlight.h"

#include <algorithm>
#include <span>

#include "engine/base/text.h"
#include "engine/css/tree.h"

namespace fuzzer {
namespace {

using enum css::TokenKind;

constexpr size_t kMaxShownBytes = 6000;
// Above this, all that lies between the common start and the common end counts as changed.
constexpr size_t kMaxDiffCells = size_t{1} << 18;

std::string_view roleOf(css::TokenKind kind) {
  switch (kind) {
    case kIdent:
    case kWhitespace:
      return "";
    case kFunction:
      return "function";
    case kAtKeyword:
      return "keyword";
    case kString:
    case kUrl:
      return "string";
    case kBadString:
    case kBadUrl:
      return "bad";
    case kHash:
    case kNumber:
    case kPercentage:
    case kDimension:
      return "number";
    case kComment:
      return "comment";
    default:
      return "punctuation";
  }
}

Runs highlightCss(std::string_view text) {
  const css::Tree tree(text);
  Runs runs;
  for (uint32_t token = 0; token < tree.size(); ++token)
    runs.push_back({printable(tree.text(token)), roleOf(tree[token].kind)});
  for (const css::Item& item : tree.items()) {
    if (item.kind == css::ItemKind::kDeclaration) runs[item.tokens.begin].role = "property";
    if (item.kind != css::ItemKind::kQualifiedRule) continue;
    for (uint32_t token = item.head.begin; token < item.head.end; ++token) {
      if (tree[token].kind == kIdent || tree[token].kind == kHash) runs[token].role = "selector";
    }
  }
  return runs;
}

Runs cutIntoWords(std::string_view text) {
  const auto isInWord = [](char c) { return isLetter(c) || isDigit(c) || (c & 0x80) != 0; };
  Runs runs;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    for (++end; end < text.size() && isInWord(text[begin]) && isInWord(text[end]);) ++end;
    runs.push_back({printable(text.substr(begin, end - begin))});
  }
  return runs;
}

// Clears the marks of a longest common subsequence.
void keepCommon(std::span<Run*> a, std::span<Run*> b) {
  const size_t width = b.size() + 1;
  std::vector<uint16_t> longest((a.size() + 1) * width);
  const auto from = [&](size_t i, size_t j) -> uint16_t& { return longest[(i * width) + j]; };
  for (size_t i = a.size(); i-- > 0;) {
    for (size_t j = b.size(); j-- > 0;) {
      from(i, j) = a[i]->text == b[j]->text ? from(i + 1, j + 1) + 1
                                            : std::max(from(i + 1, j), from(i, j + 1));
    }
  }
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (a[i]->text == b[j]->text) {
      a[i++]->isChanged = b[j++]->isChanged = false;
    } else {
      ++(from(i + 1, j) >= from(i, j + 1) ? i : j);
    }
  }
}

}  // namespace

Runs highlight(std::string_view text, std::string_view syntax) {
  const std::string shown = abridged(text, kMaxShownBytes);
  return syntax == "css" ? highlightCss(shown) : cutIntoWords(shown);
}

void markChanges(Runs& before, Runs& after, bool countsLayout) {
  const auto comparable = [&](Runs& runs) {
    std::vector<Run*> found;
    for (Run& run : runs) {
      if (!countsLayout && run.text == "}" && !found.empty() && found.back()->text == ";")
        found.pop_back();
      if (countsLayout || !trim(run.text).empty()) found.push_back(&run);
    }
    return found;
  };
  std::vector<Run*> first = comparable(before);
  std::vector<Run*> second = comparable(after);
  std::span a(first);
  std::span b(second);
  while (!a.empty() && !b.empty() && a.front()->text == b.front()->text) {
    a = a.subspan(1);
    b = b.subspan(1);
  }
  while (!a.empty() && !b.empty() && a.back()->text == b.back()->text) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  for (Run* run : a) run->isChanged = true;
  for (Run* run : b) run->isChanged = true;
  if (a.size() * b.size() <= kMaxDiffCells) keepCommon(a, b);
}

}  // namespace fuzzer
