#pragma once

#include <memory>

#include "graphics/backend.hpp"
#include "interopbench/gl.hpp"

namespace interopbench::gl {

/// An OpenGL 4.5 core context that is current for as long as it lives.
class Context {
 public:
  virtual ~Context() = default;
  [[nodiscard]] virtual GetProcAddress get_proc() const = 0;
};

// Each platform has its own file for these: EGL devices, or a hidden window on Windows.

[[nodiscard]] bool loader_found();
/// Why installed drivers do not load, which EGL's loader keeps to itself.
[[nodiscard]] std::string driver_load_errors();
/// How many devices there are to try. This and the next need the loader.
[[nodiscard]] int headless_device_count();
/// Throws Error (unavailable) if that device gives no such context.
[[nodiscard]] std::unique_ptr<Context> make_headless_context(int device);

}  // namespace interopbench::gl
