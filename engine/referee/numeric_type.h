// The types of calculations, https://drafts.csswg.org/css-values-4/#calc-type-checking
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace fuzzer::referee {

// A product of powers of base types. The default, with none, is that of a number.
class NumericType {
 public:
  // Base types other than percentages are numbered by the caller, below this.
  static constexpr size_t kBases = 12;

  static NumericType of(uint32_t base);
  static NumericType percentage();

  // Each gives nothing if the types do not go together.
  std::optional<NumericType> plus(NumericType other) const;
  std::optional<NumericType> times(NumericType other) const;
  NumericType inverse() const;
  // This type, as the result of a function that has been given `argument`.
  NumericType resultFor(const NumericType& argument) const;

  bool isNumber() const { return powers_ == Powers{}; }
  // Whether a calculation of this type may stand for the given one. If `allowsPercentage`,
  // percentages in it count as that type.
  bool suits(const NumericType& wanted, bool allowsPercentage) const;

 private:
  static constexpr uint8_t kPercent = kBases;
  static constexpr uint8_t kNoHint = UINT8_MAX;
  using Powers = std::array<int32_t, kBases + 1>;

  void resolvePercentages(uint8_t base);
  bool shareHint(NumericType& other);

  Powers powers_{};
  uint8_t hint_ = kNoHint;  // The base type that percentages have been added to.
  bool usesPercentage_ = false;
};

}  // namespace fuzzer::referee
