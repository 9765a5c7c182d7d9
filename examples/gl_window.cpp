// An OpenGL window whose frames start with CUDA: a kernel inverts the picture, and GL shows it and draws the
// next. It takes gl/register where CUDA can share with the window's context, and otherwise goes through the
// host.

#include <interopbench/embedded/invert.hpp>
#include <interopbench/gl.hpp>

#include "invert.hpp"
#include "support/gl_renderer.hpp"
#include "support/window.hpp"

using namespace interopbench;

static std::shared_ptr<Device> best_device() {
  if (query_cuda().devices.empty()) return gl::make_staged_device(glfwGetProcAddress, make_cpu_compute());
  const auto compute = make_cuda_compute();
  try {
    return gl::make_register_device(glfwGetProcAddress, compute);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::unavailable) throw;
    std::printf("falling back: %s\n", error.what());
    return gl::make_staged_device(glfwGetProcAddress, compute);
  }
}

static void frame_loop() {
  const example::Window window =
      example::open_window({{GLFW_CONTEXT_VERSION_MAJOR, 4}, {GLFW_CONTEXT_VERSION_MINOR, 5}});
  glfwMakeContextCurrent(window.get());
  const example::GlRenderer renderer;

  const auto device = best_device();
  static constexpr std::array twins{twin<Invert>()};
  const auto module = device->compute().load({.fatbin = embedded::invert_fatbin(), .twins = twins});
  const Kernel<Invert> invert = module->kernel<Invert>();
  const Surface image = gl::adopt(*device, renderer.texture(), example::image_desc);

  {
    const Use use = device->use({image.get()});
    renderer.draw(renderer.texture(), 0);
  }
  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    {
      const Lease lease = device->acquire({image.get()});
      device->compute().launch(invert, {.threads = image->desc().extent}, Invert{lease.view(*image)});
    }
    {
      const Use use = device->use({image.get()});
      example::check_inverted(renderer.show(renderer.texture()), frame, device->route());
      renderer.draw(renderer.texture(), frame + 1);
    }
    glfwSwapBuffers(window.get());
    // The GPU now switches to CUDA while it is idle, and the next acquire has nothing to wait for.
    device->acquire_ahead({image.get()});
    glfwPollEvents();
  }
}

int main() { return example::run_on_display(frame_loop); }
