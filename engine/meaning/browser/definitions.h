// Compares what at-rules define for the whole document: descriptors, imports, the order of layers.
#pragma once

#include <string>
#include <vector>

#include "engine/meaning/browser/scenes.h"
#include "engine/meaning/browser/values.h"
#include "engine/meaning/evidence.h"

namespace fuzzer::meaning::browser {

struct Mismatch {
  Match match = Match::kUnsure;
  std::string atRule;  // Such as "@font-face".
  Evidence evidence;
};

// It may ask questions, and its result counts only once it asks no new one.
std::vector<Mismatch> compareDefinitions(const Sheets& sheets, Chromium& chromium);

}  // namespace fuzzer::meaning::browser
