#pragma once

#include <dxgiformat.h>

#include "interopbench/format.hpp"

namespace interopbench::d3d11 {

/// Both are DXGI_FORMAT_UNKNOWN where Direct3D has no such format.
struct DxgiFormats {
  DXGI_FORMAT typed = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT typeless = DXGI_FORMAT_UNKNOWN;  ///< Of its family.
};

[[nodiscard]] DxgiFormats dxgi_formats(Format format);

}  // namespace interopbench::d3d11
