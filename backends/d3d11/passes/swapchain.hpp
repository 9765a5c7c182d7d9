#pragma once

#include <dxgi1_5.h>

#include "d3d11/interop/resource.hpp"
#include "window/window.hpp"

namespace interopbench::d3d11 {

/// A window with a flip-model swap chain in RGBA8.
class Swapchain {
 public:
  Swapchain(const Gpu& gpu, IDXGIFactory2& factory);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  void configure(Extent size, bool vsync);
  /// Valid until the next `configure`. It stands for whichever buffer is shown next.
  [[nodiscard]] ID3D11Resource* back_buffer() const noexcept { return back_buffer_.Get(); }
  /// Also flushes.
  void present();

 private:
  const Gpu& gpu_;
  Window window_;
  bool tearing_;
  bool vsync_ = false;
  ComPtr<IDXGISwapChain1> chain_;
  ComPtr<ID3D11Texture2D> back_buffer_;
};

}  // namespace interopbench::d3d11
