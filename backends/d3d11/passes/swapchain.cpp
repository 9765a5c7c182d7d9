#include "d3d11/passes/swapchain.hpp"

#include "d3d11/passes/runtime.hpp"

namespace interopbench::d3d11 {
namespace {

/// Without it, a flip-model chain may wait for the display even at a sync interval of zero.
bool allows_tearing(IDXGIFactory2& factory) {
  BOOL allowed = FALSE;
  const auto newer = query<IDXGIFactory5>(&factory);
  return newer &&
         SUCCEEDED(
             newer->CheckFeatureSupport(DXGI_FEATURE_PRESENT_ALLOW_TEARING, &allowed, sizeof allowed)) &&
         allowed != FALSE;
}

UINT chain_flags(bool tearing) { return tearing ? DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING : 0; }

}  // namespace

Swapchain::Swapchain(const Gpu& gpu, IDXGIFactory2& factory)
    : gpu_(gpu), window_(Window::Kind::plain), tearing_(allows_tearing(factory)) {
  const DXGI_SWAP_CHAIN_DESC1 desc{.Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                   .SampleDesc = {1, 0},
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = 3,
                                   .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
                                   .Flags = chain_flags(tearing_)};
  check(
      factory.CreateSwapChainForHwnd(gpu.device.Get(), handle_of(window_), &desc, nullptr, nullptr, &chain_),
      "CreateSwapChainForHwnd");
}

Swapchain::~Swapchain() {
  // Direct3D destroys a chain only at the next flush, which must come while its window exists.
  back_buffer_.Reset();
  chain_.Reset();
  gpu_.context->Flush();
}

void Swapchain::configure(Extent size, bool vsync) {
  vsync_ = vsync;
  window_.resize(size);
  back_buffer_.Reset();
  check(chain_->ResizeBuffers(0, size.width, size.height, DXGI_FORMAT_UNKNOWN, chain_flags(tearing_)),
        "ResizeBuffers");
  check(chain_->GetBuffer(0, IID_PPV_ARGS(back_buffer_.GetAddressOf())), "IDXGISwapChain::GetBuffer");
}

void Swapchain::present() {
  check(chain_->Present(vsync_ ? 1 : 0, tearing_ && !vsync_ ? DXGI_PRESENT_ALLOW_TEARING : 0), "Present");
  window_.poll_events();
}

}  // namespace interopbench::d3d11
