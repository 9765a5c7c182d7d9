#pragma once

#include <glad/gl.h>

#include "route/owner.hpp"

namespace interopbench::gl {

// These take the address of glad's pointer, since it changes with the context.

template <auto* destroy>
struct OneDeleter {
  void operator()(GLuint name) const noexcept { (*destroy)(name); }
};

template <auto* destroy>
struct ListDeleter {
  void operator()(GLuint name) const noexcept { (*destroy)(1, &name); }
};

using Shader = Owner<GLuint, OneDeleter<&glDeleteShader>>;
using Program = Owner<GLuint, OneDeleter<&glDeleteProgram>>;
using Texture = Owner<GLuint, ListDeleter<&glDeleteTextures>>;
using Framebuffer = Owner<GLuint, ListDeleter<&glDeleteFramebuffers>>;
using Query = Owner<GLuint, ListDeleter<&glDeleteQueries>>;
using VertexArray = Owner<GLuint, ListDeleter<&glDeleteVertexArrays>>;

/// Calls a glCreate* or glGen* function for one name.
template <class Handle, class Create, class... Arguments>
[[nodiscard]] Handle create_one(Create create, Arguments... arguments) {
  GLuint name = 0;
  create(arguments..., 1, &name);
  return Handle(name);
}

}  // namespace interopbench::gl
