// The error-tolerant tree of CSS Syntax 3, https://drafts.csswg.org/css-syntax-3/#parsing
//
// It is two flat arrays, so that no depth of nesting can overflow a stack: the tokens, in which
// each opening bracket knows its partner, and the rules and declarations in source order.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/css/token.h"

namespace fuzzer::css {

// A half-open range of token indices.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin >= end; }
  bool operator==(const Range&) const = default;
};

inline constexpr uint32_t kNone = UINT32_MAX;

enum class ItemKind : uint8_t {
  kAtRule,
  kQualifiedRule,
  kDeclaration,
  kInvalid,  // What error recovery throws away.
};

struct Item {
  ItemKind kind{};
  bool isImportant = false;
  // All of the item, with its closing `;` or `}`. An at-rule or declaration starts with its name.
  Range tokens;
  // A rule's prelude, or a declaration's value without `!important`. Not trimmed.
  Range head;
  uint32_t block = kNone;   // The token that opens a rule's block.
  uint32_t parent = kNone;  // The item whose block holds this one.
  uint32_t next = 0;        // The first item that is not inside this one.

  bool hasBlock() const { return block != kNone; }
  // All of it that is not its block.
  Range ownTokens() const { return {tokens.begin, hasBlock() ? block : tokens.end}; }
};

enum class Entry : uint8_t { kStylesheet, kBlockContents };

class Tree {
 public:
  // Never fails. `source` must outlive the tree.
  explicit Tree(std::string_view source, Entry entry = Entry::kStylesheet);

  std::string_view source() const { return source_; }
  const std::vector<Token>& tokens() const { return tokens_; }
  const std::vector<Item>& items() const { return items_; }
  const Token& operator[](uint32_t token) const { return tokens_[token]; }
  uint32_t size() const { return static_cast<uint32_t>(tokens_.size()); }
  Range all() const { return {0, size()}; }

  // How deeply brackets of any kind nest, and the first opener at that depth.
  uint32_t depth() const { return depth_; }
  uint32_t innermost() const { return innermost_; }

  // The items directly inside `parent`, or the top-level ones for kNone.
  std::vector<uint32_t> children(uint32_t parent) const;

  // The other bracket of a pair; size() for an opener that is never closed; else kNone.
  uint32_t partner(uint32_t token) const { return partners_[token]; }
  // What lies between an opener and its partner.
  Range inside(uint32_t opener) const { return {opener + 1, partners_[opener]}; }
  // The token after the component value (one token, or a whole bracket pair) that starts here.
  uint32_t after(uint32_t token) const;
  // The first token of `range` that is no whitespace or comment, or `range.end`.
  uint32_t skipTrivia(Range range) const;
  Range trimmed(Range range) const;
  // The first token of each component value in `range`, but for whitespace and comments.
  std::vector<uint32_t> components(Range range) const;
  // The parts of `range` between its own commas. Not trimmed.
  std::vector<Range> splitAtCommas(Range range) const;

  // The byte at which a token starts; the end of the source for size().
  uint32_t offset(uint32_t token) const {
    return token < size() ? tokens_[token].begin : static_cast<uint32_t>(source_.size());
  }
  std::string_view text(Range range) const;
  std::string_view text(uint32_t token) const { return text({token, token + 1}); }
  std::string value(uint32_t token) const { return decodeValue(source_, tokens_[token]); }
  // The token's text with its escapes resolved.
  std::string plainText(uint32_t token) const;
  double number(uint32_t token) const { return numericValue(source_, tokens_[token]); }

  // Whether the token is of this kind and has this value, in any letter case.
  bool is(uint32_t token, TokenKind kind, std::string_view name) const;
  bool isDelim(uint32_t token, char delim) const;
  // Whether the token's value starts with two dashes, as a custom property's name does.
  bool isDashed(uint32_t token) const;

  // Whether anything had to be recovered from: an invalid item, a bad or unclosed token, or a
  // bracket without a partner.
  bool hasParseErrors() const;

 private:
  void pairBrackets();

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<uint32_t> partners_;
  std::vector<Item> items_;
  uint32_t depth_ = 0;
  uint32_t innermost_ = 0;
};

}  // namespace fuzzer::css
