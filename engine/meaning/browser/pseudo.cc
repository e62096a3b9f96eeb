#include "engine/meaning/browser/pseudo.h"

#include "engine/base/text.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::TokenKind;

constexpr std::string_view kStructural =
    "is where not has any scope empty lang dir first-child last-child only-child first-of-type "
    "last-of-type only-of-type nth-child nth-last-child nth-of-type nth-last-of-type";
constexpr std::string_view kLegacyElements = "before after first-line first-letter";
constexpr std::string_view kReadableElements =
    "before after first-line first-letter marker selection backdrop";

std::string standardName(std::string_view written) {
  const std::string_view name = unprefixed(written);
  if (name == "full-screen") return "fullscreen";
  if (name == "input-placeholder") return "placeholder";
  if (name == "file-upload-button") return "file-selector-button";
  return std::string(name);
}

// Fit for the name of a tag or attribute.
std::string slug(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == ' ' || c == '*') continue;
    const bool isPlain = c == '-' || isDigit(c) || (c >= 'a' && c <= 'z');
    out += isPlain ? std::string(1, c) : cat('_', static_cast<int>(static_cast<uint8_t>(c)));
  }
  return out;
}

}  // namespace

std::optional<Pseudo> pseudoAt(const css::Tree& tree, uint32_t colon, uint32_t end) {
  if (tree[colon].kind != TokenKind::kColon) return {};
  const auto next = [&](uint32_t at) {
    do ++at;
    while (at < end && tree[at].kind == TokenKind::kComment);
    return at;
  };
  uint32_t at = next(colon);
  const bool isDoubled = at < end && tree[at].kind == TokenKind::kColon;
  if (isDoubled) at = next(at);
  if (at >= end) return {};
  const bool isFunction = tree[at].kind == TokenKind::kFunction;
  if (!isFunction && tree[at].kind != TokenKind::kIdent) return {};

  Pseudo pseudo{.name = standardName(nameAt(tree, at)), .token = at, .end = tree.after(at)};
  if (isFunction) pseudo.arguments = tree.inside(at);
  // Arguments have too many spellings for a stand-in to tell them apart, but for plain names.
  std::string label = pseudo.name;
  if (isOneOf(label, "state part highlight")) {
    label += cat('-', spellingOf(tree, pseudo.arguments));
  }
  if (!isDoubled && !isOneOf(pseudo.name, kLegacyElements)) {
    pseudo.kind =
        isOneOf(pseudo.name, kStructural) ? Pseudo::Kind::kStructural : Pseudo::Kind::kState;
    pseudo.standIn = cat(kStatePrefix, slug(label));
  } else if (isOneOf(nameAt(tree, at), kReadableElements)) {
    pseudo.kind = Pseudo::Kind::kElement;
    pseudo.standIn = "::" + pseudo.name;
  } else {
    pseudo.kind = Pseudo::Kind::kHiddenElement;
    pseudo.standIn = cat(kPseudoPrefix, slug(label));
  }
  return pseudo;
}

}  // namespace fuzzer::meaning::browser
