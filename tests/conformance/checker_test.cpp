// The checks on both sides must pass right data and fail each kind of wrong data.

#include <algorithm>
#include <cstring>
#include <functional>

#include "conformance/conformance.hpp"
#include "measure/rig.hpp"

namespace interopbench::conformance {
namespace {

constexpr Extent size{64, 32};
constexpr std::uint32_t seed = 0xC0FFEE;

using Image = std::vector<Chunk>;

Image pattern(Format format, std::uint32_t frame_seed) {
  const harness::Codec codec = harness::codec_for(format);
  Image image;
  for (std::uint32_t i = 0; i < size.texels(); ++i) {
    image.push_back(encode(
        codec, pattern_codes(codec, harness::pattern_word(frame_seed, i % size.width, i / size.width, 0))));
  }
  return image;
}

struct Fault {
  const char* name;
  std::function<void(Image&, Format)> apply;
  const char* complaint;
};

const std::vector<Fault> faults{
    {"none", [](Image&, Format) {}, nullptr},
    {"a stale frame", [](Image& image, Format format) { image = pattern(format, seed - 1); },
     "read 2048 wrong"},
    {"a shifted row",
     [](Image& image, Format) {
       const auto row = image.begin() + std::ptrdiff_t{7} * size.width;
       std::rotate(row, row + 1, row + size.width);
     },
     "read 64 wrong"},
    {"swapped channels",
     [](Image& image, Format format) {
       const harness::Codec codec = harness::codec_for(format);
       for (Chunk& texel : image) {
         harness::Codes codes = decode(codec, texel);
         std::swap(codes.channel[0], codes.channel[2]);
         texel = encode(codec, codes);
       }
     },
     "read 20"},
    {"one wrong bit", [](Image& image, Format) { image[1234].low ^= 1; }, "read 1 wrong"},
};

void expect_judged(harness::Graphics& graphics, harness::Launcher& launcher, const SurfaceDesc& desc) {
  harness::Rig rig(graphics, launcher, false);
  const harness::SharedPool& pool = rig.stock().shared({desc}, 1);
  rig.stock().allocate();
  rig.set_verifying(true);
  const auto host = rig.compute().allocate_host({Resource::buffer, desc.format, size});

  for (const Fault& fault : faults) {
    SCOPED_TRACE(std::string(fault.name) + " in " + std::string(name(desc.format)) + " " +
                 std::string(name(desc.resource)));
    Image image = pattern(desc.format, seed);
    fault.apply(image, desc.format);
    const std::size_t bytes = info(desc.format).texel_bytes;
    for (std::size_t i = 0; i < image.size(); ++i) std::memcpy(host->host() + i * bytes, &image[i], bytes);

    rig.with_cuda(pool.all(), [&](const Lease& lease) {
      launcher.copy(harness::Copier::kernel, lease.view(pool.surface(0)), host->view());
      launcher.barrier();
      launcher.check(lease.view(pool.surface(0)), desc.format, seed, true);
    });
    const auto by_compute = rig.settle();
    rig.with_graphics(pool.all(), Work::compute, [&] { rig.check(pool.resource(0), seed); });
    const auto by_graphics = rig.settle();

    for (const auto& verdict : {by_compute, by_graphics}) {
      if (fault.complaint == nullptr) {
        EXPECT_EQ(verdict, std::nullopt);
      } else {
        EXPECT_NE(verdict.value_or("").find(fault.complaint), std::string::npos)
            << verdict.value_or("it passed");
      }
    }
  }
}

TEST_P(Route, TheCheckersFailOnWrongData) {
  const auto graphics = open();
  harness::Launcher launcher(graphics->device().compute());
  for (const Resource resource : {Resource::texture2d, Resource::buffer}) {
    for (const Format format : {Format::rgba8, Format::rgba16f, Format::rgba32f}) {
      expect_judged(*graphics, launcher, {resource, format, size});
    }
  }
}

TEST_P(Route, TheTouchPassFailsOnAStaleFrame) {
  const auto graphics = open();
  harness::Launcher launcher(graphics->device().compute());
  harness::Rig rig(*graphics, launcher, false);
  const harness::SharedPool& pool = rig.stock().shared({{Resource::texture2d, Format::rgba8, size}}, 1);
  rig.stock().allocate();
  rig.with_cuda(pool.all(),
                [&](const Lease& lease) { launcher.fill(lease.view(pool.surface(0)), Format::rgba8, seed); });
  rig.with_graphics(pool.all(), Work::compute, [&] { rig.check(pool.resource(0), seed + 1); });
  EXPECT_EQ(rig.settle(), "graphics read 4 wrong texels in 1 checks");
}

}  // namespace
}  // namespace interopbench::conformance
