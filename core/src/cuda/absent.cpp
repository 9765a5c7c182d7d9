// The library's CUDA entry points in a build without the toolkit.

#include "interopbench/cuda_device.hpp"
#include "route/cuda_check.hpp"
#include "route/external.hpp"
#include "src/capture/replay.hpp"

namespace interopbench {
namespace {

constexpr const char* reason =
    "this build has no CUDA: install the CUDA toolkit 12.8 or later, put nvcc on PATH or set CUDA_HOME, "
    "and build again";

[[noreturn]] void refuse() { throw Error(ErrorKind::unavailable, reason); }

}  // namespace

CudaSystem query_cuda() { return {.problem = reason}; }

std::string_view cuda_error_name(int /*code*/) { return {}; }

int current_cuda_device() { return -1; }

std::string cuda_fault(int /*ordinal*/) { return {}; }

std::shared_ptr<StreamCompute> make_cuda_compute(int /*ordinal*/) { refuse(); }

std::shared_ptr<StreamCompute> adopt_cuda_stream(CUstream_st* /*stream*/) { refuse(); }

std::unique_ptr<detail::Replay> detail::make_stream_replay(Device& /*device*/) { refuse(); }
void detail::refuse_cuda_pointers(const KernelQueue& /*queue*/, std::span<const std::byte> /*bytes*/,
                                  std::uint64_t /*offset*/) {
  refuse();
}

std::unique_ptr<detail::Replay> detail::make_queue_replay(KernelQueue& /*queue*/,
                                                          std::span<const Capture::Ptx> /*files*/) {
  refuse();
}

// NOLINTBEGIN(performance-unnecessary-value-param): they take ownership.
std::unique_ptr<Storage> import_memory(ExportedMemory /*memory*/, const SurfaceDesc& /*desc*/) { refuse(); }

std::unique_ptr<ImportedSemaphore> import_semaphore(OsHandle /*handle*/, SemaphoreKind /*kind*/,
                                                    StreamCompute& /*compute*/) {
  refuse();
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace interopbench
