#include "engine/meaning/outline.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "engine/base/text.h"
#include "engine/meaning/tree_difference_words.h"

namespace fuzzer::meaning {
namespace {

using css::Item;
using css::ItemKind;
using css::Tree;
using enum css::TokenKind;

struct Entry {
  ItemKind kind{};
  bool isOpaque = false;
  uint32_t begin = 0;
  uint32_t end = 0;
};

std::optional<std::vector<Entry>> readEntries(std::string_view text) {
  std::vector<Entry> entries;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    const char letter = toLower(*at);
    if (letter != 'a' && letter != 'r' && letter != 'd') return std::nullopt;
    Entry entry{.kind = letter == 'a' ? ItemKind::kAtRule : ItemKind::kQualifiedRule,
                .isOpaque = letter != *at};
    if (letter == 'd') entry.kind = ItemKind::kDeclaration;
    const auto first = std::from_chars(at + 1, end, entry.begin);
    if (first.ec != std::errc() || first.ptr == end || *first.ptr != ',') return std::nullopt;
    const auto second = std::from_chars(first.ptr + 1, end, entry.end);
    if (second.ec != std::errc()) return std::nullopt;
    entries.push_back(entry);
    at = second.ptr;
  }
  return entries;
}

void convertUnitsToBytes(std::string_view source, std::vector<Entry>& entries) {
  if (std::ranges::none_of(source, isContinuationByte)) return;
  std::vector<uint32_t> bytes;
  for (size_t at = 0; at < source.size();) {
    const auto start = static_cast<uint32_t>(at);
    bytes.insert(bytes.end(), takeCodePoint(source, at) > 0xFFFF ? 2 : 1, start);
  }
  bytes.push_back(static_cast<uint32_t>(source.size()));
  for (Entry& entry : entries) {
    entry.begin = bytes[std::min<size_t>(entry.begin, bytes.size() - 1)];
    entry.end = bytes[std::min<size_t>(entry.end, bytes.size() - 1)];
  }
}

bool isFiller(const css::Token& token) { return token.isTrivia() || token.kind == kSemicolon; }

// Whitespace, comments and semicolons at the end may count or not; so may the space that ends an
// escape.
bool endsAlike(const Tree& tree, const Item& item, uint32_t end) {
  uint32_t last = item.tokens.end;
  while (last > item.tokens.begin + 1 && isFiller(tree[last - 1])) --last;
  uint32_t next = item.tokens.end;
  while (next < tree.size() && isFiller(tree[next])) ++next;
  const size_t earliest = trimEnd(tree.source().substr(0, tree.offset(last))).size();
  return end >= earliest && end <= tree.offset(next);
}

// What may have misled the parser: the token at which it left our reading.
std::string_view culpritAt(const Tree& tree, uint32_t offset) {
  const uint32_t token = tokenAt(tree, offset);
  if (token < tree.size() && tree[token].isEscaped && tree[token].kind != kUrl &&
      tree[token].kind != kString) {
    return "an escape";
  }
  return nounOf(tree, token);
}

Difference describe(const Tree& tree, std::string symptom, const Item* item, const Entry* entry) {
  const auto size = static_cast<uint32_t>(tree.source().size());
  Evidence evidence{.property = propertyOf(tree, item)};
  if (item != nullptr) {
    const uint32_t begin = tree.offset(item->tokens.begin);
    evidence.before = excerpt(tree.source(), begin, tree.offset(item->tokens.end), begin);
    evidence.offsets.push_back(begin);
  }
  if (entry != nullptr) {
    const uint32_t begin = std::min(entry->begin, size);
    evidence.after = excerpt(tree.source(), begin, std::clamp(entry->end, begin, size), begin);
    if (item == nullptr) evidence.offsets.push_back(begin);
  }
  evidence.reason =
      cat("The parser sees ",
          entry != nullptr ? cat(nounOf(entry->kind), " `", evidence.after, '`') : "nothing",
          " where CSS Syntax has ",
          item != nullptr ? cat(nounOf(item->kind), " `", evidence.before, '`') : "nothing", '.');
  return {std::move(symptom), std::move(evidence)};
}

std::optional<Difference> compare(const Tree& tree, const Item& item, const Entry& entry) {
  const uint32_t begin = tree.offset(item.tokens.begin);
  const std::string_view noun = nounOf(item.kind);
  if (entry.begin >= tree.offset(item.tokens.end)) {
    return describe(tree, cat("overlooks ", noun), &item, nullptr);
  }
  if (entry.begin < begin) {
    return describe(tree, cat("starts ", nounOf(entry.kind), " at ", culpritAt(tree, entry.begin)),
                    &item, &entry);
  }
  if (entry.kind != item.kind) {
    return describe(tree, cat("reads ", noun, " as ", nounOf(entry.kind)), &item, &entry);
  }
  if (entry.begin > begin) return describe(tree, cat("starts ", noun, " late"), &item, &entry);
  return std::nullopt;
}

Difference wrongEnd(const Tree& tree, const Item& item, const Entry& entry) {
  const bool isEarly = entry.end < tree.offset(item.tokens.end);
  return describe(tree,
                  isEarly ? cat("ends a rule or declaration early, at ",
                                culpritAt(tree, std::max(entry.end, 1U) - 1))
                          : cat("reads past the end of ", nounOf(item.kind)),
                  &item, &entry);
}

}  // namespace

std::optional<Difference> misparse(const Tree& tree, std::string_view outline) {
  if (!outline.starts_with('b') && !outline.starts_with('u')) return std::nullopt;
  // Tools disagree on whether a byte order mark counts in an offset.
  if (tree.source().starts_with(kBom)) return std::nullopt;
  auto entries = readEntries(outline.substr(1));
  if (!entries) return std::nullopt;
  if (outline.starts_with('u')) convertUnitsToBytes(tree.source(), *entries);

  // A block mostly ends in the wrong place because of something in it, which is the better symptom.
  std::optional<Difference> wrongBlock;
  auto entry = entries->begin();
  for (uint32_t at = 0; at < tree.items().size(); ++entry) {
    const Item& item = tree.items()[at];
    if (item.kind == ItemKind::kInvalid) return std::nullopt;
    if (entry == entries->end()) {
      return describe(tree, cat("overlooks ", nounOf(item.kind)), &item, nullptr);
    }
    if (auto difference = compare(tree, item, *entry)) return difference;
    if (!endsAlike(tree, item, entry->end)) {
      if (!item.hasBlock()) return wrongEnd(tree, item, *entry);
      wrongBlock = wrongEnd(tree, item, *entry);
    }
    at = entry->isOpaque ? item.next : at + 1;
  }
  if (entry == entries->end() || wrongBlock) return wrongBlock;
  return describe(tree, cat("starts ", nounOf(entry->kind), " at ", culpritAt(tree, entry->begin)),
                  nullptr, &*entry);
}

}  // namespace fuzzer::meaning
