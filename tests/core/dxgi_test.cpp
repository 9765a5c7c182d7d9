// The format table's names against DirectX-Headers, on every platform.

#include <gtest/gtest.h>

#include <set>

#include "d3d11/interop/formats.hpp"

namespace interopbench::d3d11 {
namespace {

TEST(DxgiFormats, EveryFormatWithADxgiNameHasAValueOfItsOwn) {
  std::set<DXGI_FORMAT> seen;
  for (const FormatInfo& row : all_formats()) {
    if (row.kind == ChannelKind::planar) continue;
    const DxgiFormats formats = dxgi_formats(row.format);
    EXPECT_EQ(formats.typed == DXGI_FORMAT_UNKNOWN, row.dxgi_name.empty()) << row.name;
    EXPECT_TRUE(row.dxgi_name.empty() ||
                seen.insert(is_typeless(row.format) ? formats.typeless : formats.typed).second)
        << row.name;
  }
}

}  // namespace
}  // namespace interopbench::d3d11
