#include <map>

#include "engine/base/error.h"
#include "engine/sanitize/seed_formats.h"

namespace fuzzer::sanitize {
namespace {

// The time to read a JSON object grows with the square of its keys, and copying one recurses.
constexpr size_t kMaxConfigBytes = size_t{64} << 10;
constexpr int kMaxConfigDepth = 200;

// The lines under each heading of one test.
using Sections = std::map<std::string, std::vector<std::string_view>>;

bool isHeading(std::string_view line) {
  return line.size() > 1 && line.front() == '#' &&
         std::ranges::all_of(line.substr(1), [](char c) { return isLetter(c) || c == '-'; });
}

// The tests also give names that no markup can have, and lists that are none. Those yield nothing.
std::string nameOf(const Json& item) {
  const std::string name = item.is_string() ? item.get<std::string>() : textAt(item, "name");
  return isName(name) ? lowercase(name) : "";
}

Names namesAt(const Json& object, const char* key) {
  Names names;
  if (!object.contains(key) || !object[key].is_array()) return names;
  for (const Json& item : object[key]) {
    if (const std::string name = nameOf(item); !name.empty()) addName(names, name);
  }
  return names;
}

void removeNames(Names& names, const Names& removed) {
  std::erase_if(names, [&](const std::string& name) { return hasName(removed, name); });
}

bool isOn(const Json& config, const char* key) {
  return config.contains(key) && config[key] == true;
}

// Without a list of what is allowed, the Sanitizer API allows whatever is not removed. A Policy
// cannot say that, so it gets the names in the test's own markup.
Policy policyOf(const Json& config, std::string_view source) {
  const MarkupNames used = namesIn(source);
  Policy policy{.schemes = modestPolicy().schemes,
                .removeWithContent = namesAt(config, "removeElements"),
                .comments = isOn(config, "comments")};
  const Names unwrapped = namesAt(config, "replaceWithChildrenElements");
  policy.disallowed = unwrapped.empty() ? Disposal::kRemove : Disposal::kUnwrap;
  policy.tags = config.contains("elements") ? namesAt(config, "elements") : used.tags;
  removeNames(policy.tags, policy.removeWithContent);
  removeNames(policy.tags, unwrapped);

  Names global = config.contains("attributes") ? namesAt(config, "attributes") : used.attributes;
  removeNames(global, namesAt(config, "removeAttributes"));
  if (!global.empty()) policy.attributes["*"] = std::move(global);
  if (config.contains("elements")) {
    for (const Json& element : config["elements"]) {
      const std::string tag = nameOf(element);
      if (!hasName(policy.tags, tag)) continue;
      for (const auto& name : namesAt(element, "attributes")) addName(policy.attributes[tag], name);
    }
  }
  if (isOn(config, "dataAttributes")) policy.attributePrefixes = {"data-"};
  return policy;
}

// A test may be about a configuration that is malformed, which gives no object.
Json readTestConfig(const std::string& text) {
  if (text.size() > kMaxConfigBytes)
    throw Error("a #config is larger than the limit of ", kMaxConfigBytes >> 10, " KiB");
  const auto limitDepth = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxConfigDepth)
      throw Error("a #config nests deeper than ", kMaxConfigDepth, " levels");
    return true;
  };
  return text.empty() ? Json() : Json::parse(text, limitDepth, false);
}

MarkupSeed seedOf(Sections& sections) {
  std::vector<std::string_view>& lines = sections["#data"];
  // A test with no other section runs into the blank line that ends it.
  while (sections.size() == 1 && !lines.empty() && lines.back().empty()) lines.pop_back();
  MarkupSeed seed{replaceAll(join(lines, "\n"), "{{host}}", "host.invalid")};
  const Json config = readTestConfig(join(sections["#config"], "\n"));
  if (config.is_object()) seed.policy = policyOf(config, seed.source).text();
  return seed;
}

}  // namespace

std::vector<MarkupSeed> parseTreeTests(std::string_view text) {
  std::vector<MarkupSeed> seeds;
  Sections test;
  std::vector<std::string_view>* section = nullptr;
  for (const std::string_view line : split(text, "\n")) {
    if (!isHeading(trimEnd(line))) {
      if (section != nullptr) section->push_back(line);
      continue;
    }
    const std::string heading = lowercase(trimEnd(line));
    if (heading == "#data" && !test.empty()) {
      addSeed(seeds, seedOf(test));
      test.clear();
    }
    if (heading == "#data" || !test.empty()) section = &test[heading];
  }
  if (test.empty()) throw Error("it has no #data line");
  addSeed(seeds, seedOf(test));
  return seeds;
}

}  // namespace fuzzer::sanitize
