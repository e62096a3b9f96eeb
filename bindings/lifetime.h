// The addon's code and static objects last as long as the process: none of them is ever destroyed.
#pragma once

namespace fuzzer::bindings {

// Node unloads an addon with the last worker thread that uses it, which would strand the warm
// lanes.
void keepAddonLoaded();

}  // namespace fuzzer::bindings
