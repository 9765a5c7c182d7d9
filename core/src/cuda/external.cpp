#include "route/external.hpp"

#include <utility>

#include "src/cuda/arrays.hpp"

namespace interopbench {
namespace {

template <class Description>
void set_handle(Description& description, const OsHandle& handle) {
  if (OsHandle::is_descriptor) {
    description.handle.fd = handle.descriptor();
  } else {
    description.handle.win32.handle = handle.nt_handle();
  }
}

/// A buffer's alias is imported while a stream is captured, when CUDA would refuse whatever allocates.
class RelaxedCapture {
 public:
  RelaxedCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

class StreamSemaphore final : public ImportedSemaphore {
 public:
  StreamSemaphore(cuda::ExternalSemaphore semaphore, cudaStream_t stream)
      : semaphore_(std::move(semaphore)), stream_(stream) {}

  void wait(std::uint64_t value) override {
    cudaExternalSemaphore_t semaphore = semaphore_.get();
    cudaExternalSemaphoreWaitParams parameters{};
    parameters.params.fence.value = value;
    INTEROPBENCH_CUDA(cudaWaitExternalSemaphoresAsync, &semaphore, &parameters, 1, stream_);
  }

  void signal(std::uint64_t value) override {
    cudaExternalSemaphore_t semaphore = semaphore_.get();
    cudaExternalSemaphoreSignalParams parameters{};
    parameters.params.fence.value = value;
    INTEROPBENCH_CUDA(cudaSignalExternalSemaphoresAsync, &semaphore, &parameters, 1, stream_);
  }

 private:
  cuda::ExternalSemaphore semaphore_;
  cudaStream_t stream_;
};

}  // namespace

std::unique_ptr<Storage> import_memory(ExportedMemory memory, const SurfaceDesc& desc) {
  const RelaxedCapture relaxed;
  cudaExternalMemoryHandleDesc description{};
  description.type = OsHandle::is_descriptor ? cudaExternalMemoryHandleTypeOpaqueFd
                                             : cudaExternalMemoryHandleTypeOpaqueWin32;
  set_handle(description, memory.handle);
  description.size = memory.bytes;
  description.flags = memory.dedicated ? cudaExternalMemoryDedicated : 0;
  cudaExternalMemory_t raw = nullptr;
  INTEROPBENCH_CUDA(cudaImportExternalMemory, &raw, &description);
  memory.handle.imported();
  cuda::ExternalMemory imported(raw);

  if (desc.resource == Resource::buffer) {
    // All of it, since a mapping's offset has an alignment that no document states.
    cudaExternalMemoryBufferDesc range{};
    range.size = memory.bytes;
    void* pointer = nullptr;
    INTEROPBENCH_CUDA(cudaExternalMemoryGetMappedBuffer, &pointer, raw, &range);
    return cuda::linear_storage(cuda::DeviceMemory(pointer), desc, std::move(imported), memory.offset);
  }

  // CUDA refuses Vulkan's mip levels of a single layer as a layered array, but takes them as a plain one.
  SurfaceDesc shaped = desc;
  if (desc.is_layered() && desc.layers() == 1 && desc.levels > 1) shaped.resource = Resource::texture2d;
  const cuda::ArrayShape shape = cuda::array_shape(shaped);
  cudaExternalMemoryMipmappedArrayDesc image{};
  image.offset = memory.offset;
  image.formatDesc = shape.channels;
  image.extent = shape.extent;
  image.flags = shape.flags | (memory.colour_target ? cudaArrayColorAttachment : 0U);
  image.numLevels = desc.levels;
  cudaMipmappedArray_t array = nullptr;
  INTEROPBENCH_CUDA(cudaExternalMemoryGetMappedMipmappedArray, &array, raw, &image);
  return cuda::array_storage(cuda::MipmappedArray(array), desc, std::move(imported));
}

std::unique_ptr<ImportedSemaphore> import_semaphore(OsHandle handle, SemaphoreKind kind,
                                                    StreamCompute& compute) {
  cudaExternalSemaphoreHandleDesc description{};
  if (kind == SemaphoreKind::timeline) {
    int supported = 0;
    INTEROPBENCH_CUDA(cudaDeviceGetAttribute, &supported, cudaDevAttrTimelineSemaphoreInteropSupported,
                      compute.ordinal());
    if (supported == 0) {
      throw Error(ErrorKind::unsupported, "CUDA cannot import timeline semaphores here: use vulkan/binary");
    }
    description.type = OsHandle::is_descriptor ? cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd
                                               : cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32;
  } else {
    description.type = OsHandle::is_descriptor ? cudaExternalSemaphoreHandleTypeOpaqueFd
                                               : cudaExternalSemaphoreHandleTypeOpaqueWin32;
  }
  set_handle(description, handle);
  cudaExternalSemaphore_t semaphore = nullptr;
  INTEROPBENCH_CUDA(cudaImportExternalSemaphore, &semaphore, &description);
  handle.imported();
  return std::make_unique<StreamSemaphore>(cuda::ExternalSemaphore(semaphore), compute.stream());
}

}  // namespace interopbench
