#include "engine/commands/options.h"

#include <algorithm>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

// JavaScript, and many readers of our JSON, count exactly up to here.
constexpr uint64_t kMaxCount = (uint64_t{1} << 53) - 1;

bool isDigits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, isDigit); }

uint64_t wrappedValue(std::string_view text) {
  uint64_t value = 0;
  for (const char c : text) value = isDigit(c) ? value * 10 + (c - '0') : value;
  return text.starts_with('-') ? 0 - value : value;
}

void validate(const OptionSpec& spec, std::string_view text) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error("--", spec.name, " must be ", what, ", not \"", text, '"');
  };
  switch (spec.kind) {
    case OptionKind::kCount:
      require(isDigits(text) && text.find_first_not_of('0') != std::string_view::npos,
              "a positive integer");
      require(text.size() < 19 && wrappedValue(text) <= kMaxCount, "below 2^53");
      break;
    case OptionKind::kSeed:
      require(isDigits(text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0)),
              "a decimal integer");
      break;
    case OptionKind::kPath:
    case OptionKind::kOperand:
      require(!text.empty() && text.find('\0') == std::string_view::npos, "a path");
      break;
    case OptionKind::kList:
      for (const std::string_view name : split(text, ",")) {
        require(!trim(name).empty(), "a list of names between commas");
      }
      break;
    case OptionKind::kSwitch:
    case OptionKind::kText:
    case OptionKind::kNamed:
    case OptionKind::kOperands:
      break;
  }
}

}  // namespace

std::string OptionSpec::helpWithDefault() const {
  return fallback.empty() ? cat(help) : cat(help, " (default: ", fallback, ')');
}

OptionSpecs operator+(OptionSpecs first, const OptionSpecs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Options::Options(const OptionSpecs& specs, std::map<std::string, std::string, std::less<>> given)
    : specs_(specs), given_(std::move(given)), values_(given_) {
  for (const OptionSpec& spec : specs) {
    if (isGiven(spec.name)) validate(spec, text(spec.name));
    if (!spec.fallback.empty()) values_.emplace(spec.name, spec.fallback);
  }
  if (has("syntax") && text("syntax") != "css") {
    throw Error("--syntax must be css, not \"", text("syntax"), "\": the adapters parse only CSS");
  }
}

bool Options::offers(std::string_view name) const {
  return std::ranges::count(specs_, name, &OptionSpec::name) > 0;
}

const std::string& Options::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw Error("--", name, " is required");
  return found->second;
}

uint64_t Options::number(std::string_view name) const {
  return has(name) ? wrappedValue(text(name)) : 0;
}

std::vector<std::string> Options::list(std::string_view name, std::string_view separator) const {
  std::vector<std::string> names;
  if (!has(name) || text(name).empty()) return names;
  for (const std::string_view part : split(text(name), separator))
    names.emplace_back(separator == "," ? trim(part) : part);
  return names;
}

}  // namespace fuzzer
