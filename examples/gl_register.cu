// gl/register: your kernel, in your stream, inverts your own texture where OpenGL rendered it.

#include <interopbench/gl.hpp>

#include "support/cuda.cuh"
#include "support/gl_renderer.hpp"

using namespace interopbench;

constexpr bool wait_on_cpu = false;

static void frame_loop(const CudaDevice& gpu) {
  const auto context = example::open_headless_context(gpu.uuid);
  const example::GlRenderer renderer;
  const auto stream = example::make_stream();

  const auto device = gl::make_register_device(renderer.get_proc(), adopt_cuda_stream(stream.get()));
  const Surface image = gl::adopt(*device, renderer.texture(), example::image_desc);

  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    {
      const Use use = device->use({image.get()});
      renderer.draw(renderer.texture(), frame);
    }
    {
      const Lease lease = device->acquire({image.get()});
      example::invert<<<example::blocks, example::block, 0, stream.get()>>>(
          lease.view(*image).surface<uchar4>());
      example::check(cudaGetLastError());
      // What `advise` calls --wait cpu. It pays only in a frame that stalls, so measure yours first.
      if (wait_on_cpu) example::check(cudaStreamSynchronize(stream.get()));
    }
    const Use use = device->use({image.get()});
    example::check_inverted(example::GlRenderer::read(renderer.texture()), frame, device->route());
  }
}

int main() { return example::run_on_gpu(frame_loop); }
