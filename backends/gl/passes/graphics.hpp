#pragma once

#include "gl/passes/context.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::gl {

/// glad has been loaded for `context`.
[[nodiscard]] std::unique_ptr<harness::Graphics> make_graphics(std::unique_ptr<Context> context,
                                                               std::shared_ptr<Device> device,
                                                               harness::Adapter adapter);

}  // namespace interopbench::gl
