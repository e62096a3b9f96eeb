#include "engine/meaning/browser/words.h"

#include <array>
#include <charconv>

#include "engine/base/text.h"

namespace fuzzer::meaning::browser {

using css::TokenKind;

std::string_view firstWordOf(std::string_view property) {
  const std::string_view name = unprefixed(property);
  return name.substr(0, name.find('-'));
}

std::string_view familyOf(std::string_view property) {
  if (property.starts_with("--")) return "--";
  const std::string_view word = firstWordOf(property);
  if (isOneOf(word, "top right bottom left")) return "inset";
  if (isOneOf(word, "width height inline block min max logical")) return "size";
  if (isOneOf(word, "position float")) return "display";
  if (isOneOf(word, "translate rotate scale")) return "transform";
  if (isOneOf(word, "align justify")) return "place";
  return word;
}

std::string cssString(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '\n' || c == '\r' || c == '\f') {
      out += cssName({&c, 1});
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

std::string cssName(std::string_view name) {
  std::string out;
  for (const char c : name) {
    if (isLetter(c) || isDigit(c) || c == '-' || static_cast<uint8_t>(c) >= 0x80)
      out += c;
    else
      out += cat('\\', hexOf(c), ' ');
  }
  return out;
}

std::string excerpt(std::string_view text) {
  constexpr size_t kMaxBytes = 100;
  std::string out;
  for (const char c : trim(text)) {
    if (out.size() >= kMaxBytes && !isContinuationByte(c)) return out + "...";
    if (!isSpace(c) || !out.ends_with(' ')) out += isSpace(c) ? ' ' : c;
  }
  return out;
}

std::string changeSentence(const Evidence& evidence) {
  const auto shown = [](const std::string& value) {
    return value.empty() ? "nothing" : cat('`', excerpt(value), '`');
  };
  return cat("In Chromium, ", evidence.property, " of `", excerpt(evidence.element),
             "` changes from ", shown(evidence.before), " to ", shown(evidence.after), '.');
}

std::string nameAt(const css::Tree& tree, uint32_t token) { return lowercase(tree.value(token)); }

std::string numberText(double value) {
  std::string digits = fixed(value + 0.0, 4);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

std::set<std::string> variablesIn(const css::Tree& tree, css::Range range) {
  std::set<std::string> names;
  for (uint32_t at = range.begin; at < range.end; ++at) {
    if (!tree.is(at, TokenKind::kFunction, "var")) continue;
    const uint32_t name = tree.skipTrivia(tree.inside(at));
    if (name < range.end && tree[name].kind == TokenKind::kIdent) names.insert(tree.value(name));
  }
  return names;
}

std::string spellingOf(const css::Tree& tree, css::Range range, Spaces spaces) {
  std::string out;
  bool isSpaced = false;
  bool mayCombine = false;
  for (uint32_t at = range.begin; at < range.end; ++at) {
    const css::Token& token = tree[at];
    if (token.isTrivia()) {
      isSpaced |= token.kind == TokenKind::kWhitespace;
      continue;
    }
    const bool isJoint = token.kind == TokenKind::kComma || tree.isDelim(at, '>') ||
                         tree.isDelim(at, '+') || tree.isDelim(at, '~');
    if (spaces == Spaces::kCombine && isSpaced && mayCombine && !isJoint && !token.isCloser()) {
      out += "_ ";
    }
    isSpaced = false;
    mayCombine = !isJoint && !token.isOpener();
    if (token.isNumeric()) {
      std::array<char, 32> digits{};
      out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), tree.number(at)).ptr);
      out += token.kind == TokenKind::kPercentage ? "%" : nameAt(tree, at);
    } else if (token.kind == TokenKind::kString) {
      out += cssString(tree.value(at));
    } else if (token.kind == TokenKind::kUrl) {
      out += cat("url( ", cssString(tree.value(at)), " )");
    } else {
      out += tree.plainText(at);
      // In math, these are operators only between spaces.
      const bool isSign =
          spaces == Spaces::kIgnored && (tree.isDelim(at, '+') || tree.isDelim(at, '-'));
      if (isSign && at > range.begin && at + 1 < range.end &&
          !(tree[at - 1].isTrivia() && tree[at + 1].isTrivia()))
        out += '_';
    }
    out += ' ';
  }
  if (!out.empty()) out.pop_back();
  return out;
}

}  // namespace fuzzer::meaning::browser
