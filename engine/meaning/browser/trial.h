// One document, the scenes to show it in, and what to read from it.
#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/meaning/browser/document.h"
#include "engine/meaning/browser/scenes.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning::browser {

// A computed value whose text differs.
struct Reading {
  uint32_t scene = 0;
  uint32_t probe = 0;
  std::string property;
  std::string before;
  std::string after;
  std::vector<std::string> planted;  // What a weaker rule gave the element, and its parent.
};

class Trial {
 public:
  // Reads only `property`, unless it is empty.
  Trial(const Sheets& sheets, std::string_view property);

  bool isEmpty() const { return probes_.empty(); }
  Json request() const;
  // The readings in the page's result, those that are simplest to reproduce first.
  static std::vector<Reading> readingsOf(const Json& result);
  std::string htmlOf(const Reading& reading) const {
    return document_.html(probes_[reading.probe].element);
  }
  // Why the result cannot show that the sheets are the same; empty if it can.
  std::string blindSpot(const Json& result) const;

  // A request whose result tells which blocks apply where the reading was made. Null if the sheet
  // is so small that all of them may be taken to.
  Json followUp(const Reading& reading) const;
  // Takes the result of the follow-up, or null.
  Evidence evidenceFor(const Reading& reading, const Json& followedUp) const;

 private:
  // An item with declarations of its own.
  struct Block {
    uint32_t side = 0;
    uint32_t item = 0;
    std::string path;  // The spellings of it and its ancestors.
    std::vector<uint32_t> declarations;
    std::set<std::string> longhands;
    std::vector<uint32_t> probes;  // Until those with nothing to read are dropped.
    bool isSpared = false;         // One of them was.
  };
  struct Probe {
    Chain chain;
    std::set<uint32_t> blocks;  // Those it was made for.
    std::set<std::string> read;
    uint32_t element = 0;
  };

  void addBlocks(uint32_t side);
  uint32_t addProbe(Chain chain);
  void addOverlaps();
  void addOverlap(uint32_t first, uint32_t second);
  void chooseReadings();
  std::set<std::string> atStake(const Probe& probe, const std::set<std::string>& variables) const;
  bool isShown(const Probe& probe, const Script::Entry& entry) const;
  Json requestFor(const std::vector<uint32_t>& scenes, const Reading* only) const;
  std::vector<uint32_t> offsetsFor(const Reading& reading, const Json& followedUp) const;

  Sheets sheets_;
  std::string_view property_;
  bool isSmall_;
  Script script_;
  Document document_;
  std::vector<Block> blocks_;
  std::vector<Probe> probes_;
  std::unordered_map<std::string, uint32_t> probeByKey_;
};

}  // namespace fuzzer::meaning::browser
