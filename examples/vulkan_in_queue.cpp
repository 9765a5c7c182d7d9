// vulkan/in-queue: the draw, a CUDA kernel and the readback share one command buffer, so nothing is handed
// off. It needs the driver's experimental NVX extensions.

#include <interopbench/embedded/invert.hpp>
#include <interopbench/vulkan.hpp>

#include "invert.hpp"
#include "support/vulkan_renderer.hpp"

using namespace interopbench;

static void frame_loop(const CudaDevice& gpu) {
  example::VulkanRenderer renderer(example::open_vulkan(vulkan::Route::in_queue, gpu.uuid));

  const auto device = vulkan::make_device(renderer.context(), vulkan::Route::in_queue);
  const auto module = device->compute().load({.ptx = embedded::invert_ptx()});
  const Kernel<Invert> invert = module->kernel<Invert>();
  const Surface image = device->create(example::image_desc);

  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    vulkan::record_into(*device, renderer.begin());
    {
      const Use use = device->use({image.get()}, Work::draw);
      renderer.draw(vulkan::image_of(*image), frame);
    }
    {
      const Lease lease = device->acquire({image.get()});
      device->compute().launch(invert, {.threads = image->desc().extent}, Invert{lease.view(*image)});
    }
    {
      const Use use = device->use({image.get()}, Work::transfer);
      renderer.read(vulkan::image_of(*image), frame);
    }
    renderer.submit(vulkan::take_semaphores(*device));
  }
  renderer.check_frames(device->route());
}

int main() { return example::run_on_gpu(frame_loop); }
