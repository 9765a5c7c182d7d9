#include "interopbench/vulkan.hpp"

#include "conformance/conformance.hpp"
#include "vulkan/passes/backend.hpp"

namespace interopbench::conformance {

harness::Backend& backend() {
  static vulkan::VulkanBackend instance;
  return instance;
}

bool is_known_limit(const harness::Case& spec) {
  if (harness::route_named(spec.route).runs_in_queue()) {
    const bool stream_call =
        spec.method == "memcpy" || spec.method == "device-to-device" || spec.method == "register-every-frame";
    const bool no_storage = info(spec.format).kind == ChannelKind::srgb && spec.resource != Resource::buffer;
    if (stream_call || no_storage) return true;
  }
  return spec.resource == Resource::renderbuffer || spec.method == "renderbuffer" ||
         spec.format == Format::rgb8 || spec.format == Format::rgba_unsized;
}

}  // namespace interopbench::conformance
