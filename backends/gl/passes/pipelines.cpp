#include "gl/passes/pipelines.hpp"

#include <array>

namespace interopbench::gl {
namespace {

Program link(const glsl::Program& shaders) {
  Program program(glCreateProgram());
  std::array<char, 1024> log{};
  const auto attach = [&](GLenum stage, glsl::Shader which) {
    const Shader shader(glCreateShader(stage));
    const std::string source = glsl::source_of(which);
    const char* text = source.c_str();
    glShaderSource(shader.get(), 1, &text, nullptr);
    glCompileShader(shader.get());
    if (log[0] == '\0') glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
    glAttachShader(program.get(), shader.get());
  };
  const bool draws = shaders.fragment.file != glsl::File::none;
  attach(draws ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, shaders.first);
  if (draws) attach(GL_FRAGMENT_SHADER, shaders.fragment);
  glLinkProgram(program.get());

  GLint linked = GL_FALSE;
  glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return program;
  if (log[0] == '\0') glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
  throw Error(ErrorKind::failed,
              std::string("the GL driver rejects a shader; please report this: ") + log.data());
}

}  // namespace

void Pipelines::bind(harness::Pass pass, const SurfaceDesc& desc, const harness::PassConstants& constants) {
  const glsl::Program shaders = glsl::program_for(pass, desc);
  Linked& linked = linked_[shaders];
  if (!linked.program) {
    linked.program = link(shaders);
    linked.constants = glGetUniformLocation(linked.program.get(), "constants");
  }
  glUseProgram(linked.program.get());
  glUniform4uiv(linked.constants, sizeof constants / 16, reinterpret_cast<const GLuint*>(&constants));
}

}  // namespace interopbench::gl
