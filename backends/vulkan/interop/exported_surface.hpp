#pragma once

#include "vulkan/interop/resource.hpp"

namespace interopbench::vulkan {

/// Vulkan and CUDA agree on the distance between layers only for one level or for all of them, and otherwise
/// read each other's layers wrongly with no error. So such an image is stored with all its levels.
[[nodiscard]] inline SurfaceDesc as_stored(SurfaceDesc desc) {
  if (desc.layers() > 1 && desc.levels > 1) desc.levels = desc.most_levels();
  return desc;
}

/// Vulkan's memory, imported by CUDA.
class ExportedSurface : public SharedSurface {
 public:
  ExportedSurface(Gpu& gpu, const SurfaceDesc& desc, Purpose purpose, const Origin& origin = {})
      : SharedSurface(desc),
        object_(gpu, as_stored(desc), purpose, origin),
        imported_(import_memory(export_memory(), object_.desc())) {}

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return object_.native_handle(); }

 protected:
  [[nodiscard]] ExportedMemory export_memory() { return object_.export_memory(); }

 private:
  Storage& storage() override { return *imported_; }
  // The old import goes last, so that a failure leaves the surface usable.
  void reconnect() override { imported_ = import_memory(export_memory(), object_.desc()); }

  Object object_;
  std::unique_ptr<Storage> imported_;
};

}  // namespace interopbench::vulkan
