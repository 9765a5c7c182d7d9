#pragma once

#include <map>

#include "d3d11/interop/resource.hpp"
#include "d3d11/passes/shaders.hpp"

namespace interopbench::d3d11 {

/// The shaders and constants that are bound. Each shader is compiled when it is first bound.
class Pipelines {
 public:
  explicit Pipelines(const Gpu& gpu);

  void bind(const Program& program);
  /// `first_index` is where a buffer's texels for this target begin.
  void set_constants(const harness::PassConstants& constants, std::uint32_t first_index = 0);
  /// A whole compute pass.
  void dispatch(ID3D11ShaderResourceView* source, ID3D11UnorderedAccessView* target, Extent groups);
  /// Also sets the viewport.
  void set_target(ID3D11RenderTargetView* colour, ID3D11DepthStencilView* depth, Extent size);
  void set_vertices(ID3D11Buffer* buffer, Format format);
  /// Ends a draw: Direct3D will not let the next one read what is still bound for writing.
  void unbind_resources();

 private:
  struct Linked {
    ComPtr<ID3D11ComputeShader> compute;
    ComPtr<ID3D11VertexShader> vertex;
    ComPtr<ID3D11PixelShader> pixel;
    ComPtr<ID3D11InputLayout> layout;
  };

  Linked link(const Program& program);

  const Gpu& gpu_;
  ComPtr<ID3D11Buffer> constants_;
  std::map<Program, Linked> programs_;
};

}  // namespace interopbench::d3d11
