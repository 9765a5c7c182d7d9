// The CPU's microseconds in an acquire, a write and a release, which binding.py holds Python's against.

#include <chrono>

#include "benchmark.hpp"
#include "gl/passes/backend.hpp"
#include "graphics/graphics.hpp"
#include "interopbench/convert_kernels.hpp"
#include "measure/statistics.hpp"

namespace interopbench {
namespace {

void time_calls(const CudaDevice& cuda) {
  const auto graphics = gl::GlBackend().open({"gl/register", cuda});
  Device& device = graphics->device();
  const CopyKernels copies(device.compute());
  ConvertKernels kernels(device.compute(), copies);
  const Surface image = device.create({Resource::texture2d, Format::rgba8, {1920, 1080}});
  const auto planes = device.compute().allocate({Resource::buffer, Format::r32f, {1920, 1080, 3}});
  std::vector<double> samples(500);
  for (double& sample : samples) {
    const auto start = std::chrono::steady_clock::now();
    Lease lease = device.acquire({image.get()});
    kernels.from_tensor(lease.view(*image), Format::rgba8, {planes->view()});
    lease.release();
    sample = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    device.compute().wait();
  }
  fmt::print("{:.1f}\n", harness::median(samples));
}

}  // namespace
}  // namespace interopbench

int main() { return interopbench::benchmarks::run_on_gpu(interopbench::time_calls); }
