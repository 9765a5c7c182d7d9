#pragma once

#include <array>
#include <map>

#include "interopbench/copy_kernels.hpp"

namespace interopbench {

struct RgbArguments;
struct TensorArguments;

/// A planar (CHW) tensor in linear memory. An element is its channel's value times `scale`, plus `bias`; the
/// value of an 8-bit channel is from 0 to 1.
struct Tensor {
  /// Of r32f or r16f, as wide and high as the image, with a slice for each of the first 1 to 4 channels. Its
  /// address and pitches are multiples of an element's size.
  View planes;
  std::array<float, 4> scale = {1, 1, 1, 1};
  std::array<float, 4> bias = {};
};

/// The unsigned ones count from 0 to 1. An int32 passes unchanged, and only to and from integers of 32 bits.
enum class Element : std::uint8_t { uint8, uint16, half, bfloat16, float32, int32 };

/// A batch of images in linear memory, in any order of axes. Scale and bias are as in Tensor.
struct StridedTensor {
  /// In elements. They may be negative, and in a source zero.
  struct Strides {
    std::int64_t image = 0, row = 0, pixel = 0, channel = 0;
  };

  const void* data = nullptr;  ///< Aligned to an element.
  Element element = Element::float32;
  std::uint32_t channels = 4;
  Strides strides = {};
  bool flips = false;   ///< Its first row is the image's last.
  bool is_bgr = false;  ///< Its first channel is blue, and its third red.
  std::array<float, 4> scale = {1, 1, 1, 1};
  std::array<float, 4> bias = {};
};

/// Why `write` and `read` would refuse, the tensor's memory and the views aside.
[[nodiscard]] Refusal why_not_convert(Format format, const StridedTensor& tensor);

/// Kernels between images and the layouts that decoders and neural networks use. Like
/// CopyKernels they also run inside a Vulkan queue.
class ConvertKernels {
 public:
  /// Blocks while it loads the kernels. Both arguments must outlive this.
  ConvertKernels(Compute& compute, const CopyKernels& copies);

  /// From linear rgb8_packed to rgba8, or from rgb32f to rgba32f, with an alpha of 1. Any address and pitch.
  void add_alpha(const View& to, const View& from, Order order = Order::after_previous);
  /// The reverse.
  void drop_alpha(const View& to, const View& from, Order order = Order::after_previous);

  /// Between a batch and as many images of one size and format, or the slices of volumes. One launch takes up
  /// to 128 images. `write` undoes the scale and bias, and clamps for a normalised format. Colours that the
  /// tensor lacks become 0, and alpha 1. An image in linear memory is aligned to its texels.
  void write(std::span<const View> to, Format format, const StridedTensor& from,
             Order order = Order::after_previous);
  void read(const StridedTensor& to, std::span<const View> from, Format format,
            Order order = Order::after_previous);

  /// The same for one image and planes.
  void to_tensor(const Tensor& to, const View& from, Format format, Order order = Order::after_previous);
  void from_tensor(const View& to, Format format, const Tensor& from, Order order = Order::after_previous);

 private:
  struct TensorKernels {
    Kernel<TensorArguments> write, read;
  };

  void launch(Kernel<RgbArguments> kernel, const View& image, const View& rgb, Order order);
  void launch(TensorArguments arguments, std::span<const View> images, bool writes, bool is_scaled,
              Order order);

  Compute& compute_;
  const CopyKernels& copies_;
  std::unique_ptr<Module> module_;
  Kernel<RgbArguments> add_alpha_, drop_alpha_;
  TensorKernels by_texel_;
  std::map<std::pair<Element, Element>, TensorKernels> by_chunk_;  ///< For a channel and an element.
};

}  // namespace interopbench
