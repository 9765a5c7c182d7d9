// Makes the mistakes that a call answers at once, and holds what the driver returns against the table of
// causes. Nothing here queues work on the GPU.

#include <fcntl.h>
#include <unistd.h>

#include <thread>

#include "benchmark.hpp"
#include "gl/passes/backend.hpp"
#include "gpu/raw_vulkan.hpp"
#include "route/error_causes.hpp"
#include "support/text.hpp"
#include "vulkan/passes/session.hpp"

// clang-format off
#include <glad/gl.h>  // Before CUDA's header, which would include GL's own.
#include <cuda_gl_interop.h>
// clang-format on

namespace interopbench::raw {
namespace {

int unlisted = 0;

void hold(std::string_view cause, std::string_view mistake, std::string_view function, cudaError_t code) {
  static_cast<void>(cudaGetLastError());
  const std::optional<ErrorMeaning> meaning = meaning_in(function, code);
  const bool is_listed = meaning && harness::contains(meaning->causes, &cause_named(cause));
  unlisted += code != cudaSuccess && !is_listed ? 1 : 0;
  fmt::print("{:9} {:4} {:42} {:17} {}\n",
             code == cudaSuccess ? "no error" : (is_listed ? "listed" : "UNLISTED"), static_cast<int>(code),
             function, cause, mistake);
  std::fflush(stdout);
}

#define PROVOKE(cause, mistake, function, ...) hold(cause, mistake, #function, function(__VA_ARGS__))

GLuint texture_of(GLenum format) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  if (format != 0) glTextureStorage2D(name, 1, format, 64, 64);
  return name;
}

void provoke_registering() {
  cudaGraphicsResource_t resource = nullptr;
  const auto image = [&](std::string_view cause, std::string_view mistake, GLuint name, GLenum target,
                         unsigned flags = 0) {
    PROVOKE(cause, mistake, cudaGraphicsGLRegisterImage, &resource, name, target, flags);
  };
  image("no-storage", "a texture with no storage", texture_of(0), GL_TEXTURE_2D);
  image("no-object", "a name that does not exist", 9999, GL_TEXTURE_2D);
  image("no-object", "another target", texture_of(GL_RGBA8), GL_TEXTURE_3D);
  image("format", "depth", texture_of(GL_DEPTH_COMPONENT32F), GL_TEXTURE_2D);
  image("format", "10 bits", texture_of(GL_RGB10_A2), GL_TEXTURE_2D);
  image("flags", "unknown flags", texture_of(GL_RGBA8), GL_TEXTURE_2D, 0x4000);
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &name);
  glTextureStorage2DMultisample(name, 4, GL_RGBA8, 64, 64, GL_TRUE);
  image("multisampled", "a texture of 4 samples", name, GL_TEXTURE_2D_MULTISAMPLE);
  glCreateRenderbuffers(1, &name);
  glNamedRenderbufferStorageMultisample(name, 4, GL_RGBA8, 64, 64);
  image("multisampled", "a renderbuffer of 4 samples", name, GL_RENDERBUFFER);
  glCreateBuffers(1, &name);
  PROVOKE("no-storage", "a buffer with no storage", cudaGraphicsGLRegisterBuffer, &resource, name, 0);
  PROVOKE("no-object", "a name that does not exist", cudaGraphicsGLRegisterBuffer, &resource, 9999, 0);
  name = texture_of(GL_RGBA8);
  std::thread([&] { image("no-gl-context", "a thread with no context", name, GL_TEXTURE_2D); }).join();
}

void provoke_mapping() {
  cudaGraphicsResource_t image = nullptr;
  cudaGraphicsResource_t buffer = nullptr;
  cudaGraphicsResource_t none = nullptr;
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, 4096, nullptr, GL_DYNAMIC_DRAW);
  INTEROPBENCH_CUDA(cudaGraphicsGLRegisterBuffer, &buffer, name, 0);
  INTEROPBENCH_CUDA(cudaGraphicsGLRegisterImage, &image, texture_of(GL_RGBA8), GL_TEXTURE_2D, 0);
  void* pointer = nullptr;
  std::size_t bytes = 0;
  cudaArray_t array = nullptr;
  PROVOKE("stale-handle", "a null handle", cudaGraphicsMapResources, 1, &none);
  PROVOKE("stale-handle", "a null handle", cudaGraphicsUnregisterResource, none);
  PROVOKE("stale-handle", "a null handle", cudaGraphicsResourceGetMappedPointer, &pointer, &bytes, none);
  PROVOKE("not-mapped", "before its map", cudaGraphicsUnmapResources, 1, &image);
  PROVOKE("not-mapped", "before its map", cudaGraphicsResourceGetMappedPointer, &pointer, &bytes, buffer);
  PROVOKE("not-mapped", "before its map", cudaGraphicsSubResourceGetMappedArray, &array, image, 0, 0);
  PROVOKE("flags", "unknown flags", cudaGraphicsResourceSetMapFlags, image, 77);
  INTEROPBENCH_CUDA(cudaGraphicsMapResources, 1, &image);
  INTEROPBENCH_CUDA(cudaGraphicsMapResources, 1, &buffer);
  PROVOKE("mapped-twice", "a second map", cudaGraphicsMapResources, 1, &image);
  PROVOKE("mapped-twice", "flags while it is mapped", cudaGraphicsResourceSetMapFlags, image, 1);
  PROVOKE("is-texture", "a texture", cudaGraphicsResourceGetMappedPointer, &pointer, &bytes, image);
  PROVOKE("is-buffer", "a buffer", cudaGraphicsSubResourceGetMappedArray, &array, buffer, 0, 0);
  PROVOKE("no-such-part", "level 3 of 1", cudaGraphicsSubResourceGetMappedArray, &array, image, 0, 3);
  INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, 1, &image);
  INTEROPBENCH_CUDA(cudaGraphicsUnmapResources, 1, &buffer);
  INTEROPBENCH_CUDA(cudaStreamSynchronize, nullptr);
  std::thread([&] {
    const cudaError_t code = cudaGraphicsMapResources(1, &image);
    hold("no-gl-context", "a thread with no context", "cudaGraphicsMapResources", code);
    if (code == cudaSuccess) cudaGraphicsUnmapResources(1, &image);
  }).join();
  INTEROPBENCH_CUDA(cudaGraphicsUnregisterResource, image);
  INTEROPBENCH_CUDA(cudaGraphicsUnregisterResource, buffer);
}

void provoke_importing(VkDevice device) {
  constexpr auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  constexpr std::uint64_t bytes = 4U << 20;
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, type};
  // NVIDIA's memory type 1 is the GPU's own.
  const auto memory =
      vulkan::create(device, vkAllocateMemory, vkFreeMemory,
                     {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, bytes, 1}, "vkAllocateMemory");
  const auto descriptor = [&] {
    const VkMemoryGetFdInfoKHR get{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory.get(), type};
    int fd = -1;
    check(vkGetMemoryFdKHR(device, &get, &fd), "vkGetMemoryFdKHR");
    return fd;
  };
  cudaExternalMemory_t imported = nullptr;
  const auto import = [&](int fd, std::uint64_t size,
                          cudaExternalMemoryHandleType kind = cudaExternalMemoryHandleTypeOpaqueFd) {
    const cudaExternalMemoryHandleDesc handle{kind, {fd}, size};
    return cudaImportExternalMemory(&imported, &handle);
  };
  const char* function = "cudaImportExternalMemory";
  hold("bad-handle", "descriptor -1", function, import(-1, bytes));
  hold("bad-handle", "a plain file's descriptor", function, import(::open("/dev/null", O_RDWR), bytes));
  hold("import-size", "a size of 0", function, import(descriptor(), 0));
  hold("import-size", "four times the size", function, import(descriptor(), 4 * bytes));
  hold("handle-type", "a Win32 type", function,
       import(descriptor(), bytes, cudaExternalMemoryHandleTypeOpaqueWin32));
  check_cuda(import(descriptor(), bytes), function, __FILE__, __LINE__);
  void* pointer = nullptr;
  const cudaExternalMemoryBufferDesc past_end{bytes / 2, bytes};
  PROVOKE("import-range", "past the end", cudaExternalMemoryGetMappedBuffer, &pointer, imported, &past_end);
  cudaMipmappedArray_t array = nullptr;
  const cudaExternalMemoryMipmappedArrayDesc large{
      0, {8, 8, 8, 8, cudaChannelFormatKindUnsigned}, {4096, 4096, 0}, 0, 1};
  PROVOKE("import-layout", "too large an image", cudaExternalMemoryGetMappedMipmappedArray, &array, imported,
          &large);
  const cudaExternalMemoryMipmappedArrayDesc three{
      0, {8, 8, 8, 0, cudaChannelFormatKindUnsigned}, {64, 64, 0}, 0, 1};
  PROVOKE("channels", "three channels", cudaExternalMemoryGetMappedMipmappedArray, &array, imported, &three);
  INTEROPBENCH_CUDA(cudaDestroyExternalMemory, imported);
  cudaExternalSemaphore_t semaphore = nullptr;
  const cudaExternalSemaphoreHandleDesc closed{cudaExternalSemaphoreHandleTypeOpaqueFd, {-1}};
  PROVOKE("bad-handle", "descriptor -1", cudaImportExternalSemaphore, &semaphore, &closed);
  const cudaExternalSemaphoreHandleDesc win32{cudaExternalSemaphoreHandleTypeOpaqueWin32, {-1}};
  PROVOKE("handle-type", "a Win32 type", cudaImportExternalSemaphore, &semaphore, &win32);
}

void provoke(const CudaDevice& cuda) {
  const auto graphics = gl::GlBackend().open({"gl/register", cuda});
  provoke_registering();
  provoke_mapping();
  static auto* session = new vulkan::Session({"vulkan/timeline", cuda},
                                             vulkan::Route::timeline);  // Its end would end GL's context.
  provoke_importing(session->gpu().device);
  if (unlisted > 0) throw Error(ErrorKind::failed, fmt::format("the table lacks {} of these", unlisted));
}

}  // namespace
}  // namespace interopbench::raw

int main() { return interopbench::benchmarks::run_on_gpu(interopbench::raw::provoke); }
