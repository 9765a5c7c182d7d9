#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "watch/tracer/cuda/cupti.hpp"
#include "watch/tracer/recorder.hpp"

namespace interopbench::tracer::cuda {
namespace {

constexpr std::array activities{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                CUPTI_ACTIVITY_KIND_MEMSET};
/// A few hundred records. A buffer with unfinished work is not handed over, so a crash loses what it holds.
constexpr std::size_t buffer_bytes = 64 << 10;
constexpr std::chrono::milliseconds between_flushes{100};

const Cupti* api = nullptr;
pid_t traced_process = 0;
std::mutex flushing;
bool has_stopped = false;

Job job_of(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA: return Job::to_array;
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD: return Job::from_array;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH: return Job::to_host;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA: return Job::from_host;
    default: return Job::device_copy;
  }
}

bool is_from_a_library(std::string_view kernel) {
  // The first is PyTorch's namespace, as it is mangled.
  constexpr std::array marks{"N2at", "cublas", "cudnn",  "cutlass", "nvjet", "xmma", "gemm",
                             "fft",  "npp",    "triton", "cupy",    "optix", "nccl"};
  return std::any_of(marks.begin(), marks.end(),
                     [kernel](const char* mark) { return kernel.find(mark) != std::string_view::npos; });
}

template <class Record>
void record_work(const Record& work, Worked event) {
  if (work.start == 0 || work.end < work.start) return;  // It had not finished at the exit.
  event.ran = {static_cast<std::int64_t>(work.start), static_cast<std::int64_t>(work.end)};
  event.device = static_cast<std::uint8_t>(work.deviceId);
  event.correlation = work.correlationId;
  event.stream = work.streamId;
  record(event);
}

/// Later versions of these records only add to their ends.
void record_activity(const CUpti_Activity& activity) {
  if (activity.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(activity);
    std::uint32_t grid = 0;
    for (const std::int32_t side : {kernel.gridX, kernel.gridY, kernel.gridZ, kernel.blockX, kernel.blockY})
      grid = grid * 65'599 + static_cast<std::uint32_t>(side);
    const std::string_view name = kernel.name == nullptr ? "" : kernel.name;
    record_work(kernel, {.is_precompiled = is_from_a_library(name),
                         .grid = grid,
                         .name = std::hash<std::string_view>()(name)});
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(activity);
    const bool is_pageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                             copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    record_work(copy, {.job = job_of(copy.copyKind), .is_pageable = is_pageable, .bytes = copy.bytes});
  } else if (activity.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    record_work(reinterpret_cast<const CUpti_ActivityMemset4&>(activity), {.job = Job::memset});
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* max_records) {
  // CUPTI owns it until it calls `read_buffer`, and drops records where it is null.
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *bytes = buffer_bytes;
  *max_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t filled) {
  CUpti_Activity* activity = nullptr;
  while (api->ActivityGetNextRecord(buffer, filled, &activity) == CUPTI_SUCCESS) record_activity(*activity);
  std::free(buffer);
}

/// Returns whether the tracing goes on.
bool flush(bool is_last) {
  // A forked child has the exit handler, but no CUDA.
  if (::getpid() != traced_process) return false;
  const std::scoped_lock lock(flushing);
  if (has_stopped) return false;
  api->ActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : CUPTI_ACTIVITY_FLAG_NONE);
  has_stopped = is_last;
  return !is_last;
}

void flush_until_the_end() {
  do {
    std::this_thread::sleep_for(between_flushes);
  } while (is_recording() && flush(false));
  // The program may run on for hours, and should pay nothing more.
  {
    const std::scoped_lock lock(flushing);
    if (has_stopped) return;
    for (const CUpti_ActivityKind kind : activities) api->ActivityDisable(kind);
  }
  flush(true);
}

/// The program's signals must not come to it.
void start_flushing_thread() {
  struct Blocked {
    sigset_t before{};
    Blocked() {
      sigset_t all{};
      ::sigfillset(&all);
      ::pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~Blocked() { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const blocked;
  std::thread(flush_until_the_end).detach();
}

}  // namespace

void trace_work(const Cupti& cupti) {
  api = &cupti;
  traced_process = ::getpid();
  require(cupti.ActivityRegisterTimestampCallback([] { return static_cast<std::uint64_t>(now()); }));
  require(cupti.ActivityRegisterCallbacks(lend_buffer, read_buffer));
  for (const CUpti_ActivityKind kind : activities) require(cupti.ActivityEnable(kind));
  std::atexit([] { flush(true); });
  start_flushing_thread();
}

}  // namespace interopbench::tracer::cuda
