#include <glad/gl.h>
// After glad, which stands in for the GL header that this one includes.
#include <cuda_gl_interop.h>

#include "gl/passes/backend.hpp"
#include "program.hpp"
#include "window/window.hpp"

namespace interopbench::watched {
namespace {

GLuint make_texture(GLenum format, Extent size) {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, format, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
  return texture;
}

}  // namespace

void run_gl(const CudaDevice& gpu, Program& program, bool window) {
  // Each is opened for its context alone, which takes the GL objects below with it.
  const auto headless = window ? nullptr : gl::GlBackend().open({"gl/staged", gpu});
  const auto shown = window ? std::make_unique<Window>(Window::Kind::gl) : nullptr;
  if (window) gladLoadGL(Window::gl_function);
  glDisable(GL_DEBUG_OUTPUT);

  const std::string_view mode = program.mode;
  const bool has_tiles = mode == "many-hand-offs" || mode == "one-call";
  const bool copies = mode == "memcpy-to-array" || mode == "host-round-trip";
  const Extent size = has_tiles ? Extent{256, 256} : (copies ? Extent{3840, 2160} : Extent{1920, 1080});
  const std::size_t row_bytes = 4 * std::size_t{size.width};
  std::vector<GLuint> textures(has_tiles ? 64 : 1);
  for (GLuint& texture : textures) texture = make_texture(GL_RGBA8, size);
  const GLuint log = make_texture(GL_RGBA8, {1024, 1024});  // A texel of each frame.
  std::vector<GLuint> queries(program.stamps ? 2 * (program.frames + 1) : 0);
  glGenQueries(static_cast<GLsizei>(queries.size()), queries.data());

  std::vector<cudaGraphicsResource_t> resources;  // The cleanup reads it, so it comes first.
  raw::Cleanup cleanup;
  void* linear = nullptr;
  INTEROPBENCH_CUDA(cudaMalloc, &linear, row_bytes * size.height);
  cleanup([linear] { cudaFree(linear); });
  std::vector<std::byte> host(row_bytes * size.height);
  const auto unshare = [&] {
    program.forget_arrays();
    for (cudaGraphicsResource_t resource : std::exchange(resources, {}))
      cudaGraphicsUnregisterResource(resource);
  };
  const auto share = [&] {
    for (const GLuint texture : textures) {
      INTEROPBENCH_CUDA(cudaGraphicsGLRegisterImage, &resources.emplace_back(), texture, GL_TEXTURE_2D,
                        cudaGraphicsRegisterFlagsSurfaceLoadStore);
    }
  };
  cleanup(unshare);
  if (mode == "failed-call") {
    cudaGraphicsResource_t refused = nullptr;
    cudaGraphicsGLRegisterImage(&refused, make_texture(GL_DEPTH_COMPONENT32F, size), GL_TEXTURE_2D, 0);
    cudaGetLastError();
  }
  if (mode != "host-round-trip") share();

  const auto hand_off = [&](std::span<cudaGraphicsResource_t> mapped, std::uint32_t frame) {
    INTEROPBENCH_CUDA(cudaGraphicsMapResources, static_cast<int>(mapped.size()), mapped.data(),
                      program.stream());
    for (cudaGraphicsResource_t resource : mapped) {
      cudaArray_t array = nullptr;
      INTEROPBENCH_CUDA(cudaGraphicsSubResourceGetMappedArray, &array, resource, 0, 0);
      if (copies) {
        INTEROPBENCH_CUDA(cudaMemcpy2DToArrayAsync, array, 0, 0, linear, row_bytes, row_bytes, size.height,
                          cudaMemcpyDeviceToDevice, program.stream());
      } else {
        program.take_turn(array, size, frame);
      }
    }
    INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, static_cast<int>(mapped.size()), mapped.data(),
                      program.stream());
  };
  const auto frame = [&](std::uint32_t number) {
    if (copies)
      INTEROPBENCH_CUDA(cudaMemcpyAsync, linear, &number, sizeof number, cudaMemcpyHostToDevice,
                        program.stream());
    if (mode == "register-every-frame") {
      unshare();
      share();
    }
    if (mode == "host-round-trip") {
      INTEROPBENCH_CUDA(cudaMemcpyAsync, host.data(), linear, host.size(), cudaMemcpyDeviceToHost,
                        program.stream());
      INTEROPBENCH_CUDA(cudaStreamSynchronize, program.stream());
      glTextureSubImage2D(textures[0], 0, 0, 0, static_cast<GLsizei>(size.width),
                          static_cast<GLsizei>(size.height), GL_RGBA, GL_UNSIGNED_BYTE, host.data());
    } else if (mode == "many-hand-offs") {
      for (cudaGraphicsResource_t& resource : resources) hand_off({&resource, 1}, number);
    } else {
      hand_off(resources, number);
    }
    if (program.stamps) glQueryCounter(queries.at(2 * std::size_t{number}), GL_TIMESTAMP);
    glCopyImageSubData(textures.back(), GL_TEXTURE_2D, 0, 0, 0, 0, log, GL_TEXTURE_2D, 0,
                       static_cast<GLint>(number % 1024), static_cast<GLint>(number / 1024 % 1024), 0, 1, 1,
                       1);
    window ? shown->swap_gl_buffers() : glFlush();
    if (program.stamps) glQueryCounter(queries.at(2 * std::size_t{number} + 1), GL_TIMESTAMP);
  };
  program.run(
      frame, [] { glFinish(); },
      [&] {
        std::vector<std::uint64_t> times(queries.size());
        for (std::size_t i = 2; i < times.size(); ++i)
          glGetQueryObjectui64v(queries[i], GL_QUERY_RESULT, &times[i]);
        return times;
      });

  std::vector<std::uint32_t> logged(std::size_t{1024} * 1024);
  glGetTextureImage(log, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(4 * logged.size()),
                    logged.data());
  for (std::uint32_t number = 1; number <= program.frames; ++number) {
    if (logged.at(number) != number) throw std::runtime_error("a frame had wrong pixels");
  }
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL has an error");
}

}  // namespace interopbench::watched
