#include <gtest/gtest.h>

#include <set>

#include "conformance/expect_error.hpp"
#include "interopbench/cuda_device.hpp"
#include "interopbench/kernel/chunk_access.hpp"

namespace interopbench {
namespace {

TEST(Formats, ChannelsLieInsideTheTexelAndDoNotOverlap) {
  std::set<std::string_view> names;
  for (const FormatInfo& format : all_formats()) {
    EXPECT_TRUE(names.insert(format.name).second) << format.name;
    std::set<int> bits;
    for (std::size_t c = 0; c < format.channels; ++c) {
      for (int bit = format.offset.at(c); bit < format.offset.at(c) + format.bits.at(c); ++bit) {
        EXPECT_TRUE(bit < format.texel_bytes * 8 && bits.insert(bit).second) << format.name;
      }
    }
  }
}

TEST(SurfaceDescs, PartsArePackedLevelByLevel) {
  const SurfaceDesc array{Resource::array, Format::rgba8, {5, 3, 2}, 3};
  EXPECT_EQ(array.part_extent(1), (Extent{2, 1, 1}));
  EXPECT_EQ(array.part_offset({1, 1}), 2U * 60 + 8);
  EXPECT_EQ(array.bytes(), 2U * (60 + 8 + 4));
  const SurfaceDesc volume{Resource::texture3d, Format::r8, {4, 2, 8}, 4};
  EXPECT_EQ(volume.part_count(), 4U);
  EXPECT_EQ(volume.bytes(), 64U + 8 + 2 + 1);
}

TEST(SurfaceDescs, ImpossibleOnesAreRefused) {
  EXPECT_FALSE(why_invalid({}));
  EXPECT_TRUE(why_invalid({Resource::texture2d, Format::r8, {0, 1}}));
  EXPECT_TRUE(why_invalid({Resource::texture2d, Format::r8, {4, 4, 2}}));
  EXPECT_TRUE(why_invalid({Resource::cube, Format::r8, {4, 5, 6}}));
  EXPECT_TRUE(why_invalid({Resource::texture2d, Format::r8, {4, 4}, 4}));
  EXPECT_TRUE(why_invalid({Resource::array, Format::r8, {1, 1, 64}, 2}));
  EXPECT_TRUE(why_invalid({Resource::texture2d, Format::nv12, {4, 4}}));
  EXPECT_TRUE(why_invalid({Resource::buffer, Format::rgba32f, {~0U, ~0U, ~0U}}));
}

TEST(Views, BadPitchesAndShapesAreErrors) {
  const std::array<std::uint32_t, 60> texels{};
  expect_error("is null", [] { return View::linear(nullptr, Format::rgba8, {10, 2}); });
  expect_error("pitch is smaller", [&] { return View::linear(texels.data(), Format::rgba8, {10, 2}, 10); });
  const View view = View::linear(texels.data(), Format::rgba8, {10, 2, 3});
  EXPECT_EQ(view.slice(2).handle - view.handle, 160U);
  expect_error("a View is empty", [&] { require_same_shape(view, {}); });
  expect_error("slice 3", [&] { return view.slice(3); });
  expect_error("neither scales nor converts", [&] { require_same_shape(view, view.slice(0)); });
}

TEST(Uuids, PrintAsNvidiaSmiDoes) {
  EXPECT_EQ(to_string(Uuid{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 255}),
            "00010203-0405-0607-0809-0a0b0c0d0eff");
}

TEST(Halves, ConvertExactly) {
  EXPECT_EQ(half_to_float(0x3c00), 1.0F);
  EXPECT_EQ(half_to_float(0xc100), -2.5F);
  EXPECT_EQ(half_to_float(0x0001), 0x1p-24F);
  EXPECT_EQ(half_to_float(0x7bff), 65504.0F);
}

// The path for drivers on which accesses wider than a texel fail.
TEST(Chunks, TexelWideAccessMovesTheSameBytes) {
  const auto cpu = make_cpu_compute();
  for (const Format format : {Format::r8, Format::rg8, Format::rgba8, Format::rgba16f}) {
    const auto image = cpu->allocate({Resource::texture2d, format, {23, 1}});
    const View narrow = image->view();
    View wide = narrow;
    wide.wide = true;
    const Chunk bytes{0x0807060504030201, 0x100f0e0d0c0b0a09};
    for (std::uint32_t at = 0; at < row_bytes(narrow); at += chunk_bytes) {
      store_chunk(narrow, at, 0, 0, bytes);
      for (const Chunk found : {load_chunk(narrow, at, 0, 0), load_chunk(wide, at, 0, 0)}) {
        EXPECT_EQ(std::memcmp(&found, &bytes, bytes_from(narrow, at)), 0) << name(format) << " at " << at;
      }
    }
  }
}

}  // namespace
}  // namespace interopbench
