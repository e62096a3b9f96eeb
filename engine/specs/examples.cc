#include "engine/specs/examples.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/css/tree.h"
#include "engine/grammar/catalog.h"

namespace fuzzer::specs {
namespace {

using css::Item;
using css::ItemKind;
using css::Range;
using css::Tree;
using enum css::TokenKind;

constexpr size_t kMinCharacters = 4;
constexpr size_t kMaxCharacters = 20'000;
// Each try reads the rest of the text, and an example that is CSS starts within a few.
constexpr int kMaxStarts = 40;

// Words that no selector, prelude or value uses bare, and that sentences and programs do.
constexpr auto kForeignWords = std::to_array<std::string_view>(
    {"the",        "this",     "that",   "these", "is",  "are", "be",
     "will",       "would",    "which",  "when",  "you", "we",  "like",
     "equivalent", "function", "return", "const", "let", "var", "interface",
     "dictionary", "enum",     "class",  "else",  "try", "new"});

bool hasUsableSize(std::string_view text) {
  const size_t characters = text.size() - std::ranges::count_if(text, isContinuationByte);
  return characters >= kMinCharacters && characters <= kMaxCharacters;
}

bool isForeignWord(const Tree& tree, uint32_t at) {
  if (tree[at].kind != kIdent) return false;
  if (at > 0 && (tree[at - 1].kind == kColon || tree.isDelim(at - 1, '.'))) return false;
  return std::ranges::count(kForeignWords, lowercase(tree.value(at))) > 0;
}

bool isDelimOf(const Tree& tree, uint32_t at, std::string_view delims) {
  return tree[at].kind == kDelim && contains(delims, tree.text(at));
}

bool isFollowedBy(const Tree& tree, uint32_t at, css::TokenKind kind) {
  return at + 1 < tree.size() && tree[at + 1].kind == kind;
}

// An ellipsis, typographic marks, a Sass variable or a `//` comment, at any depth.
bool hasPlaceholder(const Tree& tree, Range range) {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (tree[at].kind != kDelim) continue;
    const std::string_view rest = tree.source().substr(tree[at].begin);
    if (tree.text(at).size() > 1 || rest.starts_with("...") || rest.starts_with("//") ||
        (rest.starts_with('$') && !rest.starts_with("$="))) {
      return true;
    }
  }
  return false;
}

// `<length>` or `<div>`, where CSS has no place for it.
bool hasAngleBrackets(const Tree& tree, Range range) {
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (tree.is(at, kFunction, "type")) at = tree.after(at) - 1;
    if (tree.isDelim(at, '<') && at + 2 < range.end && !tree[at + 1].isTrivia() &&
        tree.isDelim(at + 2, '>')) {
      return true;
    }
  }
  return false;
}

// A line break that follows no comma or combinator joins a selector to the prose above it.
bool breaksSelector(const Tree& tree, uint32_t at) {
  return tree[at].kind == kWhitespace && contains(tree.text(at), "\n") &&
         tree[at - 1].kind != kComma && tree[at - 1].kind != kComment &&
         !isDelimOf(tree, at - 1, ">+~") && !isDelimOf(tree, at + 1, ">+~") &&
         tree[at + 1].kind != kComment;
}

bool isSelectorPart(const Tree& tree, uint32_t at, bool nested) {
  switch (tree[at].kind) {
    case kIdent:
      return !isForeignWord(tree, at);
    case kFunction:
      return at > 0 && tree[at - 1].kind == kColon;
    case kColon:
      return isFollowedBy(tree, at, kIdent) || isFollowedBy(tree, at, kFunction) ||
             isFollowedBy(tree, at, kColon);
    case kDelim:
      return tree.isDelim(at, '.') ? isFollowedBy(tree, at, kIdent)
                                   : isDelimOf(tree, at, "*>+~|&/");
    case kPercentage:
      return nested;  // A keyframe.
    case kWhitespace:
      return !breaksSelector(tree, at);
    case kHash:
    case kComma:
    case kOpenSquare:
    case kComment:
      return true;
    default:
      return false;
  }
}

bool looksLikeSelector(const Tree& tree, const Item& rule) {
  const Range selector = tree.trimmed(rule.head);
  for (uint32_t at = selector.begin; at < selector.end; at = tree.after(at)) {
    if (!isSelectorPart(tree, at, rule.parent != css::kNone)) return false;
  }
  return !selector.empty() && !hasAngleBrackets(tree, selector);
}

bool looksLikeAtRule(const Tree& tree, const Item& rule) {
  const uint32_t name = rule.tokens.begin;
  if (!rule.hasBlock() && tree[rule.tokens.end - 1].kind != kSemicolon) return false;
  if (tree.is(name, kAtKeyword, "function") || tree.is(name, kAtKeyword, "mixin")) return true;
  return !hasAngleBrackets(tree, rule.head) &&
         std::ranges::none_of(tree.components(rule.head), [&](uint32_t at) {
           return isForeignWord(tree, at) || tree[at].kind == kAtKeyword ||
                  isDelimOf(tree, at, "<=?");
         });
}

bool looksLikeValue(const Tree& tree, const Item& declaration) {
  const bool isCustom = tree.isDashed(declaration.tokens.begin);
  const bool isRange = tree.is(declaration.tokens.begin, kIdent, "unicode-range");
  const std::vector<uint32_t> parts = tree.components(declaration.head);
  if (hasAngleBrackets(tree, declaration.head)) return false;
  if (isCustom || isRange) return true;
  // A colon here is the next declaration, after a missing semicolon.
  return !parts.empty() && std::ranges::none_of(parts, [&](uint32_t at) {
    return isForeignWord(tree, at) || tree[at].kind == kColon ||
           (tree[at].kind == kDelim && !isDelimOf(tree, at, "/*+-"));
  });
}

bool looksLikeCss(const Tree& tree, const Item& item) {
  if (hasPlaceholder(tree, item.head)) return false;
  switch (item.kind) {
    case ItemKind::kAtRule:
      return looksLikeAtRule(tree, item);
    case ItemKind::kQualifiedRule:
      return looksLikeSelector(tree, item);
    case ItemKind::kDeclaration:
      return looksLikeValue(tree, item);
    default:
      return false;
  }
}

// Without the indentation of the page's source. The first line has already lost its own.
std::string dedented(std::string_view text) {
  std::vector<std::string_view> lines = split(text, "\n");
  size_t indent = std::string_view::npos;
  for (size_t index = 1; index < lines.size(); ++index) {
    indent = std::min(indent, lines[index].find_first_not_of(" \t"));
  }
  for (size_t index = 1; index < lines.size(); ++index) {
    lines[index].remove_prefix(std::min(indent, lines[index].size()));
  }
  return join(lines, "\n");
}

}  // namespace

std::vector<std::string> extractExamples(const std::vector<std::string>& blocks) {
  std::vector<std::string> examples;
  std::unordered_set<std::string_view> seen;
  for (const std::string& block : blocks) {
    const std::string start = lowercase(block.substr(0, 10));
    const bool isForeign = start.starts_with("<!doctype") || start.starts_with("<html") ||
                           start.starts_with("function ") || start.starts_with("function(") ||
                           (start.starts_with('{') && (isSpace(start[1]) || start[1] == '"'));
    if (hasUsableSize(block) && block.find_first_of("{}:;") != std::string::npos && !isForeign &&
        seen.insert(block).second) {
      examples.push_back(block);
    }
  }
  return examples;
}

Normalizer::Normalizer(const fs::path& packageRoot) {
  for (const auto& [name, entry] : grammar::Catalog::load(packageRoot).entries) {
    if (name.starts_with('\'')) knownNames_.insert(name.substr(1, name.size() - 2));
    if (name.starts_with('@') && contains(name, "/"))
      knownNames_.insert(name.substr(name.find('/') + 1));
  }
}

std::optional<std::string> Normalizer::leadingCss(std::string_view text) const {
  const Tree tree(text, css::Entry::kBlockContents);
  const std::vector<Item>& items = tree.items();
  if (items.empty() || tree.skipTrivia(tree.all()) != items[0].tokens.begin) return std::nullopt;
  const bool bare = items[0].kind == ItemKind::kDeclaration;
  // With no rule around it, only its name sets a declaration apart from "Note: see below".
  const auto standsAlone = [&](const Item& declaration) {
    const std::string name = tree.value(declaration.tokens.begin);
    const bool isEnded = tree[declaration.tokens.end - 1].kind == kSemicolon;
    return (knownNames_.contains(name) ||
            (isEnded && contains(name, "-") && name == lowercase(name)) ||
            name.starts_with("--")) &&
           (isEnded || !contains(tree.text(tree.trimmed(declaration.head)), "\n"));
  };
  uint32_t end = 0;
  for (uint32_t index = 0; index < items.size(); index = items[index].next) {
    const Item& item = items[index];
    const bool fits = (item.kind == ItemKind::kDeclaration) == bare &&
                      (!bare || standsAlone(item)) &&
                      tree.skipTrivia({end, tree.size()}) == item.tokens.begin &&
                      std::all_of(items.begin() + index, items.begin() + item.next,
                                  [&](const Item& inner) { return looksLikeCss(tree, inner); });
    if (!fits) break;
    end = tree.trimmed(item.tokens).end;
  }
  if (end == 0) return std::nullopt;
  std::string css = dedented(tree.text({0, end}));
  if (bare) css = cat(".spec-example {\n", css, css.ends_with(';') ? "" : ";", "\n}");
  return hasUsableSize(css) && !Tree(css).hasParseErrors() ? std::optional(css) : std::nullopt;
}

std::optional<std::string> Normalizer::normalize(std::string_view example) const {
  const std::string text = withUnixNewlines(example);
  const std::vector<std::string_view> lines = split(text, "\n");
  int starts = 0;
  ptrdiff_t depth = 0;
  for (size_t index = 0; index < lines.size() && starts < kMaxStarts; ++index) {
    const std::string_view line = trim(lines[index]);
    const bool opensNext = index + 1 < lines.size() && trim(lines[index + 1]).starts_with('{');
    // What lies inside a block that was not CSS, such as a program's, is not CSS either.
    if (depth <= 0 && (line.find_first_of("{:@") != std::string_view::npos ||
                       line.starts_with("/*") || line.ends_with(',') || opensNext)) {
      ++starts;
      if (auto css = leadingCss(std::string_view(text).substr(line.data() - text.data())))
        return css;
    }
    depth = std::max<ptrdiff_t>(
        depth + std::ranges::count(line, '{') - std::ranges::count(line, '}'), 0);
  }
  return std::nullopt;
}

}  // namespace fuzzer::specs
