#include <glad/gl.h>
// After glad, which stands in for the GL header that this one includes.
#include <cuda_gl_interop.h>

#include "gl/passes/backend.hpp"
#include "gl/passes/pipelines.hpp"
#include "gpu/raw_frame.hpp"

namespace interopbench::raw {
namespace {

void draw_into_load_target(const harness::Load& load) {
  const Extent size = harness::load_target.extent;
  GLuint target = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &target);
  glTextureStorage2D(target, 1, GL_RGBA8, static_cast<GLsizei>(size.width),
                     static_cast<GLsizei>(size.height));
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, target, 0);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(load.rows));
  GLuint no_vertices = 0;
  glCreateVertexArrays(1, &no_vertices);
  glBindVertexArray(no_vertices);
}

}  // namespace

Times gl_register_round(const CudaDevice& cuda, const Job& job) {
  // Opened for its context alone, which takes the GL objects below with it.
  const auto context = gl::GlBackend().open({"gl/staged", cuda});
  glDisable(GL_DEBUG_OUTPUT);
  const std::string source = glsl::source_of(glsl::program_for(harness::Pass::check, frame_desc).first);
  const char* text = source.c_str();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
  const GLint constants_location = glGetUniformLocation(program, "constants");

  gl::Pipelines pipelines;
  pipelines.bind(harness::Pass::load, harness::load_target, harness::load_constants(job.graphics_load));
  GLint load_program = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &load_program);
  draw_into_load_target(job.graphics_load);

  harness::CheckCounters counters;
  GLuint counters_buffer = 0;
  glCreateBuffers(1, &counters_buffer);
  glNamedBufferStorage(counters_buffer, sizeof counters, &counters, 0);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, glsl::counters_binding, counters_buffer);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, 1920, 1080);
  glBindTextureUnit(glsl::texture_binding, texture);

  Cleanup cleanup;
  cudaGraphicsResource_t resource = nullptr;
  INTEROPBENCH_CUDA(cudaGraphicsGLRegisterImage, &resource, texture, GL_TEXTURE_2D,
                    cudaGraphicsRegisterFlagsSurfaceLoadStore);
  cleanup([resource] { cudaGraphicsUnregisterResource(resource); });
  INTEROPBENCH_CUDA(cudaGraphicsResourceSetMapFlags, resource, cudaGraphicsMapFlagsWriteDiscard);
  CudaSide cuda_side(job);
  harness::PassConstants constants = harness::pass_constants(frame_desc, {}, 0);

  const Frame graphics = [&](std::uint32_t /*number*/, bool wait) {
    glUseProgram(program);
    glUniform4uiv(constants_location, sizeof constants / 16, reinterpret_cast<const GLuint*>(&constants));
    glDispatchCompute(1, 1, 1);
    if (job.graphics_load.launches > 0) glUseProgram(static_cast<GLuint>(load_program));
    for (std::uint32_t i = 0; i < job.graphics_load.launches; ++i) glDrawArrays(GL_TRIANGLES, 0, 3);
    GLsync done = wait ? glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : nullptr;
    glFlush();
    if (!wait) return;
    while (glClientWaitSync(done, 0, 0) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(done);
  };
  bool is_mapped = false;
  const auto map = [&] {
    if (!std::exchange(is_mapped, true))
      INTEROPBENCH_CUDA(cudaGraphicsMapResources, 1, &resource, cuda_side.stream());
    cudaArray_t array = nullptr;
    INTEROPBENCH_CUDA(cudaGraphicsSubResourceGetMappedArray, &array, resource, 0, 0);
    return array;
  };
  const Frame both_sides = [&](std::uint32_t number, bool wait) {
    cuda_side.take_turn(map, constants.seed = number);
    INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, 1, &resource, cuda_side.stream());
    is_mapped = false;
    graphics(number, wait);
  };
  const auto read_counters = [&] {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(counters_buffer, 0, sizeof counters, &counters);
    return counters;
  };
  return time_program(job, cuda_side, {both_sides, graphics, read_counters, [&](std::uint32_t) { map(); }});
}

}  // namespace interopbench::raw
