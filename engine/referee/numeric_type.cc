#include "engine/referee/numeric_type.h"

#include <algorithm>
#include <utility>

namespace fuzzer::referee {

NumericType NumericType::of(uint32_t base) {
  NumericType type;
  type.powers_[base] = 1;
  return type;
}

NumericType NumericType::percentage() {
  NumericType type = of(kPercent);
  type.usesPercentage_ = true;
  return type;
}

void NumericType::resolvePercentages(uint8_t base) {
  powers_[base] += std::exchange(powers_[kPercent], 0);
  hint_ = base;
}

// False if the two have resolved percentages in different ways.
bool NumericType::shareHint(NumericType& other) {
  usesPercentage_ |= other.usesPercentage_;
  if (hint_ == other.hint_) return true;
  if (hint_ != kNoHint && other.hint_ != kNoHint) return false;
  const uint8_t hint = std::min(hint_, other.hint_);
  resolvePercentages(hint);
  other.resolvePercentages(hint);
  return true;
}

std::optional<NumericType> NumericType::plus(NumericType other) const {
  NumericType sum = *this;
  if (!sum.shareHint(other)) return std::nullopt;
  if (sum.powers_ == other.powers_) return sum;
  // Percentages can only make up for the first base type in which the two differ.
  const auto base = static_cast<uint8_t>(std::ranges::mismatch(sum.powers_, other.powers_).in1 -
                                         sum.powers_.begin());
  if (base == kPercent) return std::nullopt;
  sum.resolvePercentages(base);
  other.resolvePercentages(base);
  return sum.powers_ == other.powers_ ? std::optional(sum) : std::nullopt;
}

std::optional<NumericType> NumericType::times(NumericType other) const {
  NumericType product = *this;
  if (!product.shareHint(other)) return std::nullopt;
  for (size_t base = 0; base < powers_.size(); ++base) product.powers_[base] += other.powers_[base];
  return product;
}

NumericType NumericType::inverse() const {
  NumericType inverted = *this;
  for (int32_t& power : inverted.powers_) power = -power;
  return inverted;
}

NumericType NumericType::resultFor(const NumericType& argument) const {
  NumericType result = *this;
  result.hint_ = argument.hint_;
  result.usesPercentage_ = argument.usesPercentage_;
  return result;
}

bool NumericType::suits(const NumericType& wanted, bool allowsPercentage) const {
  if (wanted.isNumber() || wanted.usesPercentage_) {
    return powers_ == wanted.powers_ && hint_ == kNoHint;
  }
  if (!usesPercentage_) return powers_ == wanted.powers_;
  const auto sum = allowsPercentage ? plus(wanted) : std::nullopt;
  return sum && sum->powers_ == wanted.powers_ &&
         (sum->hint_ == kNoHint || wanted.powers_[sum->hint_] == 1);
}

}  // namespace fuzzer::referee
