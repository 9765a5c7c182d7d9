#pragma once

// CUDA's end of the routes that share memory and semaphores exported by Vulkan.

#include <memory>

#include "interopbench/compute.hpp"
#include "route/os_handle.hpp"

namespace interopbench {

/// An allocation that holds a buffer or an optimally tiled image.
struct ExportedMemory {
  OsHandle handle;
  std::uint64_t bytes = 0;  ///< Of the allocation, which is more than the texels.
  bool colour_target = false;
  std::uint64_t offset = 0;  ///< Where the object is bound.
  bool dedicated = true;
};

[[nodiscard]] std::unique_ptr<Storage> import_memory(ExportedMemory memory, const SurfaceDesc& desc);

/// Waits and signals are enqueued in the stream. A binary semaphore ignores the value.
class ImportedSemaphore {
 public:
  virtual ~ImportedSemaphore() = default;
  virtual void wait(std::uint64_t value) = 0;
  virtual void signal(std::uint64_t value) = 0;
};

enum class SemaphoreKind : std::uint8_t { binary, timeline };

[[nodiscard]] std::unique_ptr<ImportedSemaphore> import_semaphore(OsHandle handle, SemaphoreKind kind,
                                                                  StreamCompute& compute);

/// Throws unless `compute` is a CUDA stream on the GPU that the graphics API calls `uuid` and `adapter`.
void require_same_gpu(const StreamCompute* compute, std::span<const std::uint8_t, 16> uuid,
                      std::string_view adapter);

}  // namespace interopbench
