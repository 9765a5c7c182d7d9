// The checks on both sides must pass right data and fail each kind of wrong data.

#include <algorithm>
#include <cstring>
#include <functional>

#include "conformance/conformance.hpp"
#include "measure/case_context.hpp"

namespace interopbench::conformance {
namespace {

constexpr Extent image_size{64, 32};
constexpr std::uint32_t image_seed = 0xC0FFEE;

using Image = std::vector<Chunk>;

Image pattern(Format format, std::uint32_t frame_seed) {
  const harness::PatternLayout layout = harness::pattern_layout(format);
  Image image;
  for (std::uint32_t i = 0; i < image_size.texels(); ++i) {
    image.push_back(
        encode(layout, pattern_codes(layout, harness::pattern_word(frame_seed, i % image_size.width,
                                                                   i / image_size.width, 0))));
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
    {"a stale frame", [](Image& image, Format format) { image = pattern(format, image_seed - 1); },
     "read 2048 wrong"},
    {"a shifted row",
     [](Image& image, Format) {
       const auto row = image.begin() + std::ptrdiff_t{7} * image_size.width;
       std::rotate(row, row + 1, row + image_size.width);
     },
     "read 64 wrong"},
    {"swapped channels",
     [](Image& image, Format format) {
       const harness::PatternLayout layout = harness::pattern_layout(format);
       for (Chunk& texel : image) {
         harness::Codes codes = decode(layout, texel);
         std::swap(codes.channel[0], codes.channel[2]);
         texel = encode(layout, codes);
       }
     },
     "read 20"},
    {"one wrong bit", [](Image& image, Format) { image[1234].low ^= 1; }, "read 1 wrong"},
};

void expect_judged(harness::Graphics& graphics, harness::WorkloadKernels& kernels, const SurfaceDesc& desc) {
  harness::CaseContext context{graphics, kernels};
  const harness::SharedPool& pool = context.resources.reserve_shared({desc}, 1);
  context.resources.allocate();
  context.verifier.check_every_texel(true);
  const auto host = graphics.device().compute().allocate_host({Resource::buffer, desc.format, image_size});

  for (const Fault& fault : faults) {
    SCOPED_TRACE(std::string(fault.name) + " in " + std::string(name(desc.format)) + " " +
                 std::string(name(desc.resource)));
    Image image = pattern(desc.format, image_seed);
    fault.apply(image, desc.format);
    const std::size_t bytes = info(desc.format).texel_bytes;
    for (std::size_t i = 0; i < image.size(); ++i) std::memcpy(host->host() + i * bytes, &image[i], bytes);

    context.frame.with_cuda(pool.all(), [&](const Lease& lease) {
      kernels.copy(harness::Copier::kernel, lease.view(pool.surface(0)), host->view());
      kernels.barrier();
      kernels.check(lease.view(pool.surface(0)), desc.format, image_seed, true);
    });
    const auto by_compute = context.verifier.finish_and_check();
    context.frame.with_graphics(pool.all(), Work::compute,
                                [&] { context.verifier.check(pool.resource(0), image_seed); });
    const auto by_graphics = context.verifier.finish_and_check();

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
  harness::WorkloadKernels kernels(graphics->device().compute());
  for (const Resource resource : {Resource::texture2d, Resource::buffer}) {
    for (const Format format : {Format::rgba8, Format::rgba16f, Format::rgba32f}) {
      expect_judged(*graphics, kernels, {resource, format, image_size});
    }
  }
}

TEST_P(Route, TheSpotCheckFailsOnAStaleFrame) {
  const auto graphics = open();
  harness::WorkloadKernels kernels(graphics->device().compute());
  harness::CaseContext context{*graphics, kernels};
  const harness::SharedPool& pool =
      context.resources.reserve_shared({{Resource::texture2d, Format::rgba8, image_size}}, 1);
  context.resources.allocate();
  context.frame.with_cuda(pool.all(), [&](const Lease& lease) {
    kernels.fill(lease.view(pool.surface(0)), Format::rgba8, image_seed);
  });
  context.frame.with_graphics(pool.all(), Work::compute,
                              [&] { context.verifier.check(pool.resource(0), image_seed + 1); });
  EXPECT_EQ(context.verifier.finish_and_check(), "graphics read 4 wrong texels in 1 checks");
}

}  // namespace
}  // namespace interopbench::conformance
