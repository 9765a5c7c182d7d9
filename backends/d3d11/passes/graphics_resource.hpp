#pragma once

#include <map>
#include <utility>

#include "d3d11/interop/resource.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::d3d11 {

/// A resource with its views, each made when it is first needed.
class D3d11Resource final : public harness::GraphicsResource {
 public:
  D3d11Resource(const Gpu& gpu, ComPtr<ID3D11Resource> resource, const SurfaceDesc& desc)
      : GraphicsResource(desc), gpu_(gpu), resource_(std::move(resource)) {}

  [[nodiscard]] ID3D11Resource* resource() const noexcept { return resource_.Get(); }
  /// Only for a buffer.
  [[nodiscard]] ID3D11Buffer* buffer() const noexcept { return static_cast<ID3D11Buffer*>(resource()); }

  /// All levels and layers; a cube is six layers.
  [[nodiscard]] ID3D11ShaderResourceView* readable();
  /// These two are only for a buffer. `words` views it as 32-bit integers, whatever its format.
  [[nodiscard]] ID3D11ShaderResourceView* words();
  [[nodiscard]] ID3D11UnorderedAccessView* writable();
  /// The part's layer is also the slice of a 3D texture. Of these two, the one that does not fit the format
  /// is null.
  [[nodiscard]] ID3D11RenderTargetView* colour_target(Part part);
  [[nodiscard]] ID3D11DepthStencilView* depth_target(Part part);

 private:
  using Key = std::pair<std::uint32_t, std::uint32_t>;

  [[nodiscard]] bool is_depth() const { return info(desc().format).kind == ChannelKind::depth; }

  const Gpu& gpu_;
  ComPtr<ID3D11Resource> resource_;
  ComPtr<ID3D11ShaderResourceView> readable_;
  ComPtr<ID3D11ShaderResourceView> words_;
  ComPtr<ID3D11UnorderedAccessView> writable_;
  std::map<Key, ComPtr<ID3D11RenderTargetView>> colour_targets_;
  std::map<Key, ComPtr<ID3D11DepthStencilView>> depth_targets_;
};

}  // namespace interopbench::d3d11
