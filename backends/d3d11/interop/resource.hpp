#pragma once

#include <string>

#include "d3d11/interop/errors.hpp"
#include "interopbench/d3d11.hpp"

namespace interopbench::d3d11 {

/// A device with its immediate context.
struct Gpu {
  /// Throws for null.
  explicit Gpu(ID3D11Device* borrowed);

  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;
};

[[nodiscard]] std::string adapter_name(IDXGIAdapter& adapter);

/// Whether the device has all of these D3D11_FORMAT_SUPPORT bits for the format.
[[nodiscard]] bool supports(const Gpu& gpu, DXGI_FORMAT format, UINT bits);

/// Why Direct3D cannot make it.
[[nodiscard]] Refusal why_not(const Gpu& gpu, const SurfaceDesc& desc);

[[nodiscard]] ComPtr<ID3D11Resource> make_object(const Gpu& gpu, const SurfaceDesc& desc);
/// One that the CPU can read and write, and that copies to and from a resource with that description.
[[nodiscard]] ComPtr<ID3D11Resource> make_staging_object(const Gpu& gpu, const SurfaceDesc& desc);

/// Throws unless `resource` is of this device and `desc` describes it.
void require_match(const Gpu& gpu, ID3D11Resource* resource, const SurfaceDesc& desc);

/// A texture may have more levels than its description shares. A buffer has one.
[[nodiscard]] UINT level_count(ID3D11Resource* resource);
/// Unknown for a buffer.
[[nodiscard]] DXGI_FORMAT format_of(ID3D11Resource* resource);

/// A point in the immediate context's work that the CPU can wait for.
class Event {
 public:
  /// `gpu` must outlive it.
  explicit Event(const Gpu& gpu);

  void record();
  /// Flushes, then polls: blocking waits wake up at different speeds in different APIs.
  void wait();

 private:
  const Gpu& gpu_;
  ComPtr<ID3D11Query> query_;
  bool pending_ = false;
};

/// The devices that can share the caller's resources.
class Adopter {
 public:
  virtual Surface adopt(ID3D11Resource* resource, const SurfaceDesc& desc) = 0;

 protected:
  ~Adopter() = default;
};

}  // namespace interopbench::d3d11
