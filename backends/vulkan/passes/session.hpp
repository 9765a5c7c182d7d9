#pragma once

#include <optional>

#include "graphics/graphics.hpp"
#include "vulkan/interop/gpu.hpp"
#include "vulkan/passes/loader.hpp"
#include "window/window.hpp"

namespace interopbench::vulkan {

[[nodiscard]] harness::Adapter adapter_of(const PhysicalDevice& device);

/// The instance and device of one open route, with volk pointed at them.
class Session {
 public:
  Session(const harness::OpenRequest& request, Route route);

  [[nodiscard]] Gpu& gpu() { return *gpu_; }
  /// Null unless one was asked for.
  [[nodiscard]] Window* window() { return window_ ? &*window_ : nullptr; }
  [[nodiscard]] harness::MessageLog& messages() { return messages_; }

 private:
  struct MessengerDeleter {
    VkInstance instance;
    void operator()(VkDebugUtilsMessengerEXT messenger) const noexcept {
      vkDestroyDebugUtilsMessengerEXT(instance, messenger, nullptr);
    }
  };

  void make_instance(bool validate);

  harness::MessageLog messages_;
  std::optional<Window> window_;
  std::optional<OwnedInstance> instance_;
  Owner<VkDebugUtilsMessengerEXT, MessengerDeleter> messenger_;
  std::optional<OwnedDevice> device_;
  std::optional<Gpu> gpu_;
};

}  // namespace interopbench::vulkan
