// The half of Trial that reads what the page found.
#include <algorithm>
#include <unordered_set>

#include "engine/base/text.h"
#include "engine/meaning/browser/staging.h"
#include "engine/meaning/browser/trial.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {

std::vector<Reading> Trial::readingsOf(const Json& result) {
  std::vector<Reading> readings;
  if (!result.is_object()) return readings;
  for (const Json& row : result.at("differences")) {
    readings.push_back({row.at(0), row.at(1), row.at(2), row.at(3), row.at(4), row.at(5)});
  }
  // Properties that others are computed from come first, as they may be the cause.
  const auto rank = [](const Reading& reading) {
    const bool isSource = isOneOf(reading.property, "color font-size direction writing-mode");
    return std::tuple(reading.property.starts_with("--"), reading.scene, !isSource);
  };
  std::ranges::stable_sort(readings, {}, rank);
  return readings;
}

std::string Trial::blindSpot(const Json& result) const {
  if (!isEmpty() && !result.is_object()) return "Chromium died or stalled on these stylesheets.";
  if (!script_.isComplete) return "The stylesheets have too many conditions to try them all.";
  if (isEmpty() && blocks_.empty()) return "";
  if (!isEmpty() && result.at("isCutShort").get<bool>())
    return "Too many values differ to read them all.";
  std::set<uint32_t> reached;
  std::set<std::string> unreadable;
  if (!isEmpty()) {
    result.at("reached").get_to(reached);
    result.at("unreadable").get_to(unreadable);
  }
  const auto forEachDeclaration = [&](const auto& visit) {
    for (const Block& block : blocks_) {
      for (const uint32_t index : block.declarations) {
        const Part& part = sheets_[block.side]->parts[index];
        visit(block, part, block.path + part.spelling);
      }
    }
  };
  std::array<std::unordered_set<std::string>, 2> written;
  forEachDeclaration([&](const Block& block, const Part&, const std::string& key) {
    written[block.side].insert(key);
  });
  std::string reason;
  forEachDeclaration([&](const Block& block, const Part& part, const std::string& key) {
    if (!reason.empty() || written[1 - block.side].contains(key)) return;
    if (!block.isSpared && !reached.contains(markerOf(block.side, block.item))) {
      reason = cat("No element could be made for `",
                   excerpt(sheets_[block.side]->ownText(block.item)), "` to apply to.");
    }
    for (const std::string& name : part.longhands) {
      if (unreadable.contains(name)) reason = cat("Chromium shows no value for ", name, '.');
    }
  });
  return reason;
}

std::vector<uint32_t> Trial::offsetsFor(const Reading& reading, const Json& followedUp) const {
  const Sheet& sheet = *sheets_[0];
  std::vector<uint32_t> own;
  std::vector<uint32_t> applying;
  const auto reached = followedUp.is_object() ? followedUp.at("reached").get<std::set<uint32_t>>()
                                              : std::set<uint32_t>();
  for (uint32_t index = 0; index < blocks_.size() && blocks_[index].side == 0; ++index) {
    const Block& block = blocks_[index];
    const bool isOwn = probes_[reading.probe].blocks.contains(index);
    if (!isOwn && !isSmall_ && !reached.contains(markerOf(0, block.item))) continue;
    auto& declarations = isOwn ? own : applying;
    declarations.insert(declarations.end(), block.declarations.begin(), block.declarations.end());
  }
  applying.insert(applying.begin(), own.rbegin(), own.rend());

  std::vector<uint32_t> offsets;
  std::set<uint32_t> listed;
  std::vector<std::string> wanted = {reading.property};
  const auto list = [&](uint32_t index) {
    if (listed.insert(index).second) offsets.push_back(sheet.offsetOf(index));
  };
  for (size_t next = 0; next < wanted.size(); ++next) {
    for (const uint32_t index : applying) {
      if (std::ranges::count(sheet.parts[index].longhands, wanted[next]) == 0) continue;
      list(index);
      for (const std::string& name : variablesIn(sheet.tree, sheet.item(index).head)) {
        if (std::ranges::count(wanted, name) == 0) wanted.push_back(name);
      }
    }
  }
  // A tool merges declarations with their neighbours.
  std::ranges::for_each(own, list);
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    if (sheet.parts[index].role == Role::kNamespace) list(index);
  }
  return offsets;
}

Evidence Trial::evidenceFor(const Reading& reading, const Json& followedUp) const {
  const uint32_t element = probes_[reading.probe].element;
  std::vector<std::string> phrases = script_.entries[reading.scene].scene.describe();
  if (const auto states = document_.statesAround(element); !states.empty()) {
    phrases.push_back(cat("with ", join(states, " and ")));
  }
  const auto withoutSpaces = [](std::string_view text) { return replaceAll(text, " ", ""); };
  for (size_t i = 0; i < reading.planted.size(); ++i) {
    const std::string planted = withoutSpaces(reading.planted[i]);
    if (planted != withoutSpaces(reading.before) && planted != withoutSpaces(reading.after))
      continue;
    phrases.push_back(cat("where a weaker rule gives ", i == 0 ? "it " : "its parent ",
                          reading.property, ": ", reading.planted[i]));
    break;
  }
  Evidence evidence{.element = document_.describe(element),
                    .property = reading.property,
                    .before = reading.before,
                    .after = reading.after,
                    .condition = join(phrases, ", "),
                    .document = document_.html(element),
                    .offsets = offsetsFor(reading, followedUp)};
  evidence.reason = changeSentence(evidence);
  return evidence;
}

}  // namespace fuzzer::meaning::browser
