#pragma once

#include "graphics/backend.hpp"

namespace interopbench::vulkan {

class VulkanBackend final : public harness::Backend {
 public:
  [[nodiscard]] std::string_view name() const override { return "vulkan"; }
  [[nodiscard]] harness::AdapterList survey() override;
  [[nodiscard]] std::unique_ptr<harness::Graphics> open(const harness::OpenRequest& request) override;
};

}  // namespace interopbench::vulkan
