#include "window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "support/platform.hpp"

// GLFW declares this one only after Vulkan's header, which a build without Vulkan lacks.
extern "C" int glfwCreateWindowSurface(void* instance, GLFWwindow* window, const void* allocator,
                                       void* surface);

namespace interopbench {
namespace {

#ifdef _WIN32
#define GLFW(function) function
#else
harness::platform::Symbol find_in_glfw(const char* name) {
  static const harness::platform::Library library = harness::platform::load_system_library("libglfw.so.3");
  if (!library)
    throw Error(ErrorKind::unavailable, "--window needs GLFW, and libglfw.so.3 is missing: install libglfw3");
  return harness::platform::find_symbol(library, name);
}

#define GLFW(function)                                                                          \
  [] {                                                                                          \
    static const auto found = reinterpret_cast<decltype(&(function))>(find_in_glfw(#function)); \
    return found;                                                                               \
  }()
#endif

[[noreturn]] void throw_glfw_error(std::string_view what, std::string_view remedy) {
  const char* description = nullptr;
  GLFW(glfwGetError)(&description);
  const std::string message =
      fmt::format("{} ({}): {}", what, description != nullptr ? description : "no details", remedy);
  GLFW(glfwTerminate)();
  throw Error(ErrorKind::unavailable, message);
}

}  // namespace

void Window::Closer::operator()(GLFWwindow* window) const noexcept {
  GLFW(glfwDestroyWindow)(window);
  GLFW(glfwTerminate)();
}

Window::Window(Kind kind) {
#ifdef _WIN32
  // GLFW would unload it with each window, under a live CUDA context.
  if (kind != Kind::plain)
    static_cast<void>(harness::platform::load_system_library("opengl32.dll").release());
#endif
  if (GLFW(glfwInit)() == GLFW_FALSE) {
    throw_glfw_error("there is no display for a window",
                     "run on a desktop or under xvfb-run, or leave out --window");
  }
  const auto hint = GLFW(glfwWindowHint);
  hint(GLFW_CLIENT_API, kind == Kind::plain ? GLFW_NO_API : GLFW_OPENGL_API);
  hint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  hint(GLFW_CONTEXT_VERSION_MINOR, 5);
  hint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  hint(GLFW_VISIBLE, kind == Kind::hidden_gl ? GLFW_FALSE : GLFW_TRUE);
  // With no border, a window can be as large as the screen.
  hint(GLFW_DECORATED, GLFW_FALSE);
  // GLFW_SCALE_FRAMEBUFFER, without which Wayland's scaling changes the size in pixels. It is asked for by
  // number, since the library may be newer than its header.
  constexpr int scale_framebuffer = 0x0002200D;
  int major = 0;
  int minor = 0;
  GLFW(glfwGetVersion)(&major, &minor, nullptr);
  if (major > 3 || minor >= 4) hint(scale_framebuffer, GLFW_FALSE);
  window_.reset(GLFW(glfwCreateWindow)(64, 64, "interopbench", nullptr, nullptr));
  if (!window_)
    throw_glfw_error("the window could not be made", "check that the display's driver has OpenGL 4.5");
  if (kind == Kind::plain) return;
  GLFW(glfwMakeContextCurrent)(get());
  set_gl_vsync(false);
}

void Window::resize(Extent size) {
  const auto wanted_width = static_cast<int>(size.width);
  const auto wanted_height = static_cast<int>(size.height);
  GLFW(glfwSetWindowPos)(get(), 0, 0);
  GLFW(glfwSetWindowSize)(get(), wanted_width, wanted_height);
  int width = 0;
  int height = 0;
  // A window manager answers in its own time.
  for (int attempt = 0; attempt < 50; ++attempt) {
    GLFW(glfwWaitEventsTimeout)(0.02);
    GLFW(glfwGetFramebufferSize)(get(), &width, &height);
    if (width == wanted_width && height == wanted_height) return;
  }
  throw Error(ErrorKind::unsupported,
              fmt::format("the window system gave {}x{} pixels for {}x{}: use a smaller --size", width,
                          height, size.width, size.height));
}

void Window::poll_events() { GLFW(glfwPollEvents)(); }

void Window::set_gl_vsync(bool vsync) { GLFW(glfwSwapInterval)(vsync ? 1 : 0); }

void Window::swap_gl_buffers() { GLFW(glfwSwapBuffers)(get()); }

Window::Function Window::gl_function(const char* name) { return GLFW(glfwGetProcAddress)(name); }

std::vector<const char*> Window::vulkan_extensions() const {
  std::uint32_t count = 0;
  const char** names = GLFW(glfwGetRequiredInstanceExtensions)(&count);
  if (names == nullptr) throw Error(ErrorKind::unavailable, "no Vulkan driver can present to this display");
  return {names, names + count};
}

int Window::make_vulkan_surface(void* instance, void* surface) const {
  return GLFW(glfwCreateWindowSurface)(instance, get(), nullptr, surface);
}

std::string Window::caveat() {
  return "presenting costs what this display's server and compositor make it cost; under Xvfb or a remote "
         "display that says nothing about a real screen";
}

}  // namespace interopbench
