// Passes over tokens and code points. They need no structure, so they work on any broken CSS.
#include <algorithm>
#include <unordered_map>

#include "engine/base/text.h"
#include "engine/reduce/pass.h"

namespace fuzzer::reduce {
namespace {

using enum css::TokenKind;

// What a token might become, simplest first.
std::vector<std::string> simplerSpellings(const css::Tree& tree, uint32_t at) {
  const std::string plain = lowercase(tree.plainText(at));
  switch (tree[at].kind) {
    case kIdent:
      if (tree.isDashed(at)) return {"a", "--a", plain};
      return {"a", "b", "top", "red", plain};
    case kFunction:
      return {"(", "a(", tree.isDashed(at) ? "--a(" : plain};
    case kAtKeyword:
      return {"@a", plain};
    case kHash:
      return {"a", "#a", "#0", "#000", plain};
    case kString:
      return {"a", R"("")", R"("a")", cat('"', tree.value(at), '"')};
    case kBadString:
      return {"\""};
    case kUrl:
      return {"a", R"("")", "url()", "url(a)", plain};
    case kBadUrl:
      return {"url(()", "url(a a)"};
    case kNumber:
      return {"a", "0", "1", "-1", ".1"};
    case kPercentage:
      return {"a", "0", "1", "0%", "1%"};
    case kDimension: {
      const std::string unit = lowercase(tree.value(at));
      return {"a", "0", "1", "0a", "0%", "0px", "1px", "0" + unit, "1" + unit};
    }
    case kWhitespace:
      return {" "};
    case kComment:
      return {" ", tree[at].isUnclosed ? "/*" : "/**/"};
    case kDelim:
      return {"a"};
    default:
      return {};
  }
}

// Deletes runs of code points from the bytes [begin, end).
void deleteRuns(std::string_view source, uint32_t begin, uint32_t end, Edits& edits) {
  std::vector<uint32_t> starts;
  for (uint32_t at = begin; at < end; ++at) {
    if (!isContinuationByte(source[at])) starts.push_back(at);
  }
  starts.push_back(end);
  forEachRun(starts.size() - 1, [&](size_t first, size_t last) {
    edits.add().replaceBytes(starts[first], starts[last], "");
  });
}

}  // namespace

void collapseNests(const css::Tree& tree, Edits& edits) {
  // Shallower nests are quick enough to take apart one level at a time.
  constexpr size_t kDeep = 12;
  if (tree.depth() < kDeep) return;
  const uint32_t innermost = tree.innermost();
  std::vector<css::Range> levels;
  for (uint32_t at = 0; at <= innermost; ++at) {
    if (tree[at].isOpener() && tree.partner(at) > innermost) levels.push_back(tree.inside(at));
  }
  forEachRun(levels.size() - 1, [&](size_t outer, size_t inner) {
    edits.add().keepOnly(levels[outer], levels[inner]);
  });
}

void deleteTrivia(const css::Tree& tree, Edits& edits) {
  const auto isPunctuation = [&](uint32_t at) {
    const css::TokenKind kind = tree[at].kind;
    return kind == kOpenCurly || kind == kCloseCurly || kind == kSemicolon || kind == kComma ||
           kind == kColon || tree[at].isTrivia();
  };
  // First, at a stroke, all that is unlikely to separate two tokens.
  edits.add();
  std::vector<uint32_t> trivia;
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const bool last = at + 1 == tree.size();
    if (tree[at].isTrivia() && !last) {
      trivia.push_back(at);
      if (at == 0 || isPunctuation(at - 1) || isPunctuation(at + 1) || tree[at - 1].isOpener() ||
          tree[at + 1].isCloser()) {
        edits.replace(at, "");
      }
    } else if (tree[at].kind == kSemicolon &&
               tree.skipTrivia({at + 1, tree.size()}) < tree.size() &&
               tree[tree.skipTrivia({at + 1, tree.size()})].kind == kCloseCurly) {
      edits.replace(at, "");
    }
  }
  forEachRun(trivia.size(), [&](size_t begin, size_t end) {
    edits.add();
    for (size_t index = begin; index < end; ++index) edits.replace(trivia[index], "");
  });
}

void deleteTokens(const css::Tree& tree, Edits& edits) {
  // Long runs matter only in long texts, where the passes that follow the structure have failed.
  if (tree.size() > 32) {
    forEachRun(tree.size(), [&](size_t begin, size_t end) {
      if (end - begin > 3) {
        edits.add().erase({static_cast<uint32_t>(begin), static_cast<uint32_t>(end)});
      }
    });
  }
  for (const uint32_t length : {3, 2, 1}) {
    for (uint32_t at = 0; at + length <= tree.size(); ++at) edits.add().erase({at, at + length});
  }
}

void respellTokens(const css::Tree& tree, Edits& edits) {
  std::unordered_map<std::string_view, std::vector<uint32_t>> occurrences;
  for (uint32_t at = 0; at < tree.size(); ++at) occurrences[tree.text(at)].push_back(at);
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const std::vector<uint32_t>& twins = occurrences[tree.text(at)];
    for (const std::string& spelling : simplerSpellings(tree, at)) {
      if (spelling.size() > tree.text(at).size()) continue;
      // A name that is declared in one place and used in another changes in both.
      if (twins.size() > 1 && twins.front() == at) {
        edits.add();
        for (const uint32_t twin : twins) edits.replace(twin, spelling);
      }
      edits.add().replace(at, spelling);
    }
  }
  // A token that had to stay has its bug inside: in a comment, a string, a url or an escape.
  for (uint32_t at = 0; at < tree.size(); ++at) {
    const css::Token& token = tree[at];
    if (token.kind == kComment || token.kind == kBadUrl) {
      deleteRuns(tree.source(), token.begin + 2, token.end, edits);
    } else if (token.isEscaped || token.kind == kString || token.kind == kBadString ||
               token.kind == kUrl) {
      deleteRuns(tree.source(), token.valueBegin, token.valueEnd, edits);
    }
  }
}

void deleteCodePoints(const css::Tree& tree, Edits& edits) {
  deleteRuns(tree.source(), 0, tree.offset(tree.size()), edits);
}

}  // namespace fuzzer::reduce
