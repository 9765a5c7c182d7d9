#include <array>
#include <utility>

#include "vulkan/interop/export.hpp"
#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {

std::string_view name(Route route) noexcept {
  constexpr std::array<std::string_view, 5> names{"vulkan/timeline", "vulkan/binary", "vulkan/host-sync",
                                                  "vulkan/in-queue", "vulkan/staged"};
  return names[static_cast<std::size_t>(route)];
}

std::span<const char* const> required_extensions(Route route) noexcept {
  static constexpr std::array external{memory_extension, semaphore_extension};
  static constexpr std::array in_queue{VK_NVX_BINARY_IMPORT_EXTENSION_NAME,
                                       VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME};
  if (route == Route::staged) return {};
  if (route == Route::in_queue) return in_queue;
  return std::span(external).first(route == Route::host_sync ? 1 : 2);
}

std::shared_ptr<Device> make_device(const Context& context, Route route,
                                    std::shared_ptr<StreamCompute> compute) {
  if (route == Route::staged) return make_staged_device(context, std::move(compute));
  if (route == Route::in_queue) return make_in_queue_device(context);
  return make_external_device(context, route, std::move(compute));
}

}  // namespace interopbench::vulkan
