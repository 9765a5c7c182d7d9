#pragma once

#include <map>

#include "gl/passes/handles.hpp"
#include "glsl/shaders.hpp"

namespace interopbench::gl {

/// Compiles each program when it is first used.
class Pipelines {
 public:
  void bind(harness::Pass pass, const SurfaceDesc& desc, const harness::PassConstants& constants);

 private:
  struct Linked {
    Program program;
    GLint constants = -1;
  };
  std::map<glsl::Program, Linked> linked_;
};

}  // namespace interopbench::gl
