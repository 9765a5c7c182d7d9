#include "src/cuda/arrays.hpp"

#include <utility>

namespace interopbench::cuda {
namespace {

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

std::string_view kind_name(cudaChannelFormatKind kind) {
  switch (kind) {
    case cudaChannelFormatKindUnsigned: return "unsigned";
    case cudaChannelFormatKindSigned: return "signed";
    case cudaChannelFormatKindFloat: return "float";
    default: return "other";
  }
}

class ArrayStorage final : public Storage {
 public:
  ArrayStorage(MipmappedArray array, const SurfaceDesc& desc, ExternalMemory parent)
      : parent_(std::move(parent)), array_(std::move(array)) {
    for (std::uint32_t level = 0; level < desc.levels; ++level) {
      cudaArray_t level_array = nullptr;
      INTEROPBENCH_CUDA(cudaGetMipmappedArrayLevel, &level_array, array_.get(), level);
      levels_.emplace_back(level_array, desc, level);
    }
  }

  View view(Part part) override { return levels_.at(part.level).view(part.layer); }
  unsigned long long texture() override { return levels_.front().texture(); }
  ChannelLayout channel_layout() override { return levels_.front().channel_layout(); }

 private:
  ExternalMemory parent_;
  MipmappedArray array_;
  std::vector<ArrayObjects> levels_;
};

class LinearStorage final : public Storage {
 public:
  LinearStorage(DeviceMemory memory, const SurfaceDesc& desc, ExternalMemory parent, std::uint64_t offset)
      : parent_(std::move(parent)),
        memory_(std::move(memory)),
        view_(View::linear(static_cast<std::byte*>(memory_.get()) + offset, desc.format, desc.extent)) {}

  View view(Part /*part*/) override { return view_; }

 private:
  ExternalMemory parent_;
  DeviceMemory memory_;
  View view_;
};

}  // namespace

ArrayObjects::ArrayObjects(cudaArray_t array, const SurfaceDesc& desc, std::uint32_t level) {
  // The texel size is CUDA's, not the description's, so that a kernel of the wrong type is caught.
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  INTEROPBENCH_CUDA(cudaArrayGetInfo, &format, &extent, &flags, array);
  const int bits = format.x + format.y + format.z + format.w;
  channels_ = {format.x > 0 ? bits / format.x : 0, format.x, kind_name(format.f)};
  normalised_ = !is_integer(desc.format) && format.f != cudaChannelFormatKindFloat && format.x < 32;

  const cudaResourceDesc resource = resource_of(array);
  cudaSurfaceObject_t surface = 0;
  INTEROPBENCH_CUDA(cudaCreateSurfaceObject, &surface, &resource);
  surface_ = SurfaceObject(surface);

  view_.handle = surface;
  view_.array = array;
  view_.extent = desc.part_extent(level);
  view_.texel_bytes = static_cast<std::uint8_t>(bits / 8);
  // Registration gives one plain array for each layer; the other routes give one array of layers.
  const bool layered = (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0 && extent.depth > 0;
  view_.layout = desc.resource == Resource::texture3d ? Layout::surface3d
                 : layered                            ? Layout::layered
                                                      : Layout::surface2d;
}

View ArrayObjects::view(std::uint32_t layer) const noexcept {
  View view = view_;
  if (view.layout == Layout::layered) view.layer = layer;
  return view;
}

cudaTextureObject_t ArrayObjects::texture() {
  if (!texture_) {
    const cudaResourceDesc resource = resource_of(view_.array);
    cudaTextureDesc sampler{};
    for (cudaTextureAddressMode& mode : sampler.addressMode) mode = cudaAddressModeClamp;
    sampler.filterMode = cudaFilterModePoint;
    sampler.readMode = normalised_ ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    sampler.normalizedCoords = 1;
    cudaTextureObject_t texture = 0;
    INTEROPBENCH_CUDA(cudaCreateTextureObject, &texture, &resource, &sampler, nullptr);
    texture_ = TextureObject(texture);
  }
  return texture_.get();
}

ArrayShape array_shape(const SurfaceDesc& desc) {
  const auto [channels, bits, kind] = channel_layout_for(desc.format);
  const bool flat = desc.resource == Resource::texture2d || desc.resource == Resource::renderbuffer;
  unsigned flags = cudaArraySurfaceLoadStore;
  if (desc.resource == Resource::array) flags |= cudaArrayLayered;
  if (desc.resource == Resource::cube) flags |= cudaArrayCubemap;
  return {
      {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
       kind == "float" ? cudaChannelFormatKindFloat
                       : (kind == "signed" ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)},
      {desc.extent.width, desc.extent.height, flat ? 0 : desc.extent.depth},
      flags};
}

std::unique_ptr<Storage> array_storage(MipmappedArray array, const SurfaceDesc& desc, ExternalMemory parent) {
  return std::make_unique<ArrayStorage>(std::move(array), desc, std::move(parent));
}

std::unique_ptr<Storage> linear_storage(DeviceMemory memory, const SurfaceDesc& desc, ExternalMemory parent,
                                        std::uint64_t offset) {
  return std::make_unique<LinearStorage>(std::move(memory), desc, std::move(parent), offset);
}

}  // namespace interopbench::cuda
