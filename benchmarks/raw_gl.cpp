#include <glad/gl.h>
// After glad, which stands in for the GL header that this one includes.
#include <cuda_gl_interop.h>

#include "gl/passes/backend.hpp"
#include "glsl/shaders.hpp"
#include "raw_frame.hpp"

namespace interopbench::raw {

std::vector<double> gl_register_round(const CudaDevice& cuda) {
  // Opened for its context alone, which takes the GL objects below with it.
  const auto context = gl::GlBackend().open({"gl/staged", cuda});
  glDisable(GL_DEBUG_OUTPUT);
  const std::string source = glsl::source_of(glsl::program_for(harness::Pass::check, frame_desc).first);
  const char* text = source.c_str();
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
  const GLint constants_location = glGetUniformLocation(program, "constants");
  glUseProgram(program);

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
  Filler filler;
  harness::PassConstants constants = harness::pass_constants(frame_desc, {}, 0);

  std::vector<double> samples = time_frames([&](std::uint32_t seed, bool last) {
    cudaArray_t array = nullptr;
    INTEROPBENCH_CUDA(cudaGraphicsMapResources, 1, &resource, filler.stream());
    INTEROPBENCH_CUDA(cudaGraphicsSubResourceGetMappedArray, &array, resource, 0, 0);
    filler.launch(array, seed);
    INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, 1, &resource, filler.stream());
    constants.seed = seed;
    glUniform4uiv(constants_location, sizeof constants / 16, reinterpret_cast<const GLuint*>(&constants));
    glDispatchCompute(1, 1, 1);
    GLsync done = last ? glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : nullptr;
    glFlush();
    if (!last) return;
    while (glClientWaitSync(done, 0, 0) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(done);
  });

  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(counters_buffer, 0, sizeof counters, &counters);
  require_right(counters);
  return samples;
}

}  // namespace interopbench::raw
