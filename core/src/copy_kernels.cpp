#include "interopbench/copy_kernels.hpp"

#include <algorithm>
#include <interopbench/embedded/core_kernels.hpp>
#include <numeric>

#include "kernels/copy.hpp"

namespace interopbench {

CopyKernels::CopyKernels(Compute& compute)
    : compute_(compute),
      module_(compute.load({embedded::core_kernels_fatbin(), embedded::core_kernels_ptx(), copy_twins})),
      copy_(module_->kernel<CopyArguments>()),
      to_2d_(module_->kernel<CopyArguments>(CopyTo2d::kernel_name)),
      to_3d_(module_->kernel<CopyArguments>(CopyTo3d::kernel_name)),
      from_2d_(module_->kernel<CopyArguments>(CopyFrom2d::kernel_name)),
      from_3d_(module_->kernel<CopyArguments>(CopyFrom3d::kernel_name)),
      pack_(module_->kernel<PackArguments>()),
      pack_2d_(module_->kernel<PackArguments>(PackFrom2d::kernel_name)) {
  // Each texel size once, and each kind of surface instruction at least once.
  wide_ = try_wide_access(Resource::texture2d, Format::r8) &&
          try_wide_access(Resource::texture3d, Format::rg8) &&
          try_wide_access(Resource::array, Format::rgba8) &&
          try_wide_access(Resource::texture2d, Format::rgba16f);
}

bool CopyKernels::try_wide_access(Resource resource, Format format) {
  // The width leaves a row end that needs every word size down to the texel's.
  const SurfaceDesc image_desc{resource, format, {47, 3, resource == Resource::texture2d ? 1U : 2U}};
  const SurfaceDesc host_desc{Resource::buffer, format, image_desc.part_extent(0)};
  const auto image = compute_.allocate(image_desc);
  const auto sent = compute_.allocate_host(host_desc);
  const auto received = compute_.allocate_host(host_desc);
  const std::span sent_bytes(reinterpret_cast<std::uint8_t*>(sent->host()), host_desc.bytes());

  // A wide write is read back texel by texel and the reverse, so that two like errors cannot cancel.
  for (const bool wide_write : {true, false}) {
    std::iota(sent_bytes.begin(), sent_bytes.end(), static_cast<std::uint8_t>(wide_write ? 1 : 100));
    View written = image->view();
    View read = written;
    written.wide = wide_write;
    read.wide = !wide_write;
    compute_.run_now([&] {
      launch_copy(written, sent->view(), Order::after_previous);
      launch_copy(received->view(), read, Order::after_previous);
    });
    if (!std::equal(sent->host(), sent->host() + sent_bytes.size(), received->host())) return false;
  }
  return true;
}

void CopyKernels::launch_copy(const View& to, const View& from, Order order) {
  Kernel<CopyArguments> kernel = copy_;
  Grid grid{chunk_threads(to), order, {copy_block_width, copy_block_height}};
  if (to.wide && from.layout == Layout::linear) {
    if (to.layout == Layout::surface2d) kernel = to_2d_;
    if (to.layout == Layout::surface3d) {
      kernel = to_3d_;
      grid.threads.height = grid.blocks().height * copy_block_height / 2;
      grid.block.height /= 2;
    }
  } else if (from.wide && to.layout == Layout::linear) {
    if (from.layout == Layout::surface2d) kernel = from_2d_;
    if (from.layout == Layout::surface3d) kernel = from_3d_;
  }
  compute_.launch(kernel, grid, CopyArguments{to, from});
}

void CopyKernels::copy(const View& to, const View& from, Order order) {
  require_same_shape(to, from);
  launch_copy(widened(to), widened(from), order);
}

void CopyKernels::pack(const View& to, Format format, const View& from, Order order) {
  if (format != Format::rgb10a2 && format != Format::rgba8) {
    throw Error(ErrorKind::misuse, "pack writes rgb10a2 or rgba8, not " + std::string(name(format)));
  }
  require_memory(to, from);
  if (to.extent != from.extent) throw Error(ErrorKind::misuse, "pack needs two views of one extent");
  to.require_texel_bytes(info(format).texel_bytes);
  from.require_texel_bytes(info(Format::rgba16f).texel_bytes);
  Extent threads = chunk_threads(from);
  threads.height = (threads.height + 1) / 2;
  const bool fixed = wide_ && from.layout == Layout::surface2d && to.layout == Layout::linear;
  compute_.launch(fixed ? pack_2d_ : pack_, {threads, order, {copy_block_width, copy_block_height}},
                  PackArguments{widened(to), widened(from), info(format).bits[0]});
}

}  // namespace interopbench
