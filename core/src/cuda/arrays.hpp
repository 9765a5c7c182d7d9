#pragma once

#include <vector>

#include "interopbench/compute.hpp"
#include "src/cuda/handles.hpp"

namespace interopbench::cuda {

/// The surface and texture objects of one array, which someone else owns and which must outlive them.
class ArrayObjects {
 public:
  ArrayObjects() = default;
  ArrayObjects(cudaArray_t array, const SurfaceDesc& desc, std::uint32_t level);

  [[nodiscard]] cudaArray_t array() const noexcept { return view_.array; }
  [[nodiscard]] View view(std::uint32_t layer) const noexcept;
  [[nodiscard]] cudaTextureObject_t texture();
  [[nodiscard]] ChannelLayout channel_layout() const noexcept { return channels_; }

 private:
  View view_;
  ChannelLayout channels_;
  bool normalised_ = false;
  SurfaceObject surface_;
  TextureObject texture_;
};

/// How to ask CUDA for the array that a description means, whether allocated or imported.
struct ArrayShape {
  cudaChannelFormatDesc channels;
  cudaExtent extent;
  unsigned flags;
};

[[nodiscard]] ArrayShape array_shape(const SurfaceDesc& desc);

/// `parent` is the import that the memory was mapped from, if any.
[[nodiscard]] std::unique_ptr<Storage> array_storage(MipmappedArray array, const SurfaceDesc& desc,
                                                     ExternalMemory parent = {});
[[nodiscard]] std::unique_ptr<Storage> linear_storage(DeviceMemory memory, const SurfaceDesc& desc,
                                                      ExternalMemory parent = {}, std::uint64_t offset = 0);

}  // namespace interopbench::cuda
