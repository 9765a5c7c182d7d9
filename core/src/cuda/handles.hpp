#pragma once

#include <cuda_runtime_api.h>

#include "route/cuda_check.hpp"
#include "route/owner.hpp"

namespace interopbench::cuda {

// A macro, not a template: the address of a late-bound function is no constant.
#define INTEROPBENCH_CUDA_OWNER(Name, Handle, destroy)                                    \
  struct Name##Deleter {                                                                  \
    void operator()(Handle handle) const noexcept { static_cast<void>(destroy(handle)); } \
  };                                                                                      \
  using Name = Owner<Handle, Name##Deleter>  // NOLINT(bugprone-macro-parentheses)

INTEROPBENCH_CUDA_OWNER(Stream, cudaStream_t, cudaStreamDestroy);
INTEROPBENCH_CUDA_OWNER(Event, cudaEvent_t, cudaEventDestroy);
INTEROPBENCH_CUDA_OWNER(Graph, cudaGraph_t, cudaGraphDestroy);
INTEROPBENCH_CUDA_OWNER(GraphExec, cudaGraphExec_t, cudaGraphExecDestroy);
INTEROPBENCH_CUDA_OWNER(Library, cudaLibrary_t, cudaLibraryUnload);
INTEROPBENCH_CUDA_OWNER(DeviceMemory, void*, cudaFree);
INTEROPBENCH_CUDA_OWNER(HostMemory, void*, cudaFreeHost);
INTEROPBENCH_CUDA_OWNER(PageLock, void*, cudaHostUnregister);
INTEROPBENCH_CUDA_OWNER(MipmappedArray, cudaMipmappedArray_t, cudaFreeMipmappedArray);
INTEROPBENCH_CUDA_OWNER(SurfaceObject, cudaSurfaceObject_t, cudaDestroySurfaceObject);
INTEROPBENCH_CUDA_OWNER(TextureObject, cudaTextureObject_t, cudaDestroyTextureObject);
INTEROPBENCH_CUDA_OWNER(Registration, cudaGraphicsResource_t, cudaGraphicsUnregisterResource);
INTEROPBENCH_CUDA_OWNER(ExternalMemory, cudaExternalMemory_t, cudaDestroyExternalMemory);
INTEROPBENCH_CUDA_OWNER(ExternalSemaphore, cudaExternalSemaphore_t, cudaDestroyExternalSemaphore);

#undef INTEROPBENCH_CUDA_OWNER

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  INTEROPBENCH_CUDA(cudaEventCreateWithFlags, &event, flags);
  return Event(event);
}

}  // namespace interopbench::cuda
