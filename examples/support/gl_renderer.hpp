#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "interopbench/gl.hpp"
#include "support/example.hpp"

namespace example {

/// Stands for your own OpenGL code: a context with no window, and a texture to render to. Plain EGL and GL.
class GlRenderer {
 public:
  /// Makes a context current on that GPU, or on any.
  explicit GlRenderer(std::optional<interopbench::Uuid> gpu = {});

  [[nodiscard]] static interopbench::gl::GetProcAddress get_proc();
  [[nodiscard]] unsigned texture() const { return texture_; }

  void draw(unsigned texture) const;
  [[nodiscard]] static std::vector<Pixel> read(unsigned texture);

 private:
  std::shared_ptr<void> display_;  ///< Ending it frees the context and its objects.
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
};

}  // namespace example
