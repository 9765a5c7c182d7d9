#include "route/staged.hpp"

#include <cstring>
#include <utility>

#include "d3d11/interop/resource.hpp"

namespace interopbench::d3d11 {
namespace {

/// Direct3D 11 keeps nothing mapped while the GPU copies, so the CPU moves the texels between a staging
/// resource and CUDA's page-locked memory.
class StagedObject final : public Stageable {
 public:
  StagedObject(const Gpu& gpu, ComPtr<ID3D11Resource> resource, const SurfaceDesc& desc)
      : context_(*gpu.context.Get()),
        desc_(desc),
        resource_(std::move(resource)),
        resource_levels_(level_count(resource_.Get())),
        staging_(make_staging_object(gpu, desc)),
        done_(gpu) {}

  [[nodiscard]] std::uint64_t native_handle() const noexcept override {
    return reinterpret_cast<std::uint64_t>(resource_.Get());
  }

  void start_upload(const std::byte* texels) override {
    for_each_run(D3D11_MAP_WRITE, [texels](std::byte* mapped, std::size_t offset, std::size_t bytes) {
      std::memcpy(mapped, texels + offset, bytes);
    });
    transfer(false);
  }

  void start_download() override { transfer(true); }

  void wait() override { done_.wait(); }

  void collect(std::byte* texels) override {
    for_each_run(D3D11_MAP_READ, [texels](const std::byte* mapped, std::size_t offset, std::size_t bytes) {
      std::memcpy(texels + offset, mapped, bytes);
    });
  }

 private:
  void transfer(bool down) {
    // An adopted resource may be larger than what is shared of it, which rules out CopyResource.
    const D3D11_BOX bytes{0, 0, 0, static_cast<UINT>(desc_.bytes()), 1, 1};
    const D3D11_BOX* box = desc_.resource == Resource::buffer ? &bytes : nullptr;
    for (std::uint32_t i = 0; i < desc_.part_count(); ++i) {
      const Part part = desc_.part(i);
      const UINT own = D3D11CalcSubresource(part.level, part.layer, resource_levels_);
      const UINT staged = D3D11CalcSubresource(part.level, part.layer, desc_.levels);
      if (down) {
        context_.CopySubresourceRegion(staging_.Get(), staged, 0, 0, 0, resource_.Get(), own, box);
      } else {
        context_.CopySubresourceRegion(resource_.Get(), own, 0, 0, 0, staging_.Get(), staged, box);
      }
    }
    done_.record();
  }

  /// Calls `copy(mapped, offset, bytes)`, which must not throw, for each run of the staging resource that has
  /// no padding. `offset` is the run's place among the packed texels.
  template <class Copy>
  void for_each_run(D3D11_MAP access, Copy copy) {
    for (std::uint32_t i = 0; i < desc_.part_count(); ++i) {
      const Part part = desc_.part(i);
      const UINT subresource = D3D11CalcSubresource(part.level, part.layer, desc_.levels);
      D3D11_MAPPED_SUBRESOURCE mapped{};
      check(context_.Map(staging_.Get(), subresource, access, 0, &mapped), "ID3D11DeviceContext::Map");
      auto* first = static_cast<std::byte*>(mapped.pData);
      const auto [width, height, depth] = desc_.part_extent(part.level);
      const std::size_t row = std::size_t{width} * info(desc_.format).texel_bytes;
      std::size_t offset = desc_.part_offset(part);
      const bool packed = mapped.RowPitch == row && (depth == 1 || mapped.DepthPitch == row * height);
      if (packed || desc_.resource == Resource::buffer) {
        copy(first, offset, desc_.part_bytes(part.level));
      } else {
        for (std::size_t z = 0; z < depth; ++z) {
          for (std::size_t y = 0; y < height; ++y, offset += row) {
            copy(first + z * mapped.DepthPitch + y * mapped.RowPitch, offset, row);
          }
        }
      }
      context_.Unmap(staging_.Get(), subresource);
    }
  }

  ID3D11DeviceContext& context_;
  SurfaceDesc desc_;
  ComPtr<ID3D11Resource> resource_;
  UINT resource_levels_;
  ComPtr<ID3D11Resource> staging_;
  Event done_;
};

class D3d11StagedDevice final : public StagedDevice, public Adopter {
 public:
  D3d11StagedDevice(ID3D11Device* device, std::shared_ptr<StreamCompute> compute)
      : StagedDevice("d3d11/staged", std::move(compute)), gpu_(device) {}

  Surface adopt(ID3D11Resource* resource, const SurfaceDesc& desc) override {
    const auto call = detail::exclusive_call(*this);
    require_supported(desc);
    require_match(gpu_, resource, desc);
    return share(std::make_unique<StagedObject>(gpu_, resource, desc), desc);
  }

 private:
  Refusal why_not_here(const SurfaceDesc& desc) override { return d3d11::why_not(gpu_, desc); }

  std::unique_ptr<Stageable> make_object(const SurfaceDesc& desc) override {
    return std::make_unique<StagedObject>(gpu_, d3d11::make_object(gpu_, desc), desc);
  }

  Gpu gpu_;
};

}  // namespace

std::shared_ptr<Device> make_staged_device(ID3D11Device* device, std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<D3d11StagedDevice>(device, std::move(compute));
}

}  // namespace interopbench::d3d11
