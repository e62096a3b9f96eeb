// The circumstances under which two stylesheets are compared.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/meaning/browser/sheet.h"

namespace fuzzer::meaning::browser {

// Before and after.
using Sheets = std::array<const Sheet*, 2>;

inline constexpr double kMediaFontSize = 16;

// What is simulated by rewriting conditions.
struct Pretence {
  std::map<std::string, std::string> features;  // Media features, and "type".
  std::set<std::string> forced;                 // Spellings of conditions that are made to hold.

  auto operator<=>(const Pretence&) const = default;
};

struct Scene {
  int width = 1000;  // Of the viewport, and of a container around everything.
  int height = 720;
  Pretence pretence;
  std::map<std::string, std::string> variables;  // Custom properties that everything inherits.
  bool isDark = false;                           // The color-scheme that everything inherits.
  bool hasNamedContainer = true;
  bool hasInlineStyles = false;  // They tell important declarations from others.

  auto operator<=>(const Scene&) const = default;

  // How it departs from the first scene, in phrases.
  std::vector<std::string> describe() const;
};

struct Script {
  struct Entry {
    Scene scene;
    std::set<std::string> triggers;  // Spellings of the conditions that it is for; none for all.
  };

  std::vector<Entry> entries;  // The plain scene is first.
  std::set<std::string> containerNames;
  bool hasContainerQueries = false;
  bool isComplete = true;
};

Script scriptFor(const Sheets& sheets);

}  // namespace fuzzer::meaning::browser
