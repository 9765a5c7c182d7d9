#include "interopbench/convert_kernels.hpp"

#include <algorithm>
#include <interopbench/embedded/convert_kernels.hpp>

#include "kernels/convert.hpp"

namespace interopbench {
namespace {

Grid one_chunk_a_thread(const View& image, Order order) { return {chunk_threads(image), order, {16, 8}}; }

void require_tensor_of(const View& image, Format format, const View& planes) {
  require_memory(image, planes);
  if (format != Format::rgba8 && format != Format::rgba16f && format != Format::rgba32f)
    throw Error(ErrorKind::misuse,
                "a tensor's image is rgba8, rgba16f or rgba32f, not " + std::string(name(format)));
  image.require_texel_bytes(info(format).texel_bytes);
  if (image.layout == Layout::linear && (image.handle | image.row_pitch) % image.texel_bytes != 0)
    throw Error(ErrorKind::misuse, "a tensor's image in linear memory must be aligned to a texel");
  if (planes.layout != Layout::linear || (planes.texel_bytes != 2 && planes.texel_bytes != 4) ||
      (planes.handle | planes.row_pitch | planes.slice_pitch) % planes.texel_bytes != 0)
    throw Error(ErrorKind::misuse,
                "a tensor's planes are linear memory of r32f or r16f, aligned to an element");
  if (image.extent != Extent{planes.extent.width, planes.extent.height} || planes.extent.depth > 4)
    throw Error(ErrorKind::misuse,
                "a tensor has its 2D image's width and height, and a depth of 1 to 4 channels");
}

}  // namespace

ConvertKernels::ConvertKernels(Compute& compute, const CopyKernels& copies)
    : compute_(compute),
      copies_(copies),
      module_(
          compute.load({embedded::convert_kernels_fatbin(), embedded::convert_kernels_ptx(), convert_twins})),
      add_alpha_(module_->kernel<RgbArguments>(AddAlpha::kernel_name)),
      drop_alpha_(module_->kernel<RgbArguments>(DropAlpha::kernel_name)),
      to_tensor_(module_->kernel<TensorArguments>(ToTensor::kernel_name)),
      bytes_to_halves_(module_->kernel<TensorArguments>(BytesToHalves::kernel_name)) {
  for (std::size_t i = 0; i < from_tensor_.size(); ++i)
    from_tensor_.at(i) = module_->kernel<TensorArguments>(from_tensor_names.at(i));
}

void ConvertKernels::launch(Kernel<RgbArguments> kernel, const View& image, const View& rgb, Order order) {
  require_memory(image, rgb);
  if (rgb.layout != Layout::linear || rgb.texel_bytes % 3 != 0 ||
      3 * image.texel_bytes != 4 * rgb.texel_bytes || image.extent != rgb.extent) {
    throw Error(ErrorKind::misuse,
                "alpha is added and dropped between linear rgb8_packed and rgba8, or rgb32f and rgba32f, of "
                "one extent");
  }
  compute_.launch(kernel, one_chunk_a_thread(image, order), RgbArguments{copies_.widened(image), rgb});
}

void ConvertKernels::add_alpha(const View& to, const View& from, Order order) {
  launch(add_alpha_, to, from, order);
}

void ConvertKernels::drop_alpha(const View& to, const View& from, Order order) {
  launch(drop_alpha_, from, to, order);
}

TensorArguments ConvertKernels::arguments_for(const View& image, Format format, const Tensor& tensor) const {
  require_tensor_of(image, format, tensor.planes);
  TensorArguments arguments{copies_.widened(image), tensor.planes};
  std::copy(tensor.scale.begin(), tensor.scale.end(), arguments.factor);
  std::copy(tensor.bias.begin(), tensor.bias.end(), arguments.offset);
  return arguments;
}

void ConvertKernels::to_tensor(const Tensor& to, const View& from, Format format, Order order) {
  Tensor of_codes = to;
  for (float& scale : of_codes.scale) scale /= format == Format::rgba8 ? 255.0F : 1.0F;
  const TensorArguments arguments = arguments_for(from, format, of_codes);
  const Extent size = from.extent;
  if (BytesToHalves::suits(arguments)) {
    compute_.launch(bytes_to_halves_, {{size.width / 4, (size.height + 1) / 2}, order, {32, 4}}, arguments);
  } else {
    compute_.launch(to_tensor_, {ToTensor::threads(size), order, {32, 4}}, arguments);
  }
}

void ConvertKernels::from_tensor(const View& to, Format format, const Tensor& from, Order order) {
  Tensor inverse{from.planes, {}, {0, 0, 0, 1}};
  for (std::size_t c = 0; c < std::min(from.planes.extent.depth, 4U); ++c) {
    if (from.scale.at(c) == 0) throw Error(ErrorKind::misuse, "a scale of 0 cannot be undone");
    inverse.scale.at(c) = 1 / from.scale.at(c);
    inverse.bias.at(c) = -from.bias.at(c) / from.scale.at(c);
  }
  const TensorArguments arguments = arguments_for(to, format, inverse);
  compute_.launch(from_tensor_.at(from_tensor_index(to.texel_bytes / 4, from.planes.texel_bytes)),
                  one_chunk_a_thread(to, order), arguments);
}

}  // namespace interopbench
