// vulkan/timeline: your kernel, in your stream, inverts an image between two Vulkan submits. The CPU waits
// only for the final pixels.

#include <interopbench/vulkan.hpp>

#include "support/cuda.cuh"
#include "support/vulkan_renderer.hpp"

using namespace interopbench;

constexpr bool wait_on_cpu = false;

static void frame_loop(const CudaDevice& gpu) {
  example::VulkanRenderer renderer(example::open_vulkan(vulkan::Route::timeline, gpu.uuid));
  const auto stream = example::make_stream();

  const auto device =
      vulkan::make_device(renderer.context(), vulkan::Route::timeline, adopt_cuda_stream(stream.get()));
  const Surface image = device->create(example::image_desc);

  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    vulkan::record_into(*device, renderer.begin());
    {
      const Use use = device->use({image.get()}, Work::draw);
      renderer.draw(vulkan::image_of(*image), frame);
    }
    renderer.submit(vulkan::take_semaphores(*device));

    vulkan::record_into(*device, renderer.begin());
    {
      const Lease lease = device->acquire({image.get()});
      example::invert<<<example::blocks, example::block, 0, stream.get()>>>(
          lease.view(*image).surface<uchar4>());
      example::check(cudaGetLastError());
      // What `advise` calls --wait cpu. It pays only in a frame that stalls, so measure yours first.
      if (wait_on_cpu) example::check(cudaStreamSynchronize(stream.get()));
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
