#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

/// What the tracer records in a watched process. Times are nanoseconds of CLOCK_MONOTONIC unless said
/// otherwise.
namespace interopbench::tracer {

enum class Kind : std::uint8_t {
  started,        ///< CUDA has loaded the tracer, and CUPTI reports.
  not_started,    ///< `count` is an Obstacle, and `text` CUPTI's error.
  graphics_seen,  ///< A copy was called with a GL context current.
  renderer,       ///< Comes before a failed GL call: `text` is the current context's, and `count` 1 if it is
                  ///< NVIDIA's.
  failed_call,  ///< `text` is the function, `count` its error, and `context` the GL context that was current.
  registered,   ///< Or imported. `key` is the handle, and `stamp` the GL object's name.
  described,    ///< The imported memory `key` was mapped with this `shape`.
  unregistered,
  acquired,  ///< A map, or a wait for a semaphore: `count` handles, of which `key` is the first.
  launched,  ///< The first launch or copy after an `acquired` or `released`.
  released,
  presented,
  submitted,  ///< A Vulkan submit. Its end is the stamp after `stamp`, and it waits for `count` semaphores.
  stamp,      ///< `begin` is graphics' clock at the stamp numbered `key`.
  clock,      ///< Graphics' clock read `key` at some moment from `begin` to `end`.
  work,       ///< A kernel, copy or memset ran. `count` is its stream, and `key` tells like kernels.
};

enum class Obstacle : std::uint8_t { no_cupti, other_profiler, cupti_failed };
enum class Api : std::uint8_t { none, gl, vulkan };
enum class Copy : std::uint8_t { none, to_array, from_array, to_host, from_host };
enum class Object : std::uint8_t {
  unknown,
  semaphore,
  buffer,
  texture2d,
  texture3d,
  array,
  cube,
  renderbuffer
};
enum class Number : std::uint8_t { other, normalized, integer, floating };

struct Shape {
  Object object = Object::unknown;
  Number number = Number::other;
  std::uint8_t channels = 0;
  std::uint8_t bits = 0;  ///< Of the first channel.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t depth = 0;
  std::uint64_t bytes = 0;  ///< Of a buffer, an import or a copy.

  friend auto operator<=>(const Shape&, const Shape&) = default;
};

struct Event {
  Kind kind = Kind::started;
  Api api = Api::none;  ///< Of a registration or hand-off: `gl` for a map, and `vulkan` for imports.
  Copy copy = Copy::none;
  std::uint8_t device = 0;
  std::uint32_t process = 0;
  std::uint32_t correlation = 0;  ///< CUPTI numbers calls in their order, and work has its call's number.
  std::uint32_t count = 0;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::uint64_t key = 0;
  std::uint64_t context = 0;
  std::uint64_t stamp = 0;  ///< The number of a GPU timestamp in graphics' queue, or zero.
  Shape shape = {};
  std::array<char, 48> text = {};

  void set_text(std::string_view words) { words.copy(text.data(), text.size()); }
  [[nodiscard]] std::string_view words() const {
    return {text.data(), static_cast<std::size_t>(std::find(text.begin(), text.end(), '\0') - text.begin())};
  }
};

}  // namespace interopbench::tracer
