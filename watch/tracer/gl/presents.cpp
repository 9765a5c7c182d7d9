// Sees GL's presents. The library is preloaded, so a program that links these functions calls the exports
// below, and one that looks them up, as GLFW and SDL do, is handed a wrapper.

#include <link.h>

#include <string>
#include <utility>
#include <vector>

#include "watch/tracer/gl/stamps.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/symbols.hpp"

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

/// What the code at `caller` would have linked. A Python module's libraries are loaded, but not among the
/// next ones, and may be a copy under another name.
void* hidden_from(void* caller, const char* name) {
  if (void* next = next_dlsym()(RTLD_NEXT, name)) return next;
  Dl_info module{};
  void* found = ::dladdr(caller, &module) != 0 ? find_in_loaded(module.dli_fname, name) : nullptr;
  return found != nullptr && is_ours(found) ? nullptr : found;
}

/// After a tail call, `caller` is not in the module that linked the function, so any loaded one must do.
void* hidden_by_export(void* caller, const char* name) {
  if (void* found = hidden_from(caller, name)) return found;
  std::vector<std::string> modules;
  // Opening one from the callback could deadlock with the loader.
  ::dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*bytes*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(module->dlpi_name);
        return 0;
      },
      &modules);
  for (const std::string& module : modules) {
    if (void* found = find_in_loaded(module.c_str(), name); found != nullptr && !is_ours(found)) return found;
  }
  return nullptr;
}

/// Looking up is too slow for each frame.
template <class Result, class... Arguments>
Result present_for(void* caller, const char* name, Arguments... arguments) {
  thread_local std::pair<void*, void*> last;
  if (last.first != caller || last.second == nullptr) last = {caller, hidden_by_export(caller, name)};
  return last.second == nullptr ? Result() : present<Result>(last.second, arguments...);
}

[[gnu::noinline]] void* look_up_hook(void* caller, void* library, const char* name) {
  void* found = next_dlsym()(library, name);
  // A program that asks whether it has GLX or EGL must not find them in our exports.
  // The lookup that fails comes last, since the program reads its dlerror.
  if (found != nullptr && is_ours(found))
    return hidden_from(caller, name) != nullptr ? found : next_dlsym()(RTLD_NEXT, name);
  return wrapped(name, found);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved names.
INTEROPBENCH_EXPORT void* dlsym(void* library, const char* name) noexcept {
  if (library != RTLD_NEXT && hook_named(name) < hooks.size())
    return look_up_hook(__builtin_return_address(0), library, name);
  // This must stay a tail call, since the answer depends on who calls. A test checks that it is one.
  return next_dlsym()(library, name);
}

INTEROPBENCH_EXPORT void glXSwapBuffers(void* display, unsigned long drawable) {
  present_for<void>(__builtin_return_address(0), __func__, display, drawable);
}

INTEROPBENCH_EXPORT unsigned eglSwapBuffers(void* display, void* surface) {
  return present_for<unsigned>(__builtin_return_address(0), __func__, display, surface);
}

#define INTEROPBENCH_EXPORT_LOADER(loader)                               \
  INTEROPBENCH_EXPORT void* loader(const char* name) {                   \
    void* next = hidden_by_export(__builtin_return_address(0), #loader); \
    return next == nullptr ? nullptr : load_through(next, name);         \
  }
INTEROPBENCH_EXPORT_LOADER(glXGetProcAddress)
INTEROPBENCH_EXPORT_LOADER(glXGetProcAddressARB)
INTEROPBENCH_EXPORT_LOADER(eglGetProcAddress)

}  // namespace interopbench::tracer::gl
