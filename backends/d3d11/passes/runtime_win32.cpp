#include "d3d11/passes/runtime.hpp"

#include <d3dcompiler.h>

#include <bit>

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#include "support/platform.hpp"

namespace interopbench::d3d11 {
namespace {

std::string bytes_of(const ComPtr<ID3DBlob>& blob) {
  return blob ? std::string(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()) : "";
}

}  // namespace

void prepare_runtime(bool /*for_sharing*/) {}

void identify(IDXGIAdapter1& adapter, harness::Adapter& description) {
  DXGI_ADAPTER_DESC desc{};
  check(adapter.GetDesc(&desc), "IDXGIAdapter::GetDesc");
  description.luid = std::bit_cast<Luid>(desc.AdapterLuid);
  // Wine's adapters bear the names of GPUs that need not be there.
  if (!harness::platform::describe_host().wine) return;
  description.name = "Wine, posing as " + description.name;
  description.vendor = "Wine";
}

std::string runtime_caveat() {
  return harness::platform::describe_host().wine
             ? "this Direct3D is Wine's: its times say nothing about Windows"
             : "";
}

SharingRoute sharing_route() { return {"d3d11/register", make_register_device}; }

Refusal why_no_window() { return {}; }

HWND handle_of(Window& window) { return glfwGetWin32Window(window.get()); }

Compiled compile_hlsl(const std::string& text, const char* name, const char* profile) {
  ComPtr<ID3DBlob> code;
  ComPtr<ID3DBlob> messages;
  // Without strictness, the compiler may assume that no texel is NaN.
  const HRESULT result = D3DCompile(text.data(), text.size(), name, nullptr, nullptr, "main", profile,
                                    D3DCOMPILE_IEEE_STRICTNESS, 0, &code, &messages);
  return {SUCCEEDED(result) ? bytes_of(code) : "", bytes_of(messages)};
}

}  // namespace interopbench::d3d11
