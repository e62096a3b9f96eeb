#include "engine/css/tree.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/base/text.h"

namespace fuzzer::css {
namespace {

using enum TokenKind;

TokenKind closerOf(TokenKind opener) {
  if (opener == kOpenCurly) return kCloseCurly;
  return opener == kOpenSquare ? kCloseSquare : kCloseParen;
}

// Reads one item from the start of a range: the rest of the stylesheet, or of a block.
class ItemReader {
 public:
  ItemReader(const Tree& tree, Range rest, bool nested)
      : tree_(tree), rest_(rest), nested_(nested) {}

  Item read() const {
    if (tree_[rest_.begin].kind == kAtKeyword) return readRule(ItemKind::kAtRule);
    if (nested_) {
      if (const auto declaration = readDeclaration()) return *declaration;
    }
    Item rule = readRule(ItemKind::kQualifiedRule);
    if (!rule.hasBlock() || (colonAfterName() && tree_.isDashed(rest_.begin))) {
      rule.kind = ItemKind::kInvalid;
      rule.block = kNone;
    }
    return rule;
  }

 private:
  std::optional<uint32_t> colonAfterName() const {
    if (tree_[rest_.begin].kind != kIdent) return std::nullopt;
    const uint32_t colon = tree_.skipTrivia({rest_.begin + 1, rest_.end});
    return colon < rest_.end && tree_[colon].kind == kColon ? std::optional(colon) : std::nullopt;
  }

  Item itemEndingAt(ItemKind kind, uint32_t headBegin, uint32_t stop) const {
    Item item;
    item.kind = kind;
    item.tokens = {rest_.begin, stop < rest_.end ? tree_.after(stop) : stop};
    item.head = {headBegin, stop};
    return item;
  }

  Item readRule(ItemKind kind) const {
    const bool isAtRule = kind == ItemKind::kAtRule;
    const uint32_t headBegin = rest_.begin + (isAtRule ? 1 : 0);
    uint32_t at = headBegin;
    while (at < rest_.end && tree_[at].kind != kOpenCurly &&
           (tree_[at].kind != kSemicolon || (!isAtRule && !nested_))) {
      at = tree_.after(at);
    }
    Item rule = itemEndingAt(kind, headBegin, at);
    if (at < rest_.end && tree_[at].kind == kOpenCurly) rule.block = at;
    return rule;
  }

  std::optional<Item> readDeclaration() const {
    const auto colon = colonAfterName();
    if (!colon) return std::nullopt;
    const bool custom = tree_.isDashed(rest_.begin);
    uint32_t last = kNone;
    uint32_t beforeLast = kNone;
    uint32_t count = 0;
    bool hasBlock = false;
    uint32_t at = *colon + 1;
    // Outside custom properties a {} block must be the whole value: `a:hover {}` is a rule.
    // Giving up at once keeps a long run of such rules linear.
    for (; at < rest_.end && tree_[at].kind != kSemicolon; at = tree_.after(at)) {
      if (tree_[at].isTrivia()) continue;
      beforeLast = std::exchange(last, at);
      ++count;
      hasBlock |= !custom && tree_[at].kind == kOpenCurly;
      if (hasBlock && count > 3) return std::nullopt;
    }
    Item declaration = itemEndingAt(ItemKind::kDeclaration, *colon + 1, at);
    if (count >= 2 && tree_.isDelim(beforeLast, '!') && tree_.is(last, kIdent, "important")) {
      declaration.isImportant = true;
      declaration.head.end = beforeLast;
      count -= 2;
    }
    if (hasBlock && count > 1) return std::nullopt;
    return declaration;
  }

  const Tree& tree_;
  Range rest_;
  bool nested_;
};

std::vector<Item> readItems(const Tree& tree, Entry entry) {
  std::vector<Item> items;
  uint32_t parent = kNone;
  for (uint32_t at = 0;;) {
    const bool nested = parent != kNone || entry == Entry::kBlockContents;
    const uint32_t end = parent == kNone ? tree.size() : tree.partner(items[parent].block);
    const auto separates = [&](const Token& token) {
      if (token.isTrivia()) return true;
      return nested ? token.kind == kSemicolon : token.kind == kCdo || token.kind == kCdc;
    };
    while (at < end && separates(tree[at])) ++at;
    const auto index = static_cast<uint32_t>(items.size());
    if (at < end) {
      Item& item = items.emplace_back(ItemReader(tree, {at, end}, nested).read());
      item.parent = parent;
      item.next = index + 1;
      at = item.hasBlock() ? item.block + 1 : item.tokens.end;
      if (item.hasBlock()) parent = index;
    } else if (parent != kNone) {
      items[parent].next = index;
      at = items[parent].tokens.end;
      parent = items[parent].parent;
    } else {
      return items;
    }
  }
}

}  // namespace

Tree::Tree(std::string_view source, Entry entry) : source_(source), tokens_(tokenize(source)) {
  pairBrackets();
  items_ = readItems(*this, entry);
}

void Tree::pairBrackets() {
  partners_.assign(tokens_.size(), kNone);
  std::vector<uint32_t> open;
  for (uint32_t at = 0; at < size(); ++at) {
    if (tokens_[at].isOpener()) {
      partners_[at] = size();
      open.push_back(at);
      if (open.size() > depth_) {
        ++depth_;
        innermost_ = at;
      }
    } else if (!open.empty() && tokens_[at].kind == closerOf(tokens_[open.back()].kind)) {
      partners_[at] = open.back();
      partners_[open.back()] = at;
      open.pop_back();
    }
  }
}

std::vector<uint32_t> Tree::children(uint32_t parent) const {
  std::vector<uint32_t> found;
  const size_t end = parent == kNone ? items_.size() : items_[parent].next;
  for (uint32_t at = parent == kNone ? 0 : parent + 1; at < end; at = items_[at].next) {
    found.push_back(at);
  }
  return found;
}

uint32_t Tree::after(uint32_t token) const {
  return tokens_[token].isOpener() ? std::min(partners_[token] + 1, size()) : token + 1;
}

uint32_t Tree::skipTrivia(Range range) const {
  while (!range.empty() && tokens_[range.begin].isTrivia()) ++range.begin;
  return range.begin;
}

Range Tree::trimmed(Range range) const {
  range.begin = skipTrivia(range);
  while (!range.empty() && tokens_[range.end - 1].isTrivia()) --range.end;
  return range;
}

std::vector<uint32_t> Tree::components(Range range) const {
  std::vector<uint32_t> found;
  for (uint32_t at = range.begin; at < range.end; at = after(at)) {
    if (!tokens_[at].isTrivia()) found.push_back(at);
  }
  return found;
}

std::vector<Range> Tree::splitAtCommas(Range range) const {
  std::vector<Range> parts{range};
  for (uint32_t at = range.begin; at < range.end; at = after(at)) {
    if (tokens_[at].kind != kComma) continue;
    parts.back().end = at;
    parts.push_back({at + 1, range.end});
  }
  return parts;
}

std::string_view Tree::text(Range range) const {
  return source_.substr(offset(range.begin), offset(range.end) - offset(range.begin));
}

std::string Tree::plainText(uint32_t token) const {
  const Token& found = tokens_[token];
  return cat(source_.substr(found.begin, found.valueBegin - found.begin), value(token),
             source_.substr(found.valueEnd, found.end - found.valueEnd));
}

bool Tree::is(uint32_t token, TokenKind kind, std::string_view name) const {
  const Token& found = tokens_[token];
  if (found.kind != kind) return false;
  if (found.isEscaped) return equalsIgnoringCase(value(token), name);
  return equalsIgnoringCase(source_.substr(found.valueBegin, found.valueEnd - found.valueBegin),
                            name);
}

bool Tree::isDelim(uint32_t token, char delim) const {
  return tokens_[token].kind == kDelim && source_[tokens_[token].begin] == delim;
}

bool Tree::isDashed(uint32_t token) const {
  const Token& found = tokens_[token];
  if (found.isEscaped) return value(token).starts_with("--");
  return source_.substr(found.valueBegin, found.valueEnd - found.valueBegin).starts_with("--");
}

bool Tree::hasParseErrors() const {
  for (uint32_t at = 0; at < size(); ++at) {
    const Token& token = tokens_[at];
    if (token.isUnclosed || token.kind == kBadString || token.kind == kBadUrl ||
        partners_[at] == size() || (token.isCloser() && partners_[at] == kNone) ||
        isDelim(at, '\\')) {
      return true;
    }
  }
  return std::ranges::any_of(items_,
                             [](const Item& item) { return item.kind == ItemKind::kInvalid; });
}

}  // namespace fuzzer::css
