#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "interopbench/gl.hpp"
#include "support/example.hpp"

namespace example {

/// Makes an OpenGL 4.5 context with no window current, on that GPU or on any. Ending the result frees the
/// context and its objects.
[[nodiscard]] std::shared_ptr<void> open_headless_context(const std::optional<interopbench::Uuid>& gpu = {});

/// Stands for your own OpenGL code: a texture to render to, in the current context. Plain GL.
class GlRenderer {
 public:
  GlRenderer();

  [[nodiscard]] static interopbench::gl::GetProcAddress get_proc();
  [[nodiscard]] unsigned texture() const { return texture_; }

  void draw(unsigned texture, std::uint32_t frame) const;
  [[nodiscard]] static std::vector<Pixel> read(unsigned texture);
  /// Copies the texture to the window's back buffer, and gives what that then holds.
  [[nodiscard]] std::vector<Pixel> show(unsigned texture) const;

 private:
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
};

}  // namespace example
