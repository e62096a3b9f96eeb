#pragma once

#include "engine/meaning/browser/sheet.h"

namespace fuzzer::meaning::browser {

// What Chromium makes of a sheet whose answers are read. It may ask questions, and its result
// counts only once it asks no new one.
Reception receptionOf(const Sheet& sheet, Chromium& chromium);

}  // namespace fuzzer::meaning::browser
