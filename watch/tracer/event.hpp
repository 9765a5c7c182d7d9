#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string_view>
#include <variant>

/// What the tracer records in a watched process. Times are nanoseconds of CLOCK_MONOTONIC unless said
/// otherwise.
namespace interopbench::tracer {

/// Recordings hold these structs as they lie in memory, so raise it with any change but a new last kind.
inline constexpr std::uint32_t event_version = 3;

/// Cut to a fixed length, so that an event owns no memory.
struct Text {
  std::array<char, 48> letters = {};

  Text() = default;
  Text(std::string_view words) { words.copy(letters.data(), letters.size()); }
  [[nodiscard]] std::string_view view() const {
    return {letters.begin(), std::find(letters.begin(), letters.end(), '\0')};
  }
};

enum class Api : std::uint8_t { none, gl, vulkan };

enum class Object : std::uint8_t { unknown, buffer, texture2d, texture3d, array, cube, renderbuffer };
enum class Number : std::uint8_t { other, normalized, integer, floating };

struct Shape {
  Object object = Object::unknown;
  Number number = Number::other;
  std::uint8_t channels = 0;
  std::uint8_t bits = 0;  ///< Of the first channel.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t depth = 0;
  std::uint64_t bytes = 0;  ///< Of a buffer or an import.

  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// When the program's thread was in a call.
struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// The numbers of the GPU timestamps in OpenGL's queue just before and just after a call. Zero is none.
struct GlStamps {
  std::uint64_t before = 0;
  std::uint64_t after = 0;
};

/// CUDA has loaded the tracer, and CUPTI reports.
struct Started {};

struct NotStarted {
  enum class Obstacle : std::uint8_t { no_cupti, other_profiler, cupti_failed } obstacle;
  Text detail;
};

struct CallFailed {
  Text function;
  std::uint32_t code = 0;
  bool needs_gl = false;
  bool has_gl_context = false;
  bool is_on_nvidia = false;
  Text renderer = {};
};

enum class Sharing : std::uint8_t { gl_object, egl_image, memory, semaphore };
enum class Promise : std::uint8_t { none, read_only, write_discard };

/// A registration or an import.
struct Shared {
  Span call;
  Sharing sharing;
  std::uint64_t handle = 0;
  std::uint32_t gl_name = 0;
  Shape shape = {};
  GlStamps stamps = {};
};

struct Unshared {
  Span call;
  std::uint64_t handle = 0;
  GlStamps stamps = {};
};

/// The flags of a registration or of its maps.
struct Promised {
  std::uint64_t handle = 0;
  Promise promise;
};

/// CUDA gave an array or an address for `handle`, which may itself have been given so.
struct Exposed {
  std::uint64_t handle = 0;
  std::uint64_t given = 0;
  std::uint64_t bytes = 0;  ///< Zero for an array.
  Shape shape = {};         ///< Of a part of imported memory.
};

/// One of the handles of this thread's next `Acquired` or `Released`.
struct Listed {
  std::uint64_t handle = 0;
};

/// A map, or a wait for semaphores.
struct Acquired {
  Span call;
  bool is_map = false;
  std::uint64_t gl_context = 0;
  GlStamps stamps = {};
};

/// An unmap, or a signal.
struct Released {
  Span call;
  bool is_map = false;
  GlStamps stamps = {};
};

/// A kernel, a graph or a memset.
struct Launched {
  Span call;
  std::uint32_t correlation = 0;  ///< CUPTI's number for the call, which its `Worked` has too.
};

/// Each end is an array or an address, or zero where the call's form is not known.
struct Copied {
  Span call;
  std::uint32_t correlation = 0;
  std::uint64_t to = 0;
  std::uint64_t from = 0;
};

/// The thread waited for that API's work, or with none for CUDA's.
struct Waited {
  Span call;
  Api api = Api::none;
  bool is_incidental = false;  ///< A run of queries, or a map of a GL buffer: not every frame need have it.
  GlStamps stamps = {};
};

/// OpenGL was flushed, or told to wait for a semaphore or to signal one.
struct Flushed {
  Span call;
  bool is_semaphore_wait = false;
  GlStamps stamps = {};
};

/// OpenGL was given pixels or bytes, or was asked for them.
struct Transferred {
  Span call;
  bool is_readback = false;
  std::uint32_t pixel_buffer = 0;  ///< The GL buffer at the other end. Zero is the host's memory.
  std::uint32_t width = 0;         ///< Zero for a buffer's bytes.
  std::uint32_t height = 0;
  std::uint64_t bytes = 0;
  GlStamps stamps = {};
};

/// One VkSubmitInfo with commands. The numbers of its timestamps are zero where its queue can take none.
struct Submitted {
  Span call;
  bool waits = false;
  std::uint64_t before_waits = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

struct Presented {
  Span call;
  Api api = Api::none;
  std::uint64_t window =
      0;  ///< Zero for vkAcquireNextImageKHR, which waits for the display and shows nothing.
  GlStamps stamps = {};
};

/// How long the thread was off its core, since the last such event or long call. It precedes a call that
/// comes long after the one before.
struct Slept {
  std::int64_t nanoseconds = 0;
};

/// A way of sharing whose hand-offs the tracer cannot see.
struct SharedUnseen {
  Text function;
};

struct Stamped {
  Api api = Api::none;
  std::uint64_t number = 0;
  std::uint64_t reading = 0;  ///< Nanoseconds of graphics' clock.
};

/// Graphics' clock had that reading at some moment in the call.
struct ClockRead {
  Span call;
  Api api = Api::none;
  std::uint64_t reading = 0;
};

enum class Job : std::uint8_t { kernel, memset, device_copy, to_array, from_array, to_host, from_host };

/// A kernel, copy or memset, as it ran.
struct Worked {
  Span ran;
  Job job = Job::kernel;
  bool is_pageable = false;
  std::uint8_t device = 0;
  bool is_precompiled = false;  ///< By its name, the kernel is a library's.
  std::uint32_t correlation = 0;
  std::uint32_t stream = 0;
  std::uint32_t grid = 0;  ///< A hash of a kernel's grid and block.
  std::uint64_t name = 0;  ///< A hash of a kernel's name.
  std::uint64_t bytes = 0;
};

struct RunsPython {};

using DeviceId = std::array<std::uint8_t, 16>;  ///< A UUID. All zero is none.

/// The GPUs of this thread's next registrations or imports. One with no `cuda` is a new Vulkan device.
struct OnDevices {
  DeviceId graphics = {};
  DeviceId cuda = {};
  std::uint64_t gl_context = 0;
  bool is_import = false;
};

enum class Flaw : std::uint8_t { none, no_object, no_storage, multisampled, format };

/// What was given to the call of this thread's next `CallFailed`.
struct Refused {
  std::uint64_t handle = 0;
  std::uint64_t gl_context = 0;
  Flaw flaw = Flaw::none;  ///< Of a GL object that was to be registered.
};

/// A launch, copy or wait failed.
struct Faulted {
  std::uint32_t code = 0;
};

using Payload =
    std::variant<Started, NotStarted, CallFailed, Shared, Unshared, Promised, Exposed, Listed, Acquired,
                 Released, Launched, Copied, Waited, Flushed, Transferred, Submitted, Presented, Slept,
                 SharedUnseen, Stamped, ClockRead, Worked, RunsPython, OnDevices, Refused, Faulted>;

struct Event {
  std::uint32_t process = 0;
  std::uint32_t thread = 0;
  Payload payload;
};
static_assert(std::is_trivially_copyable_v<Event>, "it crosses processes in shared memory");

}  // namespace interopbench::tracer
