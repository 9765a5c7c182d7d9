// The copy, pack and conversion kernels against a device-to-device copy of as many bytes, on CUDA's own
// arrays. A figure is printed only after every texel of its result has been checked.

#include <fmt/format.h>

#include <array>
#include <functional>

#include "measure/statistics.hpp"
#include "measure/workload_kernels.hpp"

namespace {

using namespace interopbench;
using harness::Copier;

/// With surfaces of 64 MB and more, this many keep every copy out of the L2 cache.
constexpr std::size_t sets = 4;
using Set = std::array<std::unique_ptr<Storage>, sets>;

class Benchmark {
 public:
  void copy(Resource resource, Format format, Extent size) {
    const Set linear = allocate({Resource::buffer, format, size});
    const Set image = allocate({resource, format, size});
    const double limit_us = device_to_device_us(size.texels() * info(format).texel_bytes);
    const auto share = [&](const Set& to, const Set& from) {
      fill(from, format);
      const double us =
          time([&](std::size_t i) { kernels_.copy(Copier::kernel, to[i]->view(), from[i]->view()); });
      verify(to, format, {});
      return 100 * limit_us / us;
    };
    const double to_surface = share(image, linear);
    const double from_surface = share(linear, image);
    fmt::print("{:10} {:8} {:>14} {:9.1f} {:10.1f}% {:12.1f}%\n", name(resource), name(format), text(size),
               limit_us, to_surface, from_surface);
  }

  void pack(Resource resource, Format format, Extent size) {
    const Set from = allocate({resource, Format::rgba16f, size});
    const Set to = allocate({Resource::buffer, format, size});
    // It reads 8 bytes a texel and writes 4, as a copy of 6 does in all.
    const double limit_us = device_to_device_us(size.texels() * 6);
    fill(from, Format::rgba16f);
    const double us = time([&](std::size_t i) { kernels_.pack(to[i]->view(), format, from[i]->view()); });
    verify(to, format, {.packed_from_half = true});
    fmt::print("{:10} {:8} {:>14} {:9.1f} {:10.1f}%\n", name(resource), name(format), text(size), limit_us,
               100 * limit_us / us);
  }

  void packed_rgb(Format packed, Extent size) {
    kernels_.load_conversions();
    const Set linear = allocate({Resource::buffer, packed, size});
    const Set image = allocate({Resource::texture2d, texture_format(packed), size});
    const double limit_us = device_to_device_us(size.texels() * info(packed).texel_bytes * 7 / 6);
    fill(linear, packed);
    const double there_us =
        time([&](std::size_t i) { kernels_.copy(Copier::kernel, image[i]->view(), linear[i]->view()); });
    spoil(linear, packed);
    const double back_us =
        time([&](std::size_t i) { kernels_.copy(Copier::kernel, linear[i]->view(), image[i]->view()); });
    verify(linear, packed, {});
    print_conversion("linear", packed, size, limit_us, there_us, back_us);
  }

  void tensor(Format format, Format element, Extent size) {
    kernels_.load_conversions();
    const Set planes =
        allocate({Resource::buffer, element, {size.width, size.height, harness::tensor_planes}});
    const Set image = allocate({Resource::texture2d, format, size});
    const double limit_us = device_to_device_us(
        size.texels() * (info(format).texel_bytes + harness::tensor_planes * info(element).texel_bytes) / 2);
    ++seed_;
    for (const auto& storage : planes) kernels_.fill_tensor(storage->view(), format, seed_);
    const double there_us =
        time([&](std::size_t i) { kernels_.from_tensor(image[i]->view(), format, planes[i]->view()); });
    spoil(planes, element);
    const double back_us =
        time([&](std::size_t i) { kernels_.to_tensor(planes[i]->view(), image[i]->view(), format); });
    for (const auto& storage : planes) kernels_.check_tensor(storage->view(), format, seed_, true);
    require_no_wrong_texel(format);
    print_conversion(element == Format::r16f ? "halves" : "floats", format, size, limit_us, there_us,
                     back_us);
  }

  /// `format` has as many channels as the tensor.
  void strided(Format format, Element element, bool is_planar) {
    const std::uint32_t texel_bytes = info(format).texel_bytes;
    const Extent size{4096, 16384 / texel_bytes};
    const std::uint32_t channels = info(format).channels;
    const std::uint32_t pixel_bytes =
        channels * (element == Element::uint8 ? 1 : (element == Element::float32 ? 4 : 2));
    const Set tensors = allocate({Resource::buffer, Format::r8, {size.width * pixel_bytes, size.height}});
    const Set image = allocate({Resource::texture2d, format, size});
    const double limit_us = device_to_device_us(size.texels() * (texel_bytes + pixel_bytes) / 2);
    const std::int64_t pixel = is_planar ? 1 : channels;
    const auto convert = [&](std::size_t i, bool writes) {
      const StridedTensor tensor{
          tensors[i]->view().pointer<std::byte>(),
          element,
          channels,
          {0, size.width * pixel, pixel, is_planar ? std::int64_t{size.width} * size.height : 1},
          true};
      const View view = image[i]->view();
      writes ? conversions_.write({&view, 1}, format, tensor) : conversions_.read(tensor, {&view, 1}, format);
    };
    fill(image, format);
    const double back_us = time([&](std::size_t i) { convert(i, false); });
    spoil(image, format);
    const double there_us = time([&](std::size_t i) { convert(i, true); });
    verify(image, format, {});
    constexpr std::array elements{"u8", "u16", "f16", "bf16", "f32"};
    print_conversion(
        fmt::format("{} {}", is_planar ? "chw" : "hwc", elements.at(static_cast<std::size_t>(element))),
        format, size, limit_us, there_us, back_us);
  }

 private:
  static void print_conversion(std::string_view layout, Format format, Extent size, double limit_us,
                               double there_us, double back_us) {
    fmt::print("{:8} {:11} {:>14} {:9.1f} {:10.1f}% {:12.1f}%\n", layout, name(format), text(size), limit_us,
               100 * limit_us / there_us, 100 * limit_us / back_us);
  }

  /// So that a round trip which writes nothing fails.
  void spoil(const Set& set, Format format) {
    for (const auto& storage : set) kernels_.fill(storage->view(), format, ~seed_);
  }

  static std::string text(Extent size) {
    return fmt::format("{}x{}x{}", size.width, size.height, size.depth);
  }

  Set allocate(const SurfaceDesc& desc) {
    Set set;
    for (auto& storage : set) storage = compute_->allocate(desc);
    return set;
  }

  void fill(const Set& set, Format format) {
    ++seed_;
    for (const auto& storage : set) kernels_.fill(storage->view(), format, seed_);
  }

  void verify(const Set& set, Format format, harness::CudaExpectation expectation) {
    for (const auto& storage : set) kernels_.check(storage->view(), format, seed_, true, expectation);
    require_no_wrong_texel(format);
  }

  void require_no_wrong_texel(Format format) {
    const harness::CheckCounters counters = kernels_.take_counters();
    if (counters.checks != sets || counters.wrong_texels != 0) {
      throw Error(ErrorKind::failed,
                  fmt::format("{} wrong texels in {}", counters.wrong_texels, name(format)));
    }
  }

  double time(const std::function<void(std::size_t)>& enqueue) {
    constexpr std::size_t launches = 4 * sets;
    std::array<double, 11> samples{};
    for (double& sample : samples) {
      compute_->run_now([&] {
        enqueue(sets - 1);
        compute_->start_timer();
        for (std::size_t i = 0; i < launches; ++i) enqueue(i % sets);
        compute_->stop_timer();
      });
      sample = compute_->timer_us() / launches;
    }
    return harness::median(samples);
  }

  double device_to_device_us(std::uint64_t bytes) {
    const SurfaceDesc desc{Resource::buffer, Format::rgba8, {1024, static_cast<std::uint32_t>(bytes / 4096)}};
    const Set from = allocate(desc);
    const Set to = allocate(desc);
    fill(from, desc.format);
    const double us = time([&](std::size_t i) { compute_->copy(to[i]->view(), from[i]->view()); });
    verify(to, desc.format, {});
    return us;
  }

  std::shared_ptr<StreamCompute> compute_ = make_cuda_compute();
  harness::WorkloadKernels kernels_{*compute_};
  CopyKernels copies_{*compute_};
  ConvertKernels conversions_{*compute_, copies_};
  std::uint32_t seed_ = 0;
};

void run_all() {
  Benchmark benchmark;
  fmt::print("Speed as a share of a device-to-device copy's\n");
  fmt::print("{:10} {:8} {:>14} {:>9} {:>11} {:>13}\n", "resource", "format", "size", "limit us",
             "to surface", "from surface");
  for (const Format format : {Format::r8, Format::rg8, Format::rgba8, Format::rgba16f, Format::rgba32f}) {
    const std::uint32_t bytes = info(format).texel_bytes;
    for (const std::uint32_t odd : {0U, 1U}) {
      benchmark.copy(Resource::texture2d, format, {8192 + odd, 8192 / bytes});
      benchmark.copy(Resource::texture3d, format, {512 - odd, 512, 512 / bytes});
    }
  }
  fmt::print("\nRGBA16F packed into linear memory\n");
  for (const Format format : {Format::rgb10a2, Format::rgba8}) {
    for (const Resource resource : {Resource::texture2d, Resource::buffer}) {
      benchmark.pack(resource, format, {4096, 2048});
      benchmark.pack(resource, format, {7680, 4320});
    }
  }
  fmt::print("\nPacked RGB and tensors, to and from a texture of 64 MB\n");
  for (const std::uint32_t odd : {0U, 1U}) {
    benchmark.packed_rgb(Format::rgb8_packed, {4096 + odd, 4096});
    benchmark.packed_rgb(Format::rgb32f, {2048 + odd, 2048});
    for (const Format element : {Format::r32f, Format::r16f}) {
      benchmark.tensor(Format::rgba8, element, {4096 + odd, 4096});
      benchmark.tensor(Format::rgba16f, element, {4096 + odd, 2048});
    }
  }
  fmt::print("\nFlipped tensors with each of the texture's channels\n");
  for (const bool is_planar : {true, false}) {
    for (const Element element : {Element::uint8, Element::half, Element::bfloat16, Element::float32}) {
      for (const Format format : {Format::rgb8, Format::rgba8}) benchmark.strided(format, element, is_planar);
    }
    benchmark.strided(Format::rgba16f, Element::half, is_planar);
    benchmark.strided(Format::rgba16f, Element::float32, is_planar);
    benchmark.strided(Format::rgba32f, Element::float32, is_planar);
  }
}

}  // namespace

int main() {
  try {
    run_all();
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return error.kind() == ErrorKind::unavailable ? 3 : 1;
  }
}
