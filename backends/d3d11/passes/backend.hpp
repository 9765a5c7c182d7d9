#pragma once

#include "graphics/backend.hpp"

namespace interopbench::d3d11 {

class D3d11Backend final : public harness::Backend {
 public:
  [[nodiscard]] std::string_view name() const override { return "d3d11"; }
  [[nodiscard]] harness::AdapterList survey() override;
  [[nodiscard]] std::unique_ptr<harness::Graphics> open(const harness::OpenRequest& request) override;
};

}  // namespace interopbench::d3d11
