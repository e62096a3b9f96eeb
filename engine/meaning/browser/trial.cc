#include "engine/meaning/browser/trial.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "engine/meaning/browser/staging.h"
#include "engine/meaning/browser/witnesses.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;
using Names = std::set<std::string>;

constexpr size_t kMaxOverlapsIfSmall = 120;
constexpr size_t kMaxOverlaps = 1200;
constexpr size_t kMaxWitnessesPerOverlap = 3;

bool dependsOnSiblings(const Sheet& sheet) {
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    const Part& part = sheet.parts[index];
    if (part.role != Role::kStyleRule && part.role != Role::kScope) continue;
    const std::string text = lowercase(part.spelling);
    if (contains(text, "-child") || contains(text, "-of-type") || contains(text, ": empty"))
      return true;
  }
  return false;
}

// Planting these would change what logical properties and flow-relative values map to.
bool isPlantable(const std::string& property) {
  return !isOneOf(property, "direction writing-mode -webkit-writing-mode zoom color-scheme");
}

std::string stageStyle(const Script& script, const Scene& scene) {
  std::string style;
  if (script.hasContainerQueries) style = "container-type:size!important;";
  if (scene.isDark) style += "color-scheme:dark!important;";
  if (scene.hasNamedContainer && !script.containerNames.empty()) {
    style += cat("container-name:", join(script.containerNames, " "), "!important;");
  }
  for (const auto& [name, value] : scene.variables) style += cat(cssName(name), ':', value, ';');
  return style;
}

}  // namespace

Trial::Trial(const Sheets& sheets, std::string_view property)
    : sheets_(sheets),
      property_(property),
      isSmall_(sheets[0]->size() <= kSmallSheet && sheets[1]->size() <= 4 * kSmallSheet),
      script_(scriptFor(sheets)),
      document_(dependsOnSiblings(*sheets[0]) || dependsOnSiblings(*sheets[1])) {
  addBlocks(0);
  addBlocks(1);
  addOverlaps();
  chooseReadings();
  for (Probe& probe : probes_) probe.element = document_.add(probe.chain);
}

void Trial::chooseReadings() {
  Names all;
  std::array<std::map<std::string, std::string>, 2> definitions;
  for (const Block& block : blocks_) {
    if (isSmall_) all.insert(block.longhands.begin(), block.longhands.end());
    for (const uint32_t index : block.declarations) {
      const Part& part = sheets_[block.side]->parts[index];
      if (part.name.starts_with("--")) definitions[block.side][part.name] += part.spelling;
    }
  }
  Names respelled;
  for (const auto& [name, text] : definitions[0]) {
    if (definitions[1][name] != text) respelled.insert(name);
  }
  for (Probe& probe : probes_) {
    probe.read = isSmall_ ? all : atStake(probe, respelled);
    if (!property_.empty())
      std::erase_if(probe.read, [&](const auto& name) { return name != property_; });
    if (!probe.read.empty()) continue;
    for (const uint32_t block : probe.blocks) blocks_[block].isSpared = true;
  }
  std::erase_if(probes_, [](const Probe& probe) { return probe.read.empty(); });
}

// The longhands of each family of properties that the probe's blocks do not write alike in both
// sheets, or that use one of these variables.
Names Trial::atStake(const Probe& probe, const Names& variables) const {
  std::map<std::string_view, std::array<std::string, 2>> written;
  const auto keyOf = [](std::string_view name) {
    return name.starts_with("--") ? name : familyOf(name);
  };
  for (const uint32_t index : probe.blocks) {
    const Block& block = blocks_[index];
    const Sheet& sheet = *sheets_[block.side];
    for (const uint32_t declaration : block.declarations) {
      const Part& part = sheet.parts[declaration];
      std::string text = block.path + part.spelling;
      for (const std::string& name : variablesIn(sheet.tree, sheet.item(declaration).head)) {
        if (variables.contains(name)) text += cat(block.side);
      }
      std::set<std::string_view> keys;
      for (const std::string& name : part.longhands) keys.insert(keyOf(name));
      for (const std::string_view key : keys) written[key][block.side] += text;
    }
  }
  Names names;
  for (const uint32_t index : probe.blocks) {
    for (const std::string& name : blocks_[index].longhands) {
      const auto& texts = written.at(keyOf(name));
      if (texts[0] != texts[1]) names.insert(name);
    }
  }
  return names;
}

void Trial::addBlocks(uint32_t side) {
  const Sheet& sheet = *sheets_[side];
  const size_t first = blocks_.size();
  std::vector<uint32_t> blockOf(sheet.size(), kNone);
  for (uint32_t index = 0; index < sheet.size(); ++index) {
    const Part& part = sheet.parts[index];
    if (!part.isLive || part.role != Role::kDeclaration) continue;
    const uint32_t parent = sheet.item(index).parent;
    if (blockOf[parent] == kNone) {
      blockOf[parent] = static_cast<uint32_t>(blocks_.size());
      blocks_.push_back({side, parent});
      for (uint32_t at = parent; at != kNone; at = sheet.item(at).parent) {
        blocks_.back().path += sheet.parts[at].spelling + '\n';
      }
    }
    Block& block = blocks_[blockOf[parent]];
    block.declarations.push_back(index);
    block.longhands.insert(part.longhands.begin(), part.longhands.end());
  }
  std::vector<std::vector<Chain>> witnesses = witnessesOf(sheet);
  for (auto block = static_cast<uint32_t>(first); block < blocks_.size(); ++block) {
    for (Chain& chain : witnesses[blocks_[block].item]) {
      const uint32_t probe = addProbe(std::move(chain));
      if (probes_[probe].blocks.insert(block).second) blocks_[block].probes.push_back(probe);
    }
  }
}

uint32_t Trial::addProbe(Chain chain) {
  const auto [entry, isNew] = probeByKey_.try_emplace(keyOf(chain), probes_.size());
  if (isNew) probes_.push_back({std::move(chain)});
  return entry->second;
}

// Tools merge and reorder rules that are close, so near neighbours come first.
void Trial::addOverlaps() {
  std::map<std::string, std::vector<uint32_t>> rivals;
  for (uint32_t block = 0; block < blocks_.size() && blocks_[block].side == 0; ++block) {
    if (sheets_[0]->parts[blocks_[block].item].role == Role::kPropertyList) continue;
    if (isSmall_) {
      rivals[""].push_back(block);
      continue;
    }
    for (const std::string& name : blocks_[block].longhands) rivals[name].push_back(block);
  }
  const size_t limit = probes_.size() + (isSmall_ ? kMaxOverlapsIfSmall : kMaxOverlaps);
  for (size_t distance = 1; distance <= (isSmall_ ? kSmallSheet : 3); ++distance) {
    std::set<std::pair<uint32_t, uint32_t>> gapsAndBlocks;
    for (const auto& [name, blocks] : rivals) {
      for (size_t i = 0; i + distance < blocks.size(); ++i) {
        gapsAndBlocks.emplace(blocks[i + distance] - blocks[i], blocks[i]);
      }
    }
    for (const auto& [gap, block] : gapsAndBlocks) {
      if (probes_.size() >= limit) return;
      addOverlap(block, block + gap);
    }
  }
}

void Trial::addOverlap(uint32_t first, uint32_t second) {
  const size_t most = isSmall_ ? kMaxWitnessesPerOverlap : 1;

  const auto isInheritedFrom = [&](uint32_t block, const Chain& chain) {
    return isSmall_ && chain.back().pseudoElement.empty() && !blocks_[block].longhands.empty() &&
           blocks_[block].longhands.begin()->starts_with("--");
  };
  for (size_t i = 0; i < std::min(most, blocks_[first].probes.size()); ++i) {
    for (size_t j = 0; j < std::min(most, blocks_[second].probes.size()); ++j) {
      const Chain a = probes_[blocks_[first].probes[i]].chain;
      const Chain b = probes_[blocks_[second].probes[j]].chain;
      const auto add = [&](Chain chain) {
        const uint32_t probe = addProbe(std::move(chain));
        for (const uint32_t source : {blocks_[first].probes[i], blocks_[second].probes[j]}) {
          probes_[probe].blocks.merge(std::set(probes_[source].blocks));
        }
      };
      if (a.back().pseudoElement == b.back().pseudoElement) {
        if (auto both = overlap(a, b)) add(std::move(*both));
      }
      if (i + j > 0) continue;
      if (isInheritedFrom(first, a)) add(joined(a, b));
      if (isInheritedFrom(second, b)) add(joined(b, a));
    }
  }
}

bool Trial::isShown(const Probe& probe, const Script::Entry& entry) const {
  const Names& triggers = entry.triggers;
  if (entry.scene.hasInlineStyles && !isSmall_) {
    // Importance that stays as it was needs no second look.
    std::array<Names, 2> important;
    for (const uint32_t index : probe.blocks) {
      const Sheet& sheet = *sheets_[blocks_[index].side];
      for (const uint32_t at : blocks_[index].declarations) {
        const auto& names = sheet.parts[at].longhands;
        if (sheet.item(at).isImportant)
          important[blocks_[index].side].insert(names.begin(), names.end());
      }
    }
    return important[0] != important[1];
  }
  if (isSmall_ || triggers.empty()) return true;
  return std::ranges::any_of(probe.blocks, [&](uint32_t block) {
    const Sheet& sheet = *sheets_[blocks_[block].side];
    for (uint32_t at = blocks_[block].item; at != kNone; at = sheet.item(at).parent) {
      const Part& part = sheet.parts[at];
      if (part.role == Role::kCondition && triggers.contains(part.spelling)) return true;
    }
    return false;
  });
}

Json Trial::request() const {
  std::vector<uint32_t> scenes(script_.entries.size());
  std::iota(scenes.begin(), scenes.end(), 0);
  return requestFor(scenes, nullptr);
}

Json Trial::followUp(const Reading& reading) const {
  return isSmall_ ? Json() : requestFor({reading.scene}, &reading);
}

Json Trial::requestFor(const std::vector<uint32_t>& scenes, const Reading* only) const {
  Json lists = Json::array();
  std::map<Names, size_t> listIndices;
  const auto listOf = [&](const Names& names) {
    const auto [entry, isNew] = listIndices.try_emplace(names, lists.size());
    if (isNew) lists.push_back(names);
    return entry->second;
  };

  Json probes = Json::array();
  for (const Probe& probe : probes_) {
    if (only && &probe != &probes_[only->probe]) continue;
    Names planted;
    std::vector<uint32_t> markers;
    for (const uint32_t index : probe.blocks) {
      const Block& block = blocks_[index];
      markers.push_back(markerOf(block.side, block.item));

      if (block.side == 1) continue;
      std::ranges::copy_if(block.longhands, std::inserter(planted, planted.end()), isPlantable);
    }

    for (size_t i = 0; only && i < blocks_.size() && blocks_[i].side == 0; ++i) {
      markers.push_back(markerOf(0, blocks_[i].item));
    }
    probes.push_back(
        Json::array({probe.element, probe.chain.back().pseudoElement, listOf(probe.read),
                     listOf(planted), markers, document_.topOf(probe.element)}));
  }

  Json texts = Json::array();
  Json shown = Json::array();
  std::unordered_map<std::string, size_t> textIndices;
  std::map<Pretence, Json> piecesByPretence;
  for (const uint32_t index : scenes) {
    const Scene& scene = script_.entries[index].scene;
    std::vector<uint32_t> chosen;
    for (uint32_t probe = 0; probe < probes.size(); ++probe) {
      if (only || isShown(probes_[probe], script_.entries[index])) chosen.push_back(probe);
    }
    Json& sides = piecesByPretence[chosen.empty() ? Pretence() : scene.pretence];
    for (uint32_t side = sides.size(); side < 2; ++side) {
      sides.push_back(Json::array());
      if (only && side == 1) continue;
      for (std::string& piece : staged(*sheets_[side], side, scene.pretence)) {
        const auto [entry, isNew] = textIndices.try_emplace(std::move(piece), texts.size());
        if (isNew) texts.push_back(entry->first);
        sides.back().push_back(entry->second);
      }
    }
    shown.push_back(Json::array({sides, scene.width, scene.height, stageStyle(script_, scene),
                                 scene.hasInlineStyles, chosen}));
  }

  Json trial = objectFor(5);
  trial["sheets"] = std::move(texts);
  trial["nodes"] = document_.toJson();
  trial["lists"] = std::move(lists);
  trial["probes"] = std::move(probes);
  trial["scenes"] = std::move(shown);
  return trial;
}

}  // namespace fuzzer::meaning::browser
