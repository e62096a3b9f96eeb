// Options, declared and validated once for the command line and for JavaScript.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer {

enum class OptionKind : uint8_t {
  kSwitch,
  kCount,  // A positive integer.
  kSeed,   // Any decimal integer.
  kPath,
  kOperand,   // A required path, which the command line takes without a name.
  kOperands,  // One or more of those.
  kText,
  kList,   // Names between commas.
  kNamed,  // NAME=VALUE, any number of times.
};

// Joins the values of a kNamed or kOperands option. No argument can hold it.
inline constexpr std::string_view kNamedSeparator{"\0", 1};

struct OptionSpec {
  std::string_view name;  // As on the command line, without the dashes.
  OptionKind kind;
  std::string_view help;
  std::string_view fallback;  // The default, if it has one.

  std::string helpWithDefault() const;
};

using OptionSpecs = std::vector<OptionSpec>;

OptionSpecs operator+(OptionSpecs first, const OptionSpecs& second);

// Validated values. Asking for an option that the command does not have finds it absent.
class Options {
 public:
  // `given` holds the text of each option that the user gave; a switch's text is ignored.
  // Throws an Error that names the first bad value.
  Options(const OptionSpecs& specs, std::map<std::string, std::string, std::less<>> given);

  // Whether the command has such an option.
  bool offers(std::string_view name) const;
  bool isGiven(std::string_view name) const { return given_.contains(name); }
  // Whether it is given or has a default.
  bool has(std::string_view name) const { return values_.contains(name); }
  // Throws if it is absent, so that reading an option makes it required.
  const std::string& text(std::string_view name) const;
  // Zero if it is absent. A seed wraps around at 2^64.
  uint64_t number(std::string_view name) const;
  std::vector<std::string> list(std::string_view name, std::string_view separator = ",") const;

 private:
  OptionSpecs specs_;
  std::map<std::string, std::string, std::less<>> given_;
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace fuzzer
