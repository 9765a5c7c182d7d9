// Gets between the program and the functions of hooks.hpp. The library is preloaded, so a program that links
// one calls the exports below, and one that looks it up, as GLFW and SDL do, is handed a wrapper.

#include <link.h>

#include <string>
#include <utility>
#include <vector>

#include "watch/tracer/gl/hooks.hpp"
#include "watch/tracer/recorder.hpp"
#include "watch/tracer/symbols.hpp"

namespace interopbench::tracer::gl {
namespace {

/// Past the end for any other name. It calls nothing: a sanitizer looks strcmp up before strcmp works.
constexpr std::size_t hook_named(const char* name) {
  std::size_t hook = 0;
  for (; name != nullptr && hook < hooks.size(); ++hook) {
    std::size_t i = 0;
    while (name[i] != '\0' && name[i] == hooks[hook].name[i]) ++i;
    if (name[i] == hooks[hook].name[i]) return hook;
  }
  return hooks.size();
}

/// libGL, libGLX or libOpenGL, and the loaders, can each have a function of one name.
constexpr std::size_t wrappers_per_name = 4;
/// What each wrapper stands for.
constinit std::array<std::atomic<void*>, wrappers_per_name * hooks.size()> looked_up{};

void* wrapped(const char* name, void* function);

Word pass_on(const Hook& hook, void* function, const Words& words) {
  if (function == nullptr) return 0;
  if (hook.role != Role::loader) return observe(hook, function, words);
  const auto* name = reinterpret_cast<const char*>(words[0]);
  return reinterpret_cast<Word>(wrapped(name, reinterpret_cast<void* (*)(const char*)>(function)(name)));
}

template <std::size_t slot>
Word wrapper(INTEROPBENCH_TRACER_PARAMETERS) {
  return pass_on(hooks[slot / wrappers_per_name], looked_up[slot], {INTEROPBENCH_TRACER_ARGUMENTS});
}

constexpr auto wrappers = []<std::size_t... slot>(std::index_sequence<slot...>) {
  return std::array{wrapper<slot>...};
}(std::make_index_sequence<looked_up.size()>());

bool is_ours(void* function) {
  Dl_info theirs{};
  Dl_info ours{};
  return ::dladdr(function, &theirs) != 0 && ::dladdr(looked_up.data(), &ours) != 0 &&
         theirs.dli_fbase == ours.dli_fbase;
}

void* wrapped(const char* name, void* function) {
  const std::size_t hook = hook_named(name);
  if (hook == hooks.size() || function == nullptr || is_ours(function)) return function;
  for (std::size_t slot = hook * wrappers_per_name; slot < (hook + 1) * wrappers_per_name; ++slot) {
    void* taken = nullptr;
    if (looked_up[slot].compare_exchange_strong(taken, function) || taken == function)
      return reinterpret_cast<void*>(wrappers[slot]);
  }
  return function;
}

/// What the code at `caller` would have linked. A Python module's libraries are loaded, but not among the
/// next ones, and may be a copy under another name.
void* hidden_from(void* caller, const char* name) {
  if (void* next = system_dlsym()(RTLD_NEXT, name)) return next;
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

/// Looking up is too slow for each call, so a thread remembers the answer for each place that calls.
Word pass_on_export(std::size_t hook, void* caller, const Words& words) {
  struct Found {
    void* caller;
    std::size_t hook;
    void* function;
  };
  thread_local std::array<Found, 61> known{};
  Found& found = known[(reinterpret_cast<Word>(caller) + hook) % known.size()];
  if (found.caller != caller || found.hook != hook || found.function == nullptr)
    found = {caller, hook, hidden_by_export(caller, hooks[hook].name)};
  return pass_on(hooks[hook], found.function, words);
}

[[gnu::noinline]] void* look_up_hook(void* caller, void* library, const char* name) {
  void* found = next_dlsym()(library, name);
  // A program that asks whether it has GLX or EGL must not find them in our exports.
  // The lookup that fails comes last, since the program reads its dlerror.
  if (found != nullptr && is_ours(found))
    return hidden_from(caller, name) != nullptr ? found : system_dlsym()(RTLD_NEXT, name);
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

#define INTEROPBENCH_TRACER_EXPORT(name, ...)                                                  \
  INTEROPBENCH_EXPORT Word name(INTEROPBENCH_TRACER_PARAMETERS) {                              \
    constexpr std::size_t hook = hook_named(#name);                                            \
    return pass_on_export(hook, __builtin_return_address(0), {INTEROPBENCH_TRACER_ARGUMENTS}); \
  }
INTEROPBENCH_TRACER_HOOKS(INTEROPBENCH_TRACER_EXPORT)

}  // namespace interopbench::tracer::gl
