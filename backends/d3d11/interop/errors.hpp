#pragma once

#include "d3d11/interop/formats.hpp"  // First, so that Direct3D's headers take DXGI_FORMAT from there.

#include <d3d11.h>
#include <wrl/client.h>

#include <string_view>

namespace interopbench::d3d11 {

using Microsoft::WRL::ComPtr;

[[noreturn]] void throw_result(HRESULT result, std::string_view call);

inline void check(HRESULT result, std::string_view call) {
  if (FAILED(result)) throw_result(result, call);
}

/// Empty where the object lacks that interface.
template <class Interface>
[[nodiscard]] ComPtr<Interface> query(IUnknown* object) {
  ComPtr<Interface> result;
  static_cast<void>(object->QueryInterface(IID_PPV_ARGS(result.GetAddressOf())));
  return result;
}

}  // namespace interopbench::d3d11
