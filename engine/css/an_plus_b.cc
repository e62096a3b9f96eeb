#include "engine/css/an_plus_b.h"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "engine/base/text.h"

namespace fuzzer::css {
namespace {

using enum TokenKind;

bool isInteger(const Tree& tree, uint32_t token) {
  return tree[token].kind == kNumber && tree[token].isInteger;
}

// B, given what follows the `n` in its own token (the `-1` of `2n-1`) and the tokens after that.
std::optional<double> readOffset(const Tree& tree, const std::string& suffix,
                                 std::span<const uint32_t> rest) {
  if (rest.empty()) {
    if (suffix.empty()) return 0;
    const bool isDashDigits = suffix.size() > 1 && suffix.front() == '-' &&
                              std::all_of(suffix.begin() + 1, suffix.end(), isDigit);
    return isDashDigits ? std::optional(std::strtod(suffix.c_str(), nullptr)) : std::nullopt;
  }
  if (!isInteger(tree, rest.back())) return std::nullopt;
  const double value = tree.number(rest.back());
  const bool isSigned = !isDigit(tree.text(rest.back()).front());
  if (rest.size() == 1 && suffix.empty() && isSigned) return value;
  if (isSigned) return std::nullopt;
  if (rest.size() == 1 && suffix == "-") return -value;
  if (rest.size() == 2 && suffix.empty()) {
    if (tree.isDelim(rest.front(), '+')) return value;
    if (tree.isDelim(rest.front(), '-')) return -value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<AnPlusB> readAnPlusB(const Tree& tree, Range range) {
  const std::vector<uint32_t> components = tree.components(range);
  std::span<const uint32_t> rest = components;
  if (rest.empty()) return std::nullopt;
  if (rest.size() == 1) {
    if (tree.is(rest[0], kIdent, "odd")) return AnPlusB{2, 1};
    if (tree.is(rest[0], kIdent, "even")) return AnPlusB{2, 0};
    if (isInteger(tree, rest[0])) return AnPlusB{0, tree.number(rest[0])};
  }

  const bool hasPlus = rest.size() > 1 && tree.isDelim(rest[0], '+');
  if (hasPlus) {
    for (uint32_t at = rest[0]; at < rest[1]; ++at) {
      if (tree[at].kind == kWhitespace) return std::nullopt;
    }
    rest = rest.subspan(1);
  }
  const Token& first = tree[rest[0]];
  std::string name = lowercase(tree.value(rest[0]));
  double step = 1;
  if (first.kind == kDimension && first.isInteger && !hasPlus) {
    step = tree.number(rest[0]);
  } else if (first.kind != kIdent) {
    return std::nullopt;
  } else if (name.starts_with('-') && !hasPlus) {
    step = -1;
    name.erase(0, 1);
  }
  if (!name.starts_with('n')) return std::nullopt;
  const auto offset = readOffset(tree, name.substr(1), rest.subspan(1));
  return offset ? std::optional(AnPlusB{step, *offset}) : std::nullopt;
}

}  // namespace fuzzer::css
