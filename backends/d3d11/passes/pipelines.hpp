#pragma once

#include <map>

#include "d3d11/interop/resource.hpp"
#include "d3d11/passes/shaders.hpp"

namespace interopbench::d3d11 {

/// The texels of a pass, by their place in memory. In the shaders' constants it follows PassConstants.
struct Span {
  std::uint32_t first_index = 0;
  std::uint32_t last_index = 0;
};

/// A small buffer that the CPU rewrites for each draw, without waiting for the earlier ones.
class DynamicBuffer {
 public:
  DynamicBuffer(const Gpu& gpu, UINT bytes, D3D11_BIND_FLAG bind);
  void write(const void* data, std::size_t bytes);
  [[nodiscard]] ID3D11Buffer* get() const noexcept { return buffer_.Get(); }

 private:
  const Gpu& gpu_;
  ComPtr<ID3D11Buffer> buffer_;
};

/// The shaders and constants that are bound. Each shader is compiled when it is first asked about.
class Pipelines {
 public:
  explicit Pipelines(const Gpu& gpu);

  [[nodiscard]] Refusal why_not(const Program& program);
  void bind(const Program& program);
  void set_constants(const harness::PassConstants& constants, Span span = {});
  /// Also sets the viewport.
  void set_target(ID3D11RenderTargetView* colour, ID3D11DepthStencilView* depth, Extent size);
  void set_vertices(ID3D11Buffer* buffer, Format format, std::uint32_t first_index);
  /// Ends a pass: Direct3D will not let the next one read what is still bound for writing.
  void unbind_resources();

 private:
  struct Linked {
    ComPtr<ID3D11ComputeShader> compute;
    ComPtr<ID3D11VertexShader> vertex;
    ComPtr<ID3D11PixelShader> pixel;
    ComPtr<ID3D11InputLayout> layout;
  };

  const Compiled& compiled(Shader shader);
  Linked link(const Program& program);

  const Gpu& gpu_;
  DynamicBuffer constants_;
  std::map<Shader, Compiled> shaders_;
  std::map<Program, Linked> programs_;
};

}  // namespace interopbench::d3d11
