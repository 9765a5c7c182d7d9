#include "arrays.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace nb = nanobind;

namespace interopbench::python {
namespace {

using Array = nb::ndarray<nb::ro>;
using Numbers = std::vector<std::int64_t>;

Numbers shape_of(const Array& array) { return {array.shape_ptr(), array.shape_ptr() + array.ndim()}; }
Numbers strides_of(const Array& array) { return {array.stride_ptr(), array.stride_ptr() + array.ndim()}; }

Numbers dense_strides(const Numbers& shape) {
  Numbers strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::int64_t{1}, std::multiplies());
  return strides;
}

std::string text(const Numbers& shape) {
  std::string listed;
  for (const std::int64_t side : shape) listed += (listed.empty() ? "" : ", ") + std::to_string(side);
  return "(" + listed + ")";
}

bool is_on_host(const Array& array) {
  return array.device_type() == nb::device::cpu::value || array.device_type() == nb::device::cuda_host::value;
}

Array import_array(Sharing& sharing, nb::handle object, Direction direction) {
  Array array;
  nb::ndarray<> writable;
  if (direction == Direction::to_surfaces ? !nb::try_cast(object, array, false)
                                          : !nb::try_cast(object, writable, false)) {
    throw nb::type_error(direction == Direction::to_surfaces
                             ? "that is no array of plain numbers: pass one of PyTorch, CuPy, JAX or NumPy"
                             : "`out` is no array that can be written: pass one of PyTorch, CuPy or NumPy");
  }
  if (writable.is_valid()) array = Array(writable);
  if (!array.is_valid() || array.data() == nullptr)
    throw nb::value_error("the array is empty, or has no memory");
  const int own = sharing.compute().ordinal();
  if (!is_on_host(array) && (array.device_type() != nb::device::cuda::value || array.device_id() != own)) {
    throw std::invalid_argument("the array is on another device: move it to the CPU" +
                                (own < 0 ? "" : ", or to CUDA device " + std::to_string(own)));
  }
  for (std::size_t axis = 0; direction == Direction::from_surfaces && axis < array.ndim(); ++axis) {
    if (array.stride(axis) == 0 && array.shape(axis) > 1)
      throw nb::value_error("`out` is broadcast, so its elements share memory: pass a plain array");
  }
  return array;
}

Element element_of(const Array& array) {
  using nb::dlpack::dtype_code;
  const auto is = [&array](dtype_code code, std::uint8_t bits) {
    return array.dtype() == nb::dlpack::dtype{static_cast<std::uint8_t>(code), bits, 1};
  };
  if (is(dtype_code::UInt, 8)) return Element::uint8;
  if (is(dtype_code::Float, 16)) return Element::half;
  if (is(dtype_code::Bfloat, 16)) return Element::bfloat16;
  if (is(dtype_code::Float, 32)) return Element::float32;
  if (is(dtype_code::Int, 32) || is(dtype_code::UInt, 32)) return Element::int32;
  throw nb::type_error(
      "convert the array to uint8, float16, bfloat16 or float32; or to int32, for an integer texture");
}

/// An array's memory, with strides in bytes.
struct Strided {
  std::byte* data;
  const std::int64_t* strides;

  [[nodiscard]] Strided operator[](std::int64_t index) const {
    return {data + index * *strides, strides + 1};
  }
};

void copy_runs(Strided to, Strided from, std::span<const std::int64_t> shape, std::size_t run_bytes) {
  if (shape.empty()) std::memcpy(to.data, from.data, run_bytes);
  for (std::int64_t i = 0; !shape.empty() && i < shape.front(); ++i)
    copy_runs(to[i], from[i], shape.subspan(1), run_bytes);
}

/// Calls `work(address, strides)` with the array where the Compute reaches it. The GPU does not reach the
/// host's arrays, so those go through a dense copy.
template <class Work>
void with_reachable(Sharing& sharing, const Array& array, Direction direction, bool needs_dense, Work work) {
  auto* data = static_cast<std::byte*>(const_cast<void*>(array.data()));
  Numbers shape = shape_of(array);
  Numbers own = strides_of(array);
  Numbers dense = dense_strides(shape);
  std::size_t run_bytes = array.itemsize();
  while (!shape.empty() && (shape.back() == 1 || own[shape.size() - 1] == dense[shape.size() - 1])) {
    run_bytes *= shape.back();
    shape.pop_back();
  }
  if (!is_on_host(array)) {
    if (needs_dense && !shape.empty())
      throw nb::value_error("a buffer takes a contiguous array: make it so, or work in buffer.array()");
    return work(data, own);
  }
  const nb::gil_scoped_release others_run;
  Storage& scratch = sharing.scratch(array.nbytes());
  const Numbers dense_elements = dense;
  for (Numbers* strides : {&own, &dense}) {
    for (std::int64_t& stride : *strides) stride *= static_cast<std::int64_t>(array.itemsize());
  }
  const Strided host{data, own.data()};
  const Strided copy{scratch.host(), dense.data()};
  if (direction == Direction::to_surfaces) copy_runs(copy, host, shape, run_bytes);
  work(reinterpret_cast<std::byte*>(scratch.view().handle), dense_elements);
  sharing.compute().wait();
  if (direction == Direction::from_surfaces) copy_runs(host, copy, shape, run_bytes);
}

void spread(const std::vector<float>& given, std::uint32_t channels, std::array<float, 4>& numbers) {
  if (given.size() != 1 && given.size() != channels)
    throw nb::value_error(
        "a scale or bias is one number, or a sequence with one for each of the array's channels");
  for (std::size_t c = 0; c < channels; ++c) numbers.at(c) = given[c % given.size()];
}

const SurfaceDesc& common_desc(Sharing& sharing, const Sharing::Ids& images) {
  const SurfaceDesc& first = sharing.desc(images.at(0));
  for (const Sharing::Id id : images) {
    const SurfaceDesc& desc = sharing.desc(id);
    if (desc.resource == Resource::buffer || desc.extent != first.extent || desc.format != first.format)
      throw nb::value_error("a batch takes images of one size and format: make a call for each kind");
  }
  return first;
}

/// Throws unless the array's axes are those that the layout names. One with no channel axis has one channel.
std::string axes_of(const Array& array, const std::string& layout, const SurfaceDesc& desc,
                    std::size_t surfaces) {
  if (layout != "hwc" && layout != "chw" && layout != "nhwc" && layout != "nchw")
    throw std::invalid_argument("there is no layout '" + layout +
                                "': use hwc or chw, or for a batch nhwc or nchw");
  const auto count = static_cast<std::int64_t>(surfaces * desc.extent.depth);
  if (count > 1 && layout.front() != 'n')
    throw std::invalid_argument(std::to_string(count) + " images are a batch: use the layout n" + layout);
  std::string axes = layout;
  if (array.ndim() + 1 == axes.size()) std::erase(axes, 'c');
  const Numbers shape = shape_of(array);
  const auto side = [&](char axis) -> std::int64_t {
    return axis == 'n' ? count : (axis == 'h' ? desc.extent.height : desc.extent.width);
  };
  const auto fits = [&](char axis, std::int64_t found) {
    return axis == 'c' ? found <= 4 : found == side(axis);
  };
  if (std::equal(axes.begin(), axes.end(), shape.begin(), shape.end(), fits)) return axes;
  std::string wanted;
  for (const char axis : layout)
    wanted += (wanted.empty() ? "" : ", ") + (axis == 'c' ? "1 to 4" : std::to_string(side(axis)));
  throw std::invalid_argument("the array's shape is " + text(shape) + ", but the layout " + layout +
                              " needs (" + wanted + "): pass another layout or array");
}

}  // namespace

void convert(Sharing& sharing, const Sharing::Ids& images, nb::handle object, Direction direction,
             const Conversion& conversion) {
  const Array array = import_array(sharing, object, direction);
  const SurfaceDesc& desc = common_desc(sharing, images);
  const std::string axes = axes_of(array, conversion.layout, desc, images.size());
  const auto along = [&axes](char axis, const Numbers& numbers) {
    return axes.find(axis) == std::string::npos ? 1 : numbers[axes.find(axis)];
  };
  StridedTensor tensor{.element = element_of(array),
                       .channels = static_cast<std::uint32_t>(along('c', shape_of(array))),
                       .flips = conversion.flips,
                       .is_bgr = conversion.is_bgr};
  spread(conversion.scale, tensor.channels, tensor.scale);
  spread(conversion.bias, tensor.channels, tensor.bias);
  if (const Refusal refusal = why_not_convert(desc.format, tensor)) throw std::invalid_argument(*refusal);
  const std::vector<View> views = sharing.views(images);
  with_reachable(sharing, array, direction, false, [&](std::byte* data, const Numbers& strides) {
    tensor.data = data;
    tensor.strides = {along('n', strides), along('h', strides), along('w', strides), along('c', strides)};
    direction == Direction::to_surfaces ? sharing.kernels().write(views, desc.format, tensor)
                                        : sharing.kernels().read(tensor, views, desc.format);
  });
}

void copy(Sharing& sharing, Sharing::Id buffer, nb::handle object, Direction direction) {
  const Array array = import_array(sharing, object, direction);
  if (const std::uint64_t room = sharing.desc(buffer).bytes(); array.nbytes() > room) {
    throw std::invalid_argument("the array has " + std::to_string(array.nbytes()) + " bytes and the buffer " +
                                std::to_string(room) + ": pass a smaller array, or adopt a larger buffer");
  }
  const Extent bytes{static_cast<std::uint32_t>(array.nbytes())};
  const View shared = sharing.views({buffer}).front().corner(bytes);
  with_reachable(sharing, array, direction, true, [&](std::byte* data, const Numbers& /*strides*/) {
    const View own = View::linear(data, Format::r8, bytes);
    direction == Direction::to_surfaces ? sharing.compute().copy(shared, own)
                                        : sharing.compute().copy(own, shared);
  });
}

nb::ndarray<nb::array_api> export_buffer(Sharing& sharing, Sharing::Id buffer, nb::dlpack::dtype dtype,
                                         const std::vector<std::size_t>& shape, nb::handle owner) {
  const int ordinal = sharing.compute().ordinal();
  return {sharing.views({buffer}).front().pointer<std::byte>(),
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          dtype,
          ordinal < 0 ? nb::device::cpu::value : nb::device::cuda::value,
          std::max(ordinal, 0)};
}

}  // namespace interopbench::python
