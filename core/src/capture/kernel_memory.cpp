#include <algorithm>

#include "route/staged.hpp"
#include "src/capture/replay.hpp"

namespace interopbench {
namespace {

/// Calls `copy(offset, count)` for pieces that are short enough for a row, and for a staging buffer.
template <class Copy>
void in_pieces(std::size_t bytes, Copy copy) {
  constexpr std::size_t longest = 64 << 20;
  for (std::size_t done = 0; done < bytes; done += longest) copy(done, std::min(longest, bytes - done));
}

void copy_and_wait(Compute& compute, const void* to, const void* from, std::size_t bytes) {
  const Extent row{static_cast<std::uint32_t>(bytes)};
  compute.run_now(
      [&] { compute.copy(View::linear(to, Format::r8, row), View::linear(from, Format::r8, row)); });
}

}  // namespace

KernelMemory::KernelMemory(Device& device, std::uint64_t bytes)
    : device_(device.shared_from_this()), bytes_(bytes) {
  const auto call = detail::exclusive_call(device);
  Compute& compute = device.compute();
  compute.require_no_recording();
  if (const std::uint64_t free = compute.free_bytes(); bytes > free) {
    throw Error(ErrorKind::unsupported, "kernel memory of " + std::to_string(bytes >> 20) +
                                            " MB was asked for, and " + std::to_string(free >> 20) +
                                            " MB are free");
  }
  storage_ = compute.allocate(staging_desc(std::max<std::uint64_t>(bytes, 1)));
  kernel_address_ = cuda_address_ = storage_->view().handle;
  if (auto* queue = dynamic_cast<KernelQueue*>(&compute)) {
    static_cast<void>(make_cuda_compute_for(*queue));
    const detail::AliasScope aliases(*queue);
    cuda_address_ = storage_->view().handle;
  }
}

void KernelMemory::require_within(std::uint64_t offset, std::uint64_t bytes) const {
  if (!storage_)
    throw Error(ErrorKind::misuse, "this KernelMemory has been moved from: use the one that it was moved to");
  device_->compute().require_no_recording();
  if (offset <= bytes_ && bytes <= bytes_ - offset) return;
  throw Error(ErrorKind::misuse, std::to_string(bytes) + " bytes at offset " + std::to_string(offset) +
                                     " do not fit in kernel memory of " + std::to_string(bytes_) + " bytes");
}

void KernelMemory::write(std::span<const std::byte> from, std::uint64_t offset, Contents contents) {
  require_within(offset, from.size());
  auto* queue = dynamic_cast<KernelQueue*>(&device_->compute());
  if (queue != nullptr && contents == Contents::any) detail::refuse_cuda_pointers(*queue, from, offset);
  in_pieces(from.size(), [&](std::size_t done, std::size_t count) {
    if (queue != nullptr) return queue->write(*storage_, offset + done, from.subspan(done, count));
    copy_and_wait(device_->compute(), as<std::byte>() + offset + done, &from[done], count);
  });
}

void KernelMemory::read(std::span<std::byte> to, std::uint64_t offset) {
  require_within(offset, to.size());
  auto* queue = dynamic_cast<KernelQueue*>(&device_->compute());
  in_pieces(to.size(), [&](std::size_t done, std::size_t count) {
    if (queue != nullptr) return queue->read(*storage_, offset + done, to.subspan(done, count));
    copy_and_wait(device_->compute(), &to[done], as<std::byte>() + offset + done, count);
  });
}

}  // namespace interopbench
