#pragma once

#include <dlfcn.h>

#include <array>
#include <atomic>

/// These may run before any constructor has.
namespace interopbench::tracer {

using Dlsym = void* (*)(void* library, const char* name) noexcept;

/// The C library's own, since a plain call would reach ours.
[[nodiscard]] inline Dlsym system_dlsym() noexcept {
  static constinit std::atomic<void*> found = nullptr;
  // Its version since it joined libc, and its first on x86-64 and on Arm.
  static constexpr std::array versions{"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
  for (const char* version : versions) {
    if (found == nullptr) found = ::dlvsym(RTLD_NEXT, "dlsym", version);
  }
  return reinterpret_cast<Dlsym>(found.load());
}

/// The one that the program would call without us, which may be another tool's.
[[nodiscard]] inline Dlsym next_dlsym() noexcept {
  static constinit std::atomic<void*> found = nullptr;
  if (found == nullptr) found = system_dlsym()(RTLD_NEXT, "dlsym");
  return reinterpret_cast<Dlsym>(found.load());
}

/// Null unless the program has loaded that library, which then stays loaded.
[[nodiscard]] inline void* find_in_loaded(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  void* symbol = handle == nullptr ? nullptr : system_dlsym()(handle, name);
  ::dlerror();  // The program must not find our error.
  return symbol;
}

}  // namespace interopbench::tracer
