// Windows has no context without a window, and no way to ask for a GPU: the driver picks one for the program.

#include "gl/passes/context.hpp"
#include "gl/passes/window_context.hpp"

namespace interopbench::gl {

// opengl32.dll is a part of Windows.
bool loader_found() { return true; }

std::string driver_load_errors() { return {}; }

int headless_device_count() { return 1; }

std::unique_ptr<Context> make_headless_context(int /*device*/) {
  return std::make_unique<WindowContext>(Window::Kind::hidden_gl);
}

}  // namespace interopbench::gl

// Asks the driver of a laptop with two GPUs for the NVIDIA one, where CUDA runs.
extern "C" {
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
}
