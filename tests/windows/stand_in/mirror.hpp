#pragma once

#include "d3d11/interop/errors.hpp"
#include "windows/stand_in/arrays.hpp"

namespace interopbench::stand_in {

/// Moves a Direct3D resource's texels to and from arrays. It shares no code with d3d11/staged, so that a
/// mistake there cannot cancel itself out.
class Mirror {
 public:
  /// Holds one reference to the resource. Throws Failure for one that CUDA's documents rule out.
  explicit Mirror(ID3D11Resource* resource);

  [[nodiscard]] ID3D11Resource* resource() const { return resource_.Get(); }
  [[nodiscard]] bool is_buffer() const { return is_buffer_; }
  [[nodiscard]] unsigned levels() const { return levels_; }
  [[nodiscard]] unsigned layers() const { return layers_; }

  /// Subresources are numbered as in Direct3D. A buffer is one row of bytes.
  [[nodiscard]] std::shared_ptr<Array> make_array(unsigned subresource, unsigned flags) const;
  void read(unsigned subresource, Array& array);
  void write(unsigned subresource, const Array& array);

 private:
  Microsoft::WRL::ComPtr<ID3D11Resource> resource_;
  Microsoft::WRL::ComPtr<ID3D11DeviceContext> context_;
  Microsoft::WRL::ComPtr<ID3D11Resource> staging_;
  cudaChannelFormatDesc format_{8, 0, 0, 0, cudaChannelFormatKindUnsigned};
  cudaExtent extent_{};
  unsigned levels_ = 1;
  unsigned layers_ = 1;
  bool is_buffer_ = false;
};

}  // namespace interopbench::stand_in
