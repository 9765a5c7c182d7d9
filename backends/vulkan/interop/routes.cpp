#include <array>
#include <utility>

#include "vulkan/interop/export.hpp"
#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {

std::string_view name(Route route) noexcept {
  constexpr std::array<std::string_view, 6> names{"vulkan/timeline", "vulkan/binary", "vulkan/host-sync",
                                                  "vulkan/in-queue", "vulkan/staged", "vulkan/async-compute"};
  return names[static_cast<std::size_t>(route)];
}

std::span<const char* const> required_extensions(Route route) noexcept {
  static constexpr std::array external{memory_extension, semaphore_extension};
  // The last is only for the memsets and copies of a Capture, so a device without it is accepted.
  static constexpr std::array<const char*, 3> in_queue{
      VK_NVX_BINARY_IMPORT_EXTENSION_NAME, VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME, memory_extension};
  if (route == Route::staged) return {};
  if (runs_kernels(route)) return in_queue;
  return std::span(external).first(route == Route::host_sync ? 1 : 2);
}

std::shared_ptr<Device> make_device(const Context& context, Route route,
                                    std::shared_ptr<StreamCompute> compute) {
  if (route == Route::staged) return make_staged_device(context, std::move(compute));
  if (route == Route::in_queue) return make_in_queue_device(context);
  if (route == Route::async_compute) return make_async_compute_device(context);
  return make_external_device(context, route, std::move(compute));
}

}  // namespace interopbench::vulkan
