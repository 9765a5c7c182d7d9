#pragma once

#include <array>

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

/// Kernels between four-channel images and the layouts that decoders and neural networks use. Like
/// CopyKernels they also run inside a Vulkan queue.
class ConvertKernels {
 public:
  /// Blocks while it loads the kernels. Both arguments must outlive this.
  ConvertKernels(Compute& compute, const CopyKernels& copies);

  /// From linear rgb8_packed to rgba8, or from rgb32f to rgba32f, with an alpha of 1. Any address and pitch.
  void add_alpha(const View& to, const View& from, Order order = Order::after_previous);
  /// The reverse.
  void drop_alpha(const View& to, const View& from, Order order = Order::after_previous);

  /// `format` is the image's: rgba8, rgba16f or rgba32f. An image in linear memory is aligned to its texels.
  void to_tensor(const Tensor& to, const View& from, Format format, Order order = Order::after_previous);
  /// It undoes the scale and bias, and clamps for rgba8. Colours that the tensor lacks become 0, and alpha 1.
  void from_tensor(const View& to, Format format, const Tensor& from, Order order = Order::after_previous);

 private:
  void launch(Kernel<RgbArguments> kernel, const View& image, const View& rgb, Order order);
  [[nodiscard]] TensorArguments arguments_for(const View& image, Format format, const Tensor& tensor) const;

  Compute& compute_;
  const CopyKernels& copies_;
  std::unique_ptr<Module> module_;
  Kernel<RgbArguments> add_alpha_, drop_alpha_;
  Kernel<TensorArguments> to_tensor_, bytes_to_halves_;
  std::array<Kernel<TensorArguments>, 6> from_tensor_;  ///< For each size of channel and of element.
};

}  // namespace interopbench
