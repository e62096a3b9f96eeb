#include "engine/triage/family.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/css/blank.h"
#include "engine/triage/fingerprint.h"

namespace fuzzer {
namespace {

using Strings = std::vector<std::string>;

void allowOnly(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(keys, key) == 0) throw Error("unknown key \"", key, '"');
  }
}

Demand readDemand(const Json& data) {
  allowOnly(data, {"parser", "status", "messages", "optional"});
  const auto status = statusNamed(data.value("status", "rejected"));
  if (!status) throw Error("unknown status ", jsonLine(data["status"]));
  return {data.at("parser"), *status, data.at("messages"), data.value("optional", false)};
}

Family readFamily(const Json& data) {
  allowOnly(data, {"name", "shape", "demands", "parts"});
  Family family{data.at("name")};
  if (data.contains("parts")) {
    for (const Json& part : data["parts"]) family.triggers.push_back({part});
    if (family.triggers.size() < 2) throw Error("a compound needs two parts");
    return family;
  }
  const Json& shape = data.at("shape");
  allowOnly(shape, {"has", "lacks", "inside"});
  Trigger trigger{family.name,
                  {shape.at("has"), shape.value("lacks", Strings()), shape.value("inside", "")}};
  for (const Json& demand : data.at("demands")) trigger.demands.push_back(readDemand(demand));
  if (trigger.demands.empty() || trigger.demands[0].isOptional) {
    throw Error("its first demand must not be missing or optional");
  }
  family.triggers.push_back(std::move(trigger));
  return family;
}

size_t indexOf(const Results& results, const std::string& tool) {
  return std::ranges::find(results, tool, &Result::tool) - results.begin();
}

bool isMet(const Demand& demand, const Results& results) {
  const size_t index = indexOf(results, demand.tool);
  if (index == results.size() || results[index].status != demand.status) return demand.isOptional;
  return std::ranges::any_of(demand.messages, [&](const std::string& glob) {
    return matchesGlob(glob, firstLine(results[index].message));
  });
}

bool isCause(const Trigger& trigger, const css::Tree& tree, const Results& results,
             Runner& runner) {
  const std::vector<uint32_t> items = trigger.shape.find(tree);
  if (items.empty()) return false;
  const std::string rest = blankItems(tree, items, css::Blocks::kKept);
  return std::ranges::none_of(trigger.demands, [&](const Demand& demand) {
    const size_t tool = indexOf(results, demand.tool);
    return !demand.isOptional &&
           sameOutcome(runner.run({tool, rest, Patience::kShort, results[tool].operation, false}),
                       results[tool]);
  });
}

std::string keyOf(const std::string& family, Results results) {
  for (Result& result : results) result.message.clear();
  return cat("family:", family, '|', resultFingerprint(results));
}

FamilyClaim claimOf(const Family& family, const Results& results) {
  FamilyClaim claim{keyOf(family.name, results)};
  if (family.triggers.size() == 1) return claim;
  for (const Trigger& part : family.triggers) {
    Results alone = results;
    for (const Trigger& other : family.triggers) {
      if (&other != &part)
        alone[indexOf(results, other.demands[0].tool)].status = Status::kAccepted;
    }
    claim.partKeys.push_back(keyOf(part.family, alone));
  }
  return claim;
}

}  // namespace

std::vector<Family> loadFamilies(const std::vector<fs::path>& files) {
  std::vector<Family> families;
  for (const fs::path& file : files) {
    const Json list = readJson(file);
    if (!list.is_array()) throw Error(file.string(), " must hold an array of families");
    for (const Json& data : list) {
      try {
        families.push_back(readFamily(data));
      } catch (const std::exception& error) {
        throw Error(file.string(), ": the family \"", textAt(data, "name"),
                    "\" is malformed: ", error.what());
      }
    }
  }
  for (Family& family : families) {
    for (Trigger& trigger : family.triggers) {
      if (!trigger.demands.empty()) continue;
      const auto part = std::ranges::find(families, trigger.family, &Family::name);
      if (part == families.end() || part->triggers.size() != 1) {
        throw Error("the family ", family.name,
                    " has a part that is no simple family: ", trigger.family);
      }
      trigger = part->triggers[0];
    }
  }
  return families;
}

FamilyClaim classify(const std::vector<Family>& families, std::string_view source,
                     const Results& results, Runner& runner) {
  const auto hasItsErrors = [&](const Trigger& trigger) {
    return std::ranges::all_of(trigger.demands,
                               [&](const Demand& demand) { return isMet(demand, results); });
  };
  for (const Family& family : families) {
    if (!std::ranges::all_of(family.triggers, hasItsErrors)) continue;
    const css::Tree tree(source);
    if (std::ranges::all_of(family.triggers, [&](const Trigger& trigger) {
          return isCause(trigger, tree, results, runner);
        })) {
      return claimOf(family, results);
    }
  }
  return {};
}

}  // namespace fuzzer
