// gl/external with a ring: OpenGL draws and your kernel inverts one frame while earlier ones are still on
// their way. A ring adds latency and slows a frame with milliseconds of work, so ask `interopbench advise`
// first; with a ring of 1 this is the plain route.

#include <interopbench/gl_external.hpp>

#include "support/cuda.cuh"
#include "support/gl_renderer.hpp"

using namespace interopbench;

constexpr std::uint32_t ring_length = 3;

static void frame_loop(const CudaDevice& gpu) {
  const auto context = example::open_headless_context(gpu.uuid);
  const example::GlRenderer renderer;
  const auto stream = example::make_stream();

  const auto device =
      gl::make_external_device(renderer.get_proc(), vkGetInstanceProcAddr, adopt_cuda_stream(stream.get()));
  std::array<Surface, ring_length> ring;
  for (Surface& image : ring) image = device->create(example::image_desc);

  const auto start = [&](std::uint32_t frame) {
    SharedSurface& image = *ring[frame % ring_length];
    {
      const Use use = device->use({&image});
      renderer.draw(gl::name_of(image), frame);
    }
    const Lease lease = device->acquire({&image});
    example::invert<<<example::blocks, example::block, 0, stream.get()>>>(
        lease.view(image).surface<uchar4>());
    example::check(cudaGetLastError());
  };
  const auto show = [&](std::uint32_t frame) {
    SharedSurface& image = *ring[frame % ring_length];
    const Use use = device->use({&image});
    example::check_inverted(example::GlRenderer::read(gl::name_of(image)), frame, device->route());
  };

  constexpr std::uint32_t lag = ring_length - 1;
  for (std::uint32_t frame = 0; frame < example::frames + lag; ++frame) {
    if (frame < example::frames) start(frame);
    if (frame >= lag) show(frame - lag);
  }
}

int main() { return example::run_on_gpu(frame_loop); }
