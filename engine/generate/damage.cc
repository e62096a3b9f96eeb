#include "engine/generate/damage.h"

#include <array>
#include <vector>

#include "engine/base/text.h"
#include "engine/css/token.h"

namespace fuzzer {
namespace {

using namespace std::string_view_literals;

// What the error handling of CSS Syntax has a rule for.
constexpr auto kStrayTokens = std::to_array<std::string_view>(
    {"{",  "}",    "(",    ")",      "[",      "]",          ";",        ":",     ",",    "!",
     "@",  "#",    ".",    "&",      "*",      "/",          "+",        "-",     "%",    "|",
     "\"", "'",    "\\",   "\\\n",   "/*",     "*/",         "{}",       "()",    "<!--", "-->",
     "--", "url(", "f(",   "@x",     "\"a\n",  "url(a b)",   "1e",       "u+1?",  "\\0",  "\0"sv,
     "é",  "😀",   "\x7F", "\u00A0", "\uFEFF", "!important", "\\110000", "\\d800"});

enum class Harm : uint8_t { kDrop, kDouble, kSwap, kReplace, kCutToken, kInsert, kEndEarly };

constexpr auto kHarms =
    std::to_array({Harm::kDrop, Harm::kDrop, Harm::kDouble, Harm::kSwap, Harm::kReplace,
                   Harm::kCutToken, Harm::kInsert, Harm::kInsert, Harm::kEndEarly});

void harm(std::string& source, Random& random) {
  std::vector<css::Token> tokens = css::tokenize(source);
  std::erase_if(tokens, [](const css::Token& token) { return token.isTrivia(); });
  if (tokens.empty()) return;
  const size_t index = random.below(tokens.size());
  const css::Token& token = tokens[index];
  const size_t size = token.end - token.begin;
  const std::string text = source.substr(token.begin, size);
  size_t inside = token.begin + random.below(size);
  while (isContinuationByte(source[inside])) --inside;

  switch (random.pick(kHarms)) {
    case Harm::kDrop:
      source.erase(token.begin, size);
      break;
    case Harm::kDouble:
      source.insert(token.end, text);
      break;
    case Harm::kSwap:
      source.insert(tokens[index + 1 < tokens.size() ? index + 1 : index].end, text);
      source.erase(token.begin, size);
      break;
    case Harm::kReplace:
      source.replace(token.begin, size, random.pick(kStrayTokens));
      break;
    case Harm::kCutToken:
      source.erase(inside, token.end - inside);
      break;
    case Harm::kInsert:
      source.insert(token.begin, random.pick(kStrayTokens));
      break;
    case Harm::kEndEarly:
      source.resize(inside);
      break;
  }
}

}  // namespace

std::string damage(std::string source, Random& random) {
  harm(source, random);
  if (random.percent(25)) harm(source, random);
  return source;
}

}  // namespace fuzzer
