#include "raw_frame.hpp"

#include <fmt/format.h>

#include "catalog/workloads.hpp"
#include "gl/passes/backend.hpp"
#include "kernels/fill.hpp"
#include "measure/case_context.hpp"
#include "measure/case_runner.hpp"
#include "measure/statistics.hpp"
#include "vulkan/passes/backend.hpp"

namespace interopbench::embedded {
std::span<const unsigned char> workload_kernels_fatbin();
}

namespace interopbench::raw {

Filler::Filler() {
  INTEROPBENCH_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
  cleanup_([this] { cudaStreamDestroy(stream_); });
  cudaLibrary_t library = nullptr;
  INTEROPBENCH_CUDA(cudaLibraryLoadData, &library, embedded::workload_kernels_fatbin().data(), nullptr,
                    nullptr, 0, nullptr, nullptr, 0);
  cleanup_([library] { cudaLibraryUnload(library); });
  INTEROPBENCH_CUDA(cudaLibraryGetKernel, &kernel_, library, "fill_words");
}

void Filler::launch(cudaArray_t array, std::uint32_t seed) {
  if (array != array_) {
    cudaResourceDesc resource{};
    resource.res.array.array = array_ = array;
    INTEROPBENCH_CUDA(cudaCreateSurfaceObject, &surface_, &resource);
    cleanup_([surface = surface_] { cudaDestroySurfaceObject(surface); });
  }
  harness::FillWordsArguments arguments{{.handle = surface_,
                                         .extent = frame_desc.extent,
                                         .texel_bytes = 4,
                                         .layout = Layout::surface2d,
                                         .wide = true},
                                        seed};
  void* parameter = &arguments;
  INTEROPBENCH_CUDA(cudaLaunchKernel, kernel_, dim3(1920 / 64, (1080 + 15) / 16), dim3(16, 16), &parameter, 0,
                    stream_);
}

std::vector<double> time_frames(const std::function<void(std::uint32_t, bool)>& frame) {
  std::vector<double> samples;
  for (std::uint32_t sample = 0; sample <= samples_per_round; ++sample) {
    const auto start = harness::Clock::now();
    for (std::uint32_t i = 1; i <= frames_per_sample; ++i)
      frame(sample * frames_per_sample + i, i == frames_per_sample);
    if (sample > 0) samples.push_back(harness::microseconds_since(start) / frames_per_sample);
  }
  return samples;
}

void require_right(harness::CheckCounters counters) {
  if (counters.wrong_texels == 0 && counters.checks == (samples_per_round + 1) * frames_per_sample) return;
  throw Error(ErrorKind::failed, fmt::format("the raw program read {} wrong texels in {} checks",
                                             counters.wrong_texels, counters.checks));
}

namespace {

void compare(const CudaDevice& cuda, harness::Backend& backend, std::string_view route,
             std::vector<double> (*raw_round)(const CudaDevice&)) {
  std::vector<double> raw;
  std::vector<double> ours;
  for (int round = 0; round < 5; ++round) {
    raw.push_back(harness::median(raw_round(cuda)));
    const harness::Round result =
        harness::CaseRunner(backend, cuda).run(harness::default_case("produce", "surface", route), {});
    if (result.status != harness::Status::ok) throw Error(ErrorKind::failed, result.reason);
    ours.push_back(harness::median(result.samples.at("frame_us")));
  }
  fmt::print("{:16} raw {:7.1f} us   harness {:7.1f} us   {:+.2f}%\n", route, harness::median(raw),
             harness::median(ours), 100 * (harness::median(ours) / harness::median(raw) - 1));
}

}  // namespace
}  // namespace interopbench::raw

int main() {
  using namespace interopbench;
  const CudaSystem system = query_cuda();
  if (system.devices.empty()) {
    fmt::print(stderr, "{}\n", system.problem);
    return 3;
  }
  try {
    gl::GlBackend gl;
    vulkan::VulkanBackend vulkan;
    fmt::print("frame_us of produce/surface, 1920x1080 rgba8: medians of five alternating rounds\n");
    raw::compare(system.devices.front(), gl, "gl/register", raw::gl_register_round);
    raw::compare(system.devices.front(), vulkan, "vulkan/timeline", raw::vulkan_timeline_round);
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
