#include "bindings/lifetime.h"

#include <dlfcn.h>

// process.exit() runs no cleanup hook, so a task's thread is still at work while `exit` destroys
// static objects. The compiler registers their destructors through this function, and this hidden
// definition takes libc's place within the addon alone.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                            void* /*library*/) noexcept {
  return 0;
}
// An attribute would lose to the visibility with which <cxxabi.h> declares it.
asm(".hidden __cxa_atexit");

namespace fuzzer::bindings {

void keepAddonLoaded() {
  Dl_info addon{};
  if (dladdr(reinterpret_cast<void*>(&keepAddonLoaded), &addon) != 0) {
    dlopen(addon.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace fuzzer::bindings
