#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "interopbench/surface_desc.hpp"

/// A program's frame as data, which docs/frames.md describes. Times are milliseconds.
namespace interopbench::harness {

inline constexpr std::size_t max_steps = 4096;
inline constexpr std::size_t max_frame_surfaces = 1024;
inline constexpr double max_frame_bytes = 4e9;
/// Of the surfaces that a frame's steps acquire and copy, counted each time.
inline constexpr double max_frame_traffic = 16e9;
/// Of CUDA's work, of drawing and of the CPU's time, each over the whole frame.
inline constexpr double max_frame_ms = 500;

enum class Direction : std::uint8_t { to_graphics, to_cuda, both };
inline constexpr std::array<std::string_view, 3> surface_direction_names{"to-graphics", "to-cuda", "both"};

enum class Through : std::uint8_t { sharing, host, pinned_host };
inline constexpr std::array<std::string_view, 3> through_names{"sharing", "host", "pinned-host"};

struct FrameSurface {
  std::string name;
  Resource resource = Resource::texture2d;
  Format format = Format::rgba8;
  Extent size = {1920, 1080, 1};
  Direction direction = Direction::to_graphics;
  Through through = Through::sharing;

  [[nodiscard]] SurfaceDesc desc() const { return {resource, format, size}; }
  [[nodiscard]] bool is_shared() const { return through == Through::sharing; }
  [[nodiscard]] bool cuda_writes() const { return direction != Direction::to_cuda; }
  [[nodiscard]] bool cuda_reads() const { return direction != Direction::to_graphics; }
};

// clang-format off
enum class Action : std::uint8_t {
  cpu, cuda, draw, flush, present, wait_for_cuda, wait_for_graphics,
  // These name surfaces.
  acquire, release, acquire_ahead, copy, kernel_copy, reregister, readback, upload,
};
inline constexpr std::array<std::string_view, 15> action_names{
    "cpu", "cuda", "draw", "flush", "present", "wait-for-cuda", "wait-for-graphics",
    "acquire", "release", "acquire-ahead", "copy", "kernel-copy", "register", "readback", "upload"};
// clang-format on

/// Places in a frame's list of surfaces.
using SurfaceList = std::vector<std::size_t>;

struct Step {
  Action action;
  double ms = 0;
  SurfaceList surfaces = {};
  double launch_ms = 0;  ///< From the first of a `cuda` step's launches to its last.

  template <class... Actions>
  [[nodiscard]] bool is(Actions... actions) const {
    return ((action == actions) || ...);
  }
  [[nodiscard]] std::string_view name() const { return action_names.at(static_cast<std::size_t>(action)); }
  [[nodiscard]] bool names_surfaces() const { return action >= Action::acquire; }
  [[nodiscard]] bool is_copy() const { return is(Action::copy, Action::kernel_copy); }
  [[nodiscard]] bool is_host_copy() const { return is(Action::readback, Action::upload); }
  [[nodiscard]] bool is_wait() const { return is(Action::wait_for_cuda, Action::wait_for_graphics); }
  [[nodiscard]] bool takes_ms() const { return action <= Action::draw || action >= Action::reregister; }
};

/// What `watch` measured of the frame, to hold a replay against.
struct WatchedTimes {
  double busy_ms = 0;  ///< The frame, less any wait for the next to be due.
  double cuda_ms = 0;
  double graphics_ms = 0;
  double sharing_ms = 0;
  std::string limit = {};
  bool graphics_is_bound = false;
};

struct UserFrame {
  std::string route = {};  ///< Empty where the file names none.
  double hz = 0;
  bool precompiled = false;  ///< Some kernels are a library's.
  std::vector<FrameSurface> surfaces = {};
  std::vector<Step> steps = {};
  std::optional<WatchedTimes> watched = {};
  bool python = false;  ///< Its advice shows code in that language.

  [[nodiscard]] double total_ms(Action action) const;
  [[nodiscard]] bool has(Action action) const;
  /// Whether the CPU ever waits for the GPU.
  [[nodiscard]] bool waits() const;
  /// For how long the GPU would wait for the CPU if sharing were free.
  [[nodiscard]] double idle_ms(bool is_paced) const;
  /// Eight hexadecimal digits that stand for the surfaces and steps. Stored case ids hold it, so it is
  /// frozen.
  [[nodiscard]] std::string digest() const;
};

/// Throws UsageError, with the step's number, for a frame that cannot run or is past a limit.
void require_possible(const UserFrame& frame);

/// The surfaces that a step checks and those that it writes, so that every pixel which crosses is verified.
struct Touches {
  SurfaceList reads;
  SurfaceList writes;
};

/// One for each step of a frame whose acquires and releases match.
[[nodiscard]] std::vector<Touches> touches_of(const UserFrame& frame);

}  // namespace interopbench::harness
