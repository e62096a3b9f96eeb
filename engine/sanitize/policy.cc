#include "engine/sanitize/policy.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/base/error.h"
#include "engine/reduce/pass.h"
#include "engine/sanitize/names.h"

namespace fuzzer::sanitize {
namespace {

constexpr std::array<std::string_view, 3> kDisposalNames = {"escape", "unwrap", "remove"};

template <class Value>
struct Key {
  std::string_view name;
  Value Policy::* member;
};

constexpr std::array<Key<Names>, 4> kLists = {{{"tags", &Policy::tags},
                                               {"attributePrefixes", &Policy::attributePrefixes},
                                               {"schemes", &Policy::schemes},
                                               {"removeWithContent", &Policy::removeWithContent}}};
constexpr std::array<Key<bool>, 4> kFlags = {{{"relativeUrls", &Policy::relativeUrls},
                                              {"comments", &Policy::comments},
                                              {"svg", &Policy::svg},
                                              {"mathml", &Policy::mathml}}};

template <class Keys>
const Keys::value_type* keyNamed(const Keys& keys, std::string_view name) {
  const auto found = std::ranges::find(keys, name, &Keys::value_type::name);
  return found == keys.end() ? nullptr : &*found;
}

std::string inQuotes(std::string_view text) { return jsonLine(abridged(text, 60)); }

std::string nameFrom(std::string_view text, std::string_view key) {
  const bool isNoScheme = key == "schemes" && !isScheme(text);
  if (isNoScheme || !isName(text)) {
    throw Error("the policy's ", key, " has ", inQuotes(text), ", which is no ",
                isNoScheme ? "scheme" : "name");
  }
  return lowercase(text);
}

void readNames(const Json& list, std::string_view key, Names& names) {
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
    throw Error("the policy's ", key, " must be a list of strings");
  }
  for (const Json& item : list) {
    std::string_view text = item.get_ref<const std::string&>();
    if (key == "schemes" && text.ends_with(':')) text.remove_suffix(1);
    names.push_back(nameFrom(text, key));
  }
  sortNames(names);
}

void readAttributes(const Json& byTag, Policy& policy) {
  if (!byTag.is_object()) {
    throw Error(R"(the policy's attributes must be an object, such as {"*": ["title"]})");
  }
  // Lanes read the policy again, in time that grows with the square of an object's keys.
  constexpr size_t kMaxTags = 5000;
  if (byTag.size() > kMaxTags)
    throw Error("the policy's attributes has more than the limit of ", kMaxTags, " tags");
  for (const auto& [key, list] : byTag.items()) {
    const std::string tag = nameFrom(key, "attributes");
    readNames(list, cat("attributes.", tag), policy.attributes[tag]);
  }
  std::erase_if(policy.attributes, [](const auto& entry) { return entry.second.empty(); });
}

Disposal disposalFrom(const Json& value) {
  const std::string name = value.is_string() ? lowercase(value.get<std::string>()) : "";
  const auto* found = std::ranges::find(kDisposalNames, name);
  if (found == kDisposalNames.end()) {
    throw Error(R"(the policy's disallowed must be "escape", "unwrap" or "remove")");
  }
  return static_cast<Disposal>(found - kDisposalNames.begin());
}

// Every case writes a policy, and building a Json would cost more than the rest of the case.
void appendString(std::string& out, const std::string& text) {
  if (std::ranges::any_of(text, [](uint8_t c) { return c < ' ' || c == '"' || c == '\\'; })) {
    out += jsonLine(text);
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

void appendList(std::string& out, const Names& names) {
  out += '[';
  for (const std::string& name : names) {
    if (out.back() != '[') out += ',';
    appendString(out, name);
  }
  out += ']';
}

void appendKey(std::string& out, std::string_view key) {
  out += out.empty() ? "{\"" : ",\"";
  out += key;
  out += "\":";
}

// Policies with less in them, by the number of things cut.
class Cuts {
 public:
  explicit Cuts(const Policy& whole) : whole_(whole) {}

  template <class Change>
  void add(size_t size, const Change& change) {
    if (size == 0) return;
    Policy policy = whole_;
    change(policy);
    std::erase_if(policy.attributes, [](const auto& entry) { return entry.second.empty(); });
    std::string text = policy.text();
    if (seen_.insert(text).second) cuts_.emplace_back(size, std::move(text));
  }

  template <class ListIn>
  void addRuns(size_t count, const ListIn& listIn) {
    const auto cut = [&](size_t begin, size_t end) {
      add(end - begin, [&](Policy& policy) {
        Names& names = listIn(policy);
        names.erase(names.begin() + begin, names.begin() + end);
      });
    };
    cut(0, count);
    reduce::forEachRun(count, cut);
  }

  std::vector<std::string> largestFirst() && {
    std::ranges::stable_sort(cuts_, std::greater(), [](const auto& cut) { return cut.first; });
    std::vector<std::string> texts;
    texts.reserve(cuts_.size());
    for (auto& cut : cuts_) texts.push_back(std::move(cut.second));
    return texts;
  }

 private:
  const Policy& whole_;
  std::vector<std::pair<size_t, std::string>> cuts_;
  std::unordered_set<std::string> seen_;
};

}  // namespace

Policy Policy::fromJson(const Json& json) {
  if (!json.is_object()) throw Error("a policy must be a JSON object");
  Policy policy;
  for (const auto& [key, value] : json.items()) {
    if (const auto* list = keyNamed(kLists, key)) {
      readNames(value, key, policy.*list->member);
    } else if (const auto* flag = keyNamed(kFlags, key)) {
      if (!value.is_boolean()) throw Error("the policy's ", key, " must be true or false");
      policy.*flag->member = value.get<bool>();
    } else if (key == "attributes") {
      readAttributes(value, policy);
    } else if (key == "disallowed") {
      policy.disallowed = disposalFrom(value);
    } else {
      std::string known = "attributes, disallowed";
      for (const auto& other : kLists) known += cat(", ", other.name);
      for (const auto& other : kFlags) known += cat(", ", other.name);
      throw Error("a policy has no key ", inQuotes(key), "; its keys are ", known);
    }
  }
  for (const std::string& tag : policy.removeWithContent) {
    if (hasName(policy.tags, tag)) {
      throw Error("the policy has ", tag, " in both tags and removeWithContent");
    }
  }
  return policy;
}

std::string Policy::text() const {
  std::string out;
  out.reserve(640);
  for (const auto& list : kLists) {
    appendKey(out, list.name);
    appendList(out, this->*list.member);
    if (list.member != &Policy::tags) continue;
    appendKey(out, "attributes");
    out += '{';
    for (const auto& [tag, names] : attributes) {
      if (out.back() != '{') out += ',';
      appendString(out, tag);
      out += ':';
      appendList(out, names);
    }
    out += '}';
  }
  appendKey(out, "disallowed");
  out += cat('"', kDisposalNames.at(static_cast<size_t>(disallowed)), '"');
  for (const auto& flag : kFlags) {
    appendKey(out, flag.name);
    out += this->*flag.member ? "true" : "false";
  }
  out += '}';
  return out;
}

std::vector<std::string> simplerPolicies(std::string_view policy) {
  if (policy.empty()) return {};
  const Policy whole = Policy::fromJson(Json::parse(policy));
  const Policy defaults;
  Cuts cuts(whole);
  size_t attributes = 0;
  for (const auto& entry : whole.attributes) attributes += entry.second.size();
  cuts.add(attributes, [](Policy& cut) { cut.attributes.clear(); });
  for (const auto& list : kLists) {
    cuts.addRuns((whole.*list.member).size(),
                 [&](Policy& cut) -> Names& { return cut.*list.member; });
  }
  for (const auto& entry : whole.attributes) {
    cuts.addRuns(entry.second.size(),
                 [&](Policy& cut) -> Names& { return cut.attributes[entry.first]; });
  }
  for (const auto& flag : kFlags) {
    cuts.add(whole.*flag.member != defaults.*flag.member ? 1 : 0,
             [&](Policy& cut) { cut.*flag.member = defaults.*flag.member; });
  }
  cuts.add(whole.disallowed != defaults.disallowed ? 1 : 0,
           [&](Policy& cut) { cut.disallowed = defaults.disallowed; });
  return std::move(cuts).largestFirst();
}

}  // namespace fuzzer::sanitize
