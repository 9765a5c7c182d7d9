#pragma once

#include <memory>
#include <string>
#include <vector>

#include "interopbench/surface_desc.hpp"

struct GLFWwindow;

namespace interopbench {

/// A GLFW window. One at a time.
class Window {
 public:
  enum class Kind : std::uint8_t {
    plain,      ///< For Vulkan and Direct3D.
    gl,         ///< With a current OpenGL 4.5 core context, and vsync off.
    hidden_gl,  ///< The same, for its context alone.
  };
  using Function = void (*)();

  /// Throws Error (unavailable) where there is no GLFW or no display.
  explicit Window(Kind kind);

  /// Throws Error (unsupported) if the window system will not give it exactly that many pixels.
  void resize(Extent size);
  void poll_events();

  void set_gl_vsync(bool vsync);
  void swap_gl_buffers();
  [[nodiscard]] static Function gl_function(const char* name);

  [[nodiscard]] std::vector<const char*> vulkan_extensions() const;
  /// `surface` points to a VkSurfaceKHR, which the caller then owns. Returns the VkResult.
  [[nodiscard]] int make_vulkan_surface(void* instance, void* surface) const;

  [[nodiscard]] GLFWwindow* get() const noexcept { return window_.get(); }

  /// For the results of window cases.
  [[nodiscard]] static std::string caveat();

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const noexcept;
  };
  std::unique_ptr<GLFWwindow, Closer> window_;
};

}  // namespace interopbench
