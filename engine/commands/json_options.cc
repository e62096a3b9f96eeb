#include "engine/commands/json_options.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

using enum OptionKind;

// In the order of OptionKind.
struct Form {
  std::string_view kind;
  std::string_view wanted;
};
constexpr auto kForms = std::to_array<Form>({
    {"switch", "true or false"},
    {"count", "a number"},
    {"seed", "an integer"},
    {"path", "a path"},
    {"path", "a path"},
    {"list", "a list of paths"},
    {"text", "a string"},
    {"list", "a list of strings"},
    {"named", "an object or a list of strings"},
});

std::string camelCase(std::string_view name) {
  std::string out;
  for (size_t at = 0; at < name.size(); ++at) {
    if (name[at] != '-') out += at > 0 && name[at - 1] == '-' ? toUpper(name[at]) : name[at];
  }
  return out;
}

// The value as the command line would give it.
std::optional<std::string> textOf(OptionKind kind, const Json& value) {
  if (kind == kSwitch) return value.is_boolean() ? std::optional(std::string()) : std::nullopt;
  if (value.is_number() && (kind == kCount || kind == kSeed)) return jsonLine(value);
  if (value.is_string() && kind != kCount) return value.get<std::string>();
  const bool isList = value.is_array() && (kind == kList || kind == kNamed || kind == kOperands);
  const bool isMap = value.is_object() && kind == kNamed;
  if (!isList && !isMap) return std::nullopt;
  std::vector<std::string> parts;
  for (const auto& [key, part] : value.items()) {
    if (!part.is_string()) return std::nullopt;
    parts.push_back(cat(value.is_object() ? key + '=' : "", part.get<std::string>()));
  }
  return join(parts, kind == kList ? "," : kNamedSeparator);
}

}  // namespace

Options optionsFromJson(const OptionSpecs& specs, const Json& object) {
  if (!object.is_object()) throw Error("the options must be an object");
  std::map<std::string, std::string, std::less<>> given;
  for (const auto& [key, value] : object.items()) {
    const auto nameOf = [](const OptionSpec& each) { return camelCase(each.name); };
    const auto spec = std::ranges::find(specs, key, nameOf);
    if (spec == specs.end()) {
      std::vector<std::string> known(specs.size());
      std::ranges::transform(specs, known.begin(), nameOf);
      throw Error("unknown option ", key, "; the options are ", join(known, ", "));
    }
    const auto text = textOf(spec->kind, value);
    if (!text)
      throw Error(key, " must be ", kForms.at(static_cast<size_t>(spec->kind)).wanted, ", not ",
                  jsonLine(value));
    if (value != false) given.emplace(spec->name, *text);
  }
  return {specs, std::move(given)};
}

Json describeOptions(const OptionSpecs& specs) {
  Json described = Json::array();
  for (const OptionSpec& spec : specs) {
    described.push_back({{"name", camelCase(spec.name)},
                         {"kind", kForms.at(static_cast<size_t>(spec.kind)).kind},
                         {"help", spec.helpWithDefault()}});
  }
  return described;
}

}  // namespace fuzzer
