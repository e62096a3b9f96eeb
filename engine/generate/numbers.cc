#include "engine/generate/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fuzzer {
namespace {

// In thousandths, so that spelling them takes no floating-point arithmetic.
constexpr auto kEverydayValues = std::to_array<int64_t>(
    {0,     0,     1000,  1000,  1000,   2000, 2000, 3000, 4000, 5000, 8000, 10000, 12000, 16000,
     20000, 25000, 50000, 90000, 100000, 100,  250,  500,  500,  750,  1500, 2500,  -1000, -500});
constexpr auto kUnusualValues =
    std::to_array<int64_t>({1, 333, 99999, -2000, -45000, 255000, 360000, 400000, 768000, 1000000,
                            65536000, 2147483648000, -2147483649000});

int64_t pickThousandths(bool isInteger, double min, double max, Random& random) {
  constexpr int kAttempts = 8;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const int64_t value = random.pick(kEverydayValues);
    const int64_t picked = random.percent(6) ? random.pick(kUnusualValues) : value;
    const double real = static_cast<double>(picked) / 1000;
    if (real >= min && real <= max && (!isInteger || picked % 1000 == 0)) return picked;
  }
  return std::llround(std::clamp(1.0, min, max) * 1000);
}

std::string spell(int64_t thousandths) {
  std::string text = thousandths < 0 ? "-" : "";
  const int64_t magnitude = std::abs(thousandths);
  text += std::to_string(magnitude / 1000);
  if (magnitude % 1000 != 0) text += '.';
  for (int64_t rest = magnitude % 1000; rest != 0; rest = rest % 100 * 10) {
    text += static_cast<char>('0' + rest / 100);
  }
  return text;
}

}  // namespace

std::string numericToken(const grammar::Quantity& quantity, double min, double max,
                         Random& random) {
  std::string token = spell(pickThousandths(quantity.name == "integer", min, max, random));
  if (quantity.units.empty()) return token;
  // Only zero and infinity are the same bound in every unit.
  const auto suitsAnyUnit = [](double bound) { return bound == 0 || std::isinf(bound); };
  size_t choices = suitsAnyUnit(min) && suitsAnyUnit(max) ? quantity.units.size() : 1;
  if (random.percent(80)) choices = random.between(1, std::min<size_t>(choices, 5));
  return token += quantity.units[random.below(choices)];
}

}  // namespace fuzzer
