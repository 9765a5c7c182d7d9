// Ordinary CUDA code inside a Vulkan queue, with a ring of two so that one frame's kernels can run beside
// another's draws. Where the driver or the code rules that out, the same loop runs on vulkan/timeline.

#include <cstdio>
#include <interopbench/capture.hpp>
#include <interopbench/embedded/vulkan_capture.hpp>
#include <interopbench/vulkan.hpp>

#include "support/cuda.cuh"
#include "support/vulkan_renderer.hpp"

using namespace interopbench;

template <class Curve>
__global__ void grade(cudaSurfaceObject_t image, Curve curve) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= example::width || y >= example::height) return;
  const uchar4 pixel = surf2Dread<uchar4>(image, x * sizeof(uchar4), y);
  surf2Dwrite(make_uchar4(curve(pixel.x), curve(pixel.y), curve(pixel.z), pixel.w), image, x * sizeof(uchar4),
              y);
}

struct TableCurve {
  const unsigned char* table;
  __device__ unsigned char operator()(unsigned char value) const { return table[value]; }
};

// A Vulkan queue refuses a kernel that uses a global variable, so this one shows the fallback.
__constant__ unsigned char white = 255;
struct GlobalCurve {
  const unsigned char* unused;
  __device__ unsigned char operator()(unsigned char value) const { return white - value; }
};

template <class Curve>
static void frame_loop(const CudaDevice& gpu, vulkan::Route route) {
  example::VulkanRenderer renderer(example::open_vulkan(route, gpu.uuid));
  const auto device = vulkan::make_device(renderer.context(), route, make_cuda_compute(gpu.ordinal));

  std::array<std::byte, 256> inverse{};
  for (std::size_t i = 0; i < inverse.size(); ++i) inverse[i] = static_cast<std::byte>(255 - i);
  KernelMemory table(*device, inverse.size());
  table.write(inverse);

  Capture capture(*device, embedded::vulkan_capture_ptx());
  capture.record([&](cudaStream_t stream) {
    grade<<<example::blocks, example::block, 0, stream>>>(0, Curve{table.as<unsigned char>()});
  });
  const auto image_argument = capture.argument<cudaSurfaceObject_t>("grade", 0);
  // Destroying a surface waits for its work, so these come after the memory and the capture that the work
  // uses.
  const std::array ring{device->create(example::image_desc), device->create(example::image_desc)};

  for (std::uint32_t frame = 0; frame <= example::frames; ++frame) {
    SharedSurface& image = *ring[frame % 2];
    SharedSurface& previous = *ring[(frame + 1) % 2];
    if (frame < example::frames) {
      vulkan::record_into(*device, renderer.begin());
      {
        const Use use = device->use({&image}, Work::draw);
        renderer.draw(vulkan::image_of(image), frame);
      }
      renderer.submit(vulkan::take_semaphores(*device));

      const Lease lease = device->acquire({&image});
      capture.set(image_argument, lease.view(image).surface<uchar4>());
      capture.launch();
    }
    if (frame > 0) {
      vulkan::record_into(*device, renderer.begin());
      {
        const Use use = device->use({&previous}, Work::transfer);
        renderer.read(vulkan::image_of(previous), frame - 1);
      }
      renderer.submit(vulkan::take_semaphores(*device));
    }
  }
  renderer.check_frames(device->route());
}

template <class Curve>
static void run_on_best_route(const CudaDevice& gpu) {
  try {
    frame_loop<Curve>(gpu, vulkan::Route::async_compute);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::unsupported && error.kind() != ErrorKind::unavailable) throw;
    std::printf("falling back: %s\n", error.what());
    frame_loop<Curve>(gpu, vulkan::Route::timeline);
  }
}

int main() {
  return example::run_on_gpu([](const CudaDevice& gpu) {
    run_on_best_route<TableCurve>(gpu);
    run_on_best_route<GlobalCurve>(gpu);
  });
}
