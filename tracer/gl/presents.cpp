// Sees GL's presents. The library is preloaded, so a program that links these functions calls the exports
// below, and one that looks them up, as GLFW and SDL do, is handed a wrapper.

#include <utility>

#include "tracer/gl/stamps.hpp"
#include "tracer/recorder.hpp"
#include "tracer/symbols.hpp"

namespace interopbench::tracer::gl {
namespace {

/// Another tool's wrapper may stand between two of ours.
thread_local bool is_presenting = false;

template <class Result, class... Arguments>
Result present(void* function, Arguments... arguments) {
  struct Scope {
    bool was_presenting = std::exchange(is_presenting, true);
    ~Scope() { is_presenting = was_presenting; }
  } const scope;
  if (!scope.was_presenting) {
    unnoticed([] {
      if (!is_recording()) return;
      record({.kind = Kind::presented,
              .api = Api::gl,
              .begin = now(),
              .end = now(),
              .stamp = stamp(current_context(Search::now_and_then))});
    });
  }
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

void* wrapped(const char* name, void* function);

/// What a lookup found under each name of `hooks`.
constinit std::array<std::atomic<void*>, 7> looked_up{};

template <std::size_t hook, class Result, class... Arguments>
Result present_wrapper(Arguments... arguments) {
  return present<Result>(looked_up[hook], arguments...);
}

void* load_through(void* loader, const char* name) {
  return wrapped(name, reinterpret_cast<void* (*)(const char*)>(loader)(name));
}

template <std::size_t hook>
void* loader_wrapper(const char* name) {
  return load_through(looked_up[hook], name);
}

constexpr std::array hooks{"glXSwapBuffers",
                           "eglSwapBuffers",
                           "eglSwapBuffersWithDamageKHR",
                           "eglSwapBuffersWithDamageEXT",
                           "glXGetProcAddress",
                           "glXGetProcAddressARB",
                           "eglGetProcAddress"};

/// Past the end for any other name. It calls nothing: a sanitizer looks strcmp up before strcmp works.
std::size_t hook_named(const char* name) {
  std::size_t hook = 0;
  for (; name != nullptr && hook < hooks.size(); ++hook) {
    std::size_t i = 0;
    while (name[i] != '\0' && name[i] == hooks[hook][i]) ++i;
    if (name[i] == hooks[hook][i]) return hook;
  }
  return hooks.size();
}

bool is_ours(void* function) {
  Dl_info theirs{};
  Dl_info ours{};
  return ::dladdr(function, &theirs) != 0 && ::dladdr(looked_up.data(), &ours) != 0 &&
         theirs.dli_fbase == ours.dli_fbase;
}

void* wrapped(const char* name, void* function) {
  const std::size_t hook = hook_named(name);
  if (hook == hooks.size() || function == nullptr || is_ours(function)) return function;
  // One wrapper stands for one function, so a second of that name goes unseen.
  void* first = nullptr;
  if (!looked_up[hook].compare_exchange_strong(first, function) && first != function) return function;
  const std::array<void*, hooks.size()> wrappers{
      reinterpret_cast<void*>(present_wrapper<0, void, void*, unsigned long>),
      reinterpret_cast<void*>(present_wrapper<1, unsigned, void*, void*>),
      reinterpret_cast<void*>(present_wrapper<2, unsigned, void*, void*, const int*, int>),
      reinterpret_cast<void*>(present_wrapper<3, unsigned, void*, void*, const int*, int>),
      reinterpret_cast<void*>(loader_wrapper<4>),
      reinterpret_cast<void*>(loader_wrapper<5>),
      reinterpret_cast<void*>(loader_wrapper<6>)};
  return wrappers[hook];
}

/// What the program would have linked. A Python module's libraries are loaded, but not among the next ones.
void* hidden_by_export(const char* name) {
  if (void* next = next_dlsym()(RTLD_NEXT, name)) return next;
  return find_in_loaded(name[0] == 'e' ? "libEGL.so.1" : "libGLX.so.0", name);
}

[[gnu::noinline]] void* look_up_hook(void* library, const char* name) {
  void* found = next_dlsym()(library, name);
  // A program that asks whether it has GLX or EGL must not find them in our exports.
  if (found != nullptr && is_ours(found)) return next_dlsym()(RTLD_NEXT, name) == nullptr ? nullptr : found;
  return wrapped(name, found);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved names.
INTEROPBENCH_EXPORT void* dlsym(void* library, const char* name) noexcept {
  if (library != RTLD_NEXT && hook_named(name) < hooks.size()) return look_up_hook(library, name);
  // This must stay a tail call, since the answer depends on who calls. A test checks that it is one.
  return next_dlsym()(library, name);
}

INTEROPBENCH_EXPORT void glXSwapBuffers(void* display, unsigned long drawable) {
  static void* const next = hidden_by_export(__func__);
  present<void>(next, display, drawable);
}

INTEROPBENCH_EXPORT unsigned eglSwapBuffers(void* display, void* surface) {
  static void* const next = hidden_by_export(__func__);
  return present<unsigned>(next, display, surface);
}

#define INTEROPBENCH_EXPORT_LOADER(loader)                       \
  INTEROPBENCH_EXPORT void* loader(const char* name) {           \
    void* next = hidden_by_export(#loader);                      \
    return next == nullptr ? nullptr : load_through(next, name); \
  }
INTEROPBENCH_EXPORT_LOADER(glXGetProcAddress)
INTEROPBENCH_EXPORT_LOADER(glXGetProcAddressARB)
INTEROPBENCH_EXPORT_LOADER(eglGetProcAddress)

}  // namespace interopbench::tracer::gl
