// process.exit() runs no cleanup hook, so a task's thread is still at work while `exit` destroys
// static objects. The compiler registers their destructors through this function, and this hidden
// definition takes libc's place within the addon alone.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                            void* /*library*/) noexcept {
  return 0;
}
// An attribute would lose to the visibility with which <cxxabi.h> declares it.
asm(".hidden __cxa_atexit");
