#include "gpu/raw_frame.hpp"

#include <fmt/format.h>

#include "kernels/fill.hpp"
#include "measure/statistics.hpp"

namespace interopbench::embedded {
std::span<const unsigned char> workload_kernels_fatbin();
}

namespace interopbench::raw {
namespace {

using harness::Clock;

/// The first sample is dropped.
double time_queued(const Frame& frame, std::uint32_t& number, std::uint32_t frames, int samples) {
  std::vector<double> times;
  for (int sample = 0; sample <= samples; ++sample) {
    const std::uint32_t count = sample == 0 ? std::min(frames, 8U) : frames;
    const auto start = Clock::now();
    for (std::uint32_t i = 1; i <= count; ++i) frame(++number, i == count);
    if (sample > 0) times.push_back(harness::microseconds_since(start) / count);
  }
  return harness::median(times);
}

double time_paced(const Program& program, std::uint32_t& number, const harness::Case& spec) {
  const auto period = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / spec.hz));
  std::vector<double> times;
  auto due = Clock::now();
  constexpr int frames = 24;
  for (int i = -2; i < frames; ++i) {
    while (due < Clock::now()) due += period;
    while (Clock::now() < due) {
    }
    program.both_sides(++number, true);
    if (i >= 0) times.push_back(harness::microseconds_since(due));
    if (spec.acquires_ahead() && i + 1 < frames) program.acquire_ahead(number);
  }
  return harness::median(times);
}

}  // namespace

CudaSide::CudaSide(const Job& job) : job_(job) {
  INTEROPBENCH_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
  cleanup_([this] { cudaStreamDestroy(stream_); });
  cudaLibrary_t library = nullptr;
  INTEROPBENCH_CUDA(cudaLibraryLoadData, &library, embedded::workload_kernels_fatbin().data(), nullptr,
                    nullptr, 0, nullptr, nullptr, 0);
  cleanup_([library] { cudaLibraryUnload(library); });
  INTEROPBENCH_CUDA(cudaLibraryGetKernel, &fill_, library, "fill_words");
  INTEROPBENCH_CUDA(cudaLibraryGetKernel, &load_, library, "load");
  INTEROPBENCH_CUDA(cudaMalloc, &load_memory_, harness::load_memory(job.cuda_load).bytes());
  cleanup_([this] { cudaFree(load_memory_); });
  const cudaChannelFormatDesc channels{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  INTEROPBENCH_CUDA(cudaMallocArray, &own_array_, &channels, 1920, 1080, cudaArraySurfaceLoadStore);
  cleanup_([this] { cudaFreeArray(own_array_); });
}

void CudaSide::launch_load() {
  harness::LoadArguments load{reinterpret_cast<std::uint64_t>(load_memory_), job_.cuda_load.iterations};
  void* parameter = &load;
  for (std::uint32_t i = 0; i < job_.cuda_load.launches; ++i) {
    INTEROPBENCH_CUDA(cudaLaunchKernel, load_, dim3(1, job_.cuda_load.rows), dim3(harness::load_row_threads),
                      &parameter, 0, stream_);
  }
}

void CudaSide::wake() {
  harness::LoadArguments nothing{reinterpret_cast<std::uint64_t>(load_memory_), 0};
  void* parameter = &nothing;
  INTEROPBENCH_CUDA(cudaLaunchKernel, load_, dim3(1), dim3(1), &parameter, 0, stream_);
}

void CudaSide::fill(cudaArray_t array, std::uint32_t seed) {
  cudaSurfaceObject_t& surface = surfaces_[array];
  if (surface == 0) {
    cudaResourceDesc resource{};
    resource.res.array.array = array;
    INTEROPBENCH_CUDA(cudaCreateSurfaceObject, &surface, &resource);
    cleanup_([surface] { cudaDestroySurfaceObject(surface); });
  }
  harness::FillWordsArguments words{{.handle = surface,
                                     .extent = frame_desc.extent,
                                     .texel_bytes = 4,
                                     .layout = Layout::surface2d,
                                     .wide = true},
                                    seed};
  void* parameter = &words;
  INTEROPBENCH_CUDA(cudaLaunchKernel, fill_, dim3(1920 / 64, (1080 + 15) / 16), dim3(16, 16), &parameter, 0,
                    stream_);
}

void CudaSide::take_turn(const std::function<cudaArray_t()>& acquire, std::uint32_t seed) {
  if (job_.spec.acquires_late()) launch_load();
  cudaArray_t array = acquire();
  if (!job_.spec.acquires_late()) launch_load();
  fill(array, seed);
  if (job_.spec.waits_on_cpu()) INTEROPBENCH_CUDA(cudaStreamSynchronize, stream_);
}

void CudaSide::run_alone(std::uint32_t seed, bool wait) {
  launch_load();
  fill(own_array_, seed);
  if (wait) INTEROPBENCH_CUDA(cudaStreamSynchronize, stream_);
}

Times time_program(const Job& job, CudaSide& cuda, const Program& program) {
  const bool loaded = job.spec.is_loaded();
  const std::uint32_t frames = loaded ? 8 : max_queued_frames;
  const int samples = loaded ? 2 : 12;
  std::uint32_t number = 0;
  const double frame_us = job.spec.is_paced()
                              ? time_paced(program, number, job.spec)
                              : time_queued(program.both_sides, number,
                                            job.spec.in_flight > 1 ? max_queued_frames : frames, samples);
  const harness::CheckCounters counters = program.read_counters();
  if (counters.wrong_texels != 0 || counters.checks != number) {
    throw Error(ErrorKind::failed,
                fmt::format("the raw program read {} wrong texels in {} checks of {} frames",
                            counters.wrong_texels, counters.checks, number));
  }
  const double graphics_us = time_queued(program.graphics_alone, number, frames, samples);
  const double cuda_us = time_queued([&](std::uint32_t seed, bool wait) { cuda.run_alone(seed, wait); },
                                     number, frames, samples);
  return {frame_us, frame_us - cuda_us - graphics_us};
}

}  // namespace interopbench::raw
