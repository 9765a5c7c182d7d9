// gl/staged and vulkan/staged with the kernel's CPU twin. No CUDA runs here: this is how to test a frame on a
// machine with no NVIDIA GPU.

#include <interopbench/gl.hpp>
#include <interopbench/vulkan.hpp>

#include "invert.hpp"
#include "support/gl_renderer.hpp"
#include "support/vulkan_renderer.hpp"

using namespace interopbench;

static void invert(Device& device, SharedSurface& image) {
  static constexpr std::array twins{twin<Invert>()};
  const auto module = device.compute().load({.twins = twins});
  const Lease lease = device.acquire({&image});
  device.compute().launch(module->kernel<Invert>(), {.threads = image.desc().extent},
                          Invert{lease.view(image)});
}

static void gl_loop() {
  const auto context = example::open_headless_context();
  const example::GlRenderer renderer;
  const auto device = gl::make_staged_device(renderer.get_proc(), make_cpu_compute());
  const Surface image = gl::adopt(*device, renderer.texture(), example::image_desc);

  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    {
      const Use use = device->use({image.get()});
      renderer.draw(renderer.texture(), frame);
    }
    invert(*device, *image);
    const Use use = device->use({image.get()});
    example::check_inverted(example::GlRenderer::read(renderer.texture()), frame, "gl/staged on the CPU");
  }
}

static void vulkan_loop() {
  example::VulkanRenderer renderer(example::open_vulkan(vulkan::Route::staged));
  const auto device = vulkan::make_device(renderer.context(), vulkan::Route::staged, make_cpu_compute());
  const Surface image = device->create(example::image_desc);

  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    vulkan::record_into(*device, renderer.begin());
    {
      const Use use = device->use({image.get()}, Work::draw);
      renderer.draw(vulkan::image_of(*image), frame);
    }
    renderer.submit(vulkan::take_semaphores(*device));

    vulkan::record_into(*device, renderer.begin());
    invert(*device, *image);
    {
      const Use use = device->use({image.get()}, Work::transfer);
      renderer.read(vulkan::image_of(*image), frame);
    }
    renderer.submit(vulkan::take_semaphores(*device));
  }
  renderer.check_frames("vulkan/staged on the CPU");
}

int main() {
  return example::run([] {
    gl_loop();
    vulkan_loop();
  });
}
