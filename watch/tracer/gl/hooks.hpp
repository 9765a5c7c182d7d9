#pragma once

#include <array>
#include <cstdint>

/// The functions of OpenGL and its window systems that the tracer sees.
namespace interopbench::tracer::gl {

/// They all take only integers and pointers, at most eleven. On x86-64 and 64-bit Arm each of those has a
/// whole word, and the caller cleans up. So one signature can pass on the arguments of any of them.
using Word = std::uintptr_t;
using Words = std::array<Word, 11>;
// NOLINTBEGIN(bugprone-macro-parentheses): they are lists.
#define INTEROPBENCH_TRACER_PARAMETERS \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k
#define INTEROPBENCH_TRACER_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k
// NOLINTEND(bugprone-macro-parentheses)

enum class Role : std::uint8_t {
  loader,
  present,
  flush,
  finish,
  client_wait,
  flushing_query,  ///< A `client_wait` that flushes and does not wait.
  map_buffer,
  semaphore_wait,
  upload,
  readback,
  texture_readback,  ///< Its size is not among its arguments.
};

/// Which arguments say how much is transferred. A negative index is none.
struct Layout {
  int size = -1;  ///< Bytes, or with a `format` the width, which the height and any depth follow.
  int sides = 1;
  int format = -1;  ///< The type follows it.
  int data = -1;
};

// clang-format off
#define INTEROPBENCH_TRACER_HOOKS(each) \
  each(glXGetProcAddress, loader) each(glXGetProcAddressARB, loader) each(eglGetProcAddress, loader) \
  each(glXSwapBuffers, present) each(eglSwapBuffers, present) \
  each(eglSwapBuffersWithDamageKHR, present) each(eglSwapBuffersWithDamageEXT, present) \
  each(glFlush, flush) each(glSignalSemaphoreEXT, flush) each(glWaitSemaphoreEXT, semaphore_wait) \
  each(glFinish, finish) each(glClientWaitSync, client_wait) \
  each(glMapBuffer, map_buffer) each(glMapBufferRange, map_buffer) \
  each(glMapNamedBuffer, map_buffer) each(glMapNamedBufferRange, map_buffer) \
  each(glTexImage2D, upload, 3, 2, 6, 8) each(glTexImage3D, upload, 3, 3, 7, 9) \
  each(glTexSubImage2D, upload, 4, 2, 6, 8) each(glTextureSubImage2D, upload, 4, 2, 6, 8) \
  each(glTexSubImage3D, upload, 5, 3, 8, 10) each(glTextureSubImage3D, upload, 5, 3, 8, 10) \
  each(glDrawPixels, upload, 0, 2, 2, 4) \
  each(glBufferData, upload, 1, 1, -1, 2) each(glBufferDataARB, upload, 1, 1, -1, 2) \
  each(glNamedBufferData, upload, 1, 1, -1, 2) \
  each(glBufferSubData, upload, 2, 1, -1, 3) each(glNamedBufferSubData, upload, 2, 1, -1, 3) \
  each(glReadPixels, readback, 2, 2, 4, 6) \
  each(glGetTexImage, texture_readback, -1, 2, 2, 4) each(glGetTextureImage, texture_readback, 4, 1, 2, 5) \
  each(glGetBufferSubData, readback, 2, 1, -1, 3) each(glGetNamedBufferSubData, readback, 2, 1, -1, 3)
// clang-format on

struct Hook {
  const char* name;
  Role role;
  Layout layout;
};

#define INTEROPBENCH_TRACER_HOOK(name, role, ...) Hook{#name, Role::role, {__VA_ARGS__}},
inline constexpr std::array hooks{INTEROPBENCH_TRACER_HOOKS(INTEROPBENCH_TRACER_HOOK)};
#undef INTEROPBENCH_TRACER_HOOK

/// Calls `function`, which is the real one of that hook, and records the call.
Word observe(const Hook& hook, void* function, const Words& words);

}  // namespace interopbench::tracer::gl
