#include "interopbench/convert_kernels.hpp"

#include <algorithm>
#include <interopbench/embedded/convert_kernels.hpp>

#include "kernels/convert.hpp"

namespace interopbench {
namespace {

Grid one_chunk_a_thread(const View& image, Order order) { return {chunk_threads(image), order, {16, 8}}; }

std::optional<Element> channel_of(Format format) {
  const FormatInfo& row = info(format);
  const std::uint32_t bits = row.bits[0];
  if (is_packed_rgb(format) || bits % 8 != 0 || bits == 24 || row.kind == ChannelKind::planar) return {};
  if (is_integer(format) && bits == 32) return Element::int32;
  if (is_signed(format)) return {};
  if (row.kind == ChannelKind::sfloat || bits == 32) return bits == 16 ? Element::half : Element::float32;
  return bits == 8 ? Element::uint8 : Element::uint16;
}

float range_of(Element element) {
  return element == Element::uint8 ? 255.0F : (element == Element::uint16 ? 65535.0F : 1.0F);
}

bool is_scaled(const StridedTensor& tensor) {
  return tensor.scale != StridedTensor{}.scale || tensor.bias != StridedTensor{}.bias;
}

/// All but the images and the arithmetic.
TensorArguments arguments_for(std::span<const View> images, Format format, const StridedTensor& tensor) {
  if (const Refusal refusal = why_not_convert(format, tensor)) throw Error(ErrorKind::misuse, *refusal);
  const std::uint64_t bytes = bytes_of(tensor.element);
  auto address = reinterpret_cast<std::uint64_t>(tensor.data);
  if (images.empty() || address == 0 || address % bytes != 0)
    throw Error(ErrorKind::misuse, "a conversion needs an image, and a tensor that is aligned to an element");
  for (const View& image : images) {
    require_same_shape(image, images.front());
    image.require_texel_bytes(info(format).texel_bytes);
    if (image.layout == Layout::linear &&
        (image.handle | image.row_pitch | image.slice_pitch) % image.texel_bytes != 0)
      throw Error(ErrorKind::misuse, "a tensor's image in linear memory must be aligned to a texel");
  }
  const auto [image, row, pixel, channel] = tensor.strides;
  if (tensor.flips) address += (images.front().extent.height - 1) * bytes * row;
  const bool is_batch = images.size() > 1 || images.front().extent.depth > 1;
  return {{},
          address,
          is_batch ? image * bytes : 0,
          (tensor.flips ? -row : row) * bytes,
          pixel * bytes,
          tensor.channels > 1 ? channel * bytes : 0,
          tensor.channels,
          channel_of(format).value_or(Element{}),
          tensor.element,
          Runs::none,
          tensor.is_bgr != (info(format).offset[0] != 0)};
}

Runs runs_of(const TensorArguments& it) {
  const std::uint32_t pixels = 4 / bytes_of(it.channel);
  const std::uint32_t bytes = bytes_of(it.element);
  const auto is_aligned = [&](std::uint32_t elements, std::uint64_t also) {
    return it.first.extent.width % pixels == 0 &&
           (it.address | it.image_stride | it.row_stride | also) % word_bytes_for(elements * bytes) == 0;
  };
  if (it.pixel_stride == bytes && is_aligned(pixels, it.channel_stride)) return Runs::planes;
  if (it.channels < 3 || it.channel_stride != bytes ||
      it.pixel_stride != std::uint64_t{it.channels} * bytes || !is_aligned(it.channels * pixels, 0))
    return Runs::none;
  return it.channels == 3 ? Runs::three_channels : Runs::four_channels;
}

Grid grid_to_write(const TensorArguments& it, Extent size, bool has_chunks, Order order) {
  if (!has_chunks) return {size, order, {32, 8}};
  const std::uint32_t rows = band_rows * (it.runs == Runs::none ? 1 : rows_to_write(it.element));
  return {{chunk_threads(it.first).width, (size.height + rows - 1) / rows * band_rows, size.depth},
          order,
          {16, band_rows}};
}

Grid grid_to_read(const TensorArguments& it, Extent size, Order order) {
  if (it.runs == Runs::none) return {ReadTexels::threads(size), order, {32, 4}};
  const Tile tile = tile_to_read(it.channel, it.element, it.runs);
  return {{size.width / tile.pixels, (size.height + tile.rows - 1) / tile.rows, size.depth}, order, {32, 4}};
}

StridedTensor strided(const Tensor& tensor, const View& image) {
  const View& planes = tensor.planes;
  require_memory(image, planes);
  const std::uint64_t bytes = planes.texel_bytes;
  if (planes.layout != Layout::linear || (bytes != 2 && bytes != 4) ||
      (planes.row_pitch | planes.slice_pitch) % bytes != 0)
    throw Error(ErrorKind::misuse,
                "a tensor's planes are linear memory of r32f or r16f, aligned to an element");
  if (image.extent != Extent{planes.extent.width, planes.extent.height})
    throw Error(ErrorKind::misuse, "a tensor has its 2D image's width and height");
  const auto elements = [bytes](std::uint64_t pitch) { return static_cast<std::int64_t>(pitch / bytes); };
  return {reinterpret_cast<const void*>(planes.handle),
          bytes == 2 ? Element::half : Element::float32,
          planes.extent.depth,
          {0, elements(planes.row_pitch), 1, elements(planes.slice_pitch)},
          false,
          false,
          tensor.scale,
          tensor.bias};
}

}  // namespace

Refusal why_not_convert(Format format, const StridedTensor& tensor) {
  const std::string image(name(format));
  const std::optional<Element> channel = channel_of(format);
  if (!channel) return "no kernel converts " + image + ": use unsigned or float channels of 8, 16 or 32 bits";
  if (tensor.channels < 1 || tensor.channels > info(format).channels) {
    return "a tensor of " + image + " has 1 to " + std::to_string(info(format).channels) + " channels, not " +
           std::to_string(tensor.channels) + ": slice it, or use a format with more";
  }
  if (tensor.is_bgr && tensor.channels < 3) return "BGR needs 3 or 4 channels";
  if (is_integer(format) && (tensor.element != *channel || is_scaled(tensor)))
    return image + " holds integers, so its tensor is of " + (channel == Element::uint8 ? "uint8" : "int32") +
           ", with no scale or bias";
  if (tensor.element == Element::int32 && channel != Element::int32)
    return "int32 is only for integer formats of 32 bits: for " + image +
           ", convert the tensor to uint8 or float";
  return {};
}

ConvertKernels::ConvertKernels(Compute& compute, const CopyKernels& copies)
    : compute_(compute),
      copies_(copies),
      module_(
          compute.load({embedded::convert_kernels_fatbin(), embedded::convert_kernels_ptx(), convert_twins})),
      add_alpha_(module_->kernel<RgbArguments>(AddAlpha::kernel_name)),
      drop_alpha_(module_->kernel<RgbArguments>(DropAlpha::kernel_name)) {
  const auto find = [this](std::string_view write_name, std::string_view read_name) {
    return TensorKernels{module_->kernel<TensorArguments>(write_name),
                         module_->kernel<TensorArguments>(read_name)};
  };
  by_texel_ = find(WriteTexels::kernel_name, ReadTexels::kernel_name);
#define INTEROPBENCH_FIND(Channel, Kind)         \
  by_chunk_[{Element::Channel, Element::Kind}] = \
      find(write_##Channel##_##Kind::kernel_name, read_##Channel##_##Kind::kernel_name);
  INTEROPBENCH_CHUNK_PAIRS(INTEROPBENCH_FIND)
#undef INTEROPBENCH_FIND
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

void ConvertKernels::launch(TensorArguments arguments, std::span<const View> images, bool writes,
                            bool is_scaled, Order order) {
  const auto chunks = is_scaled && arguments.element == Element::uint8
                          ? by_chunk_.end()
                          : by_chunk_.find({arguments.channel, arguments.element});
  while (!images.empty()) {
    const View& first = arguments.first = copies_.widened(images.front());
    const auto is_like_first = [&first](const View& view) {
      return view.layout == first.layout && view.layer == first.layer && view.row_pitch == first.row_pitch &&
             view.extent.depth == 1;
    };
    const std::size_t most = std::min<std::size_t>(images.size(), TensorArguments::most_images);
    std::uint32_t count = 0;
    for (; count == 0 || (count < most && is_like_first(images[count])); ++count)
      arguments.handles[count] = images[count].handle;

    const Extent size{first.extent.width, first.extent.height, count * first.extent.depth};
    const bool has_chunks = chunks != by_chunk_.end() && first.texel_bytes == 4 * bytes_of(arguments.channel);
    const bool is_wide = first.wide && first.layout != Layout::linear;
    arguments.runs = has_chunks && is_wide ? runs_of(arguments) : Runs::none;
    const TensorKernels& kernels = has_chunks ? chunks->second : by_texel_;
    compute_.launch(
        writes ? kernels.write : kernels.read,
        writes ? grid_to_write(arguments, size, has_chunks, order) : grid_to_read(arguments, size, order),
        arguments);
    arguments.address += size.depth * arguments.image_stride;
    images = images.subspan(count);
  }
}

void ConvertKernels::write(std::span<const View> to, Format format, const StridedTensor& from, Order order) {
  TensorArguments arguments = arguments_for(to, format, from);
  arguments.offset[3] = 1;
  for (std::size_t c = 0; c < from.channels; ++c) {
    if (from.scale.at(c) == 0) throw Error(ErrorKind::misuse, "a scale of 0 cannot be undone");
    arguments.factor[c] = 1 / from.scale.at(c) / range_of(from.element);
    arguments.offset[c] = -from.bias.at(c) / from.scale.at(c);
  }
  launch(arguments, to, true, is_scaled(from), order);
}

void ConvertKernels::read(const StridedTensor& to, std::span<const View> from, Format format, Order order) {
  TensorArguments arguments = arguments_for(from, format, to);
  for (std::size_t c = 0; c < to.channels; ++c) {
    arguments.factor[c] = to.scale.at(c) / range_of(arguments.channel);
    arguments.offset[c] = to.bias.at(c);
  }
  launch(arguments, from, false, is_scaled(to), order);
}

void ConvertKernels::to_tensor(const Tensor& to, const View& from, Format format, Order order) {
  read(strided(to, from), {&from, 1}, format, order);
}

void ConvertKernels::from_tensor(const View& to, Format format, const Tensor& from, Order order) {
  write({&to, 1}, format, strided(from, to), order);
}

}  // namespace interopbench
