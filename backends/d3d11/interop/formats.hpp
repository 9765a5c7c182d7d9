#pragma once

// The programs get it from DirectX-Headers. A build of the library alone may have only the SDK's.
#if __has_include(<directx/dxgiformat.h>)
#include <directx/dxgiformat.h>
#else
#include <dxgiformat.h>
#endif

#include "interopbench/format.hpp"

namespace interopbench::d3d11 {

/// Both are DXGI_FORMAT_UNKNOWN where Direct3D has no such format.
struct DxgiFormats {
  DXGI_FORMAT typed = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT typeless = DXGI_FORMAT_UNKNOWN;  ///< Of its family.
};

[[nodiscard]] DxgiFormats dxgi_formats(Format format);

}  // namespace interopbench::d3d11
