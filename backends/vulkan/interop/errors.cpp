#include "vulkan/interop/errors.hpp"

#include <utility>

namespace interopbench::vulkan {
namespace {

std::pair<ErrorKind, const char*> meaning(VkResult result) {
  switch (result) {
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return {ErrorKind::unavailable,
              "the loader found no Vulkan driver; install the GPU's driver with its graphics parts, or Mesa "
              "(mesa-vulkan-drivers)"};
    case VK_ERROR_LAYER_NOT_PRESENT:
      return {ErrorKind::unavailable, "a layer is missing; install vulkan-validationlayers"};
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
      return {ErrorKind::unsupported, "the driver lacks an extension or feature; update it"};
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
      return {ErrorKind::failed, "memory or handles ran out; use smaller or fewer surfaces"};
    case VK_ERROR_DEVICE_LOST: return {ErrorKind::failed, "the device was lost; the system log may say why"};
    default: return {ErrorKind::failed, "the validation layers may say why"};
  }
}

}  // namespace

void throw_error(VkResult result, const char* call) {
  const auto [kind, text] = meaning(result);
  throw Error(kind, std::string(call) + " gave VkResult " + std::to_string(result) + ": " + text);
}

}  // namespace interopbench::vulkan
