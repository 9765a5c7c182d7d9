#include "catalog/rewrites.hpp"

#include <functional>
#include <tuple>
#include <utility>

namespace interopbench::harness {
namespace {

using Steps = std::vector<Step>;

void append(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

template <class Test>
bool any_surface(const UserFrame& frame, const SurfaceList& list, Test test) {
  return std::any_of(list.begin(), list.end(),
                     [&](std::size_t surface) { return std::invoke(test, frame.surfaces[surface]); });
}

bool share(UserFrame& frame) {
  if (!frame.has(Action::readback)) return false;
  Steps steps;
  bool follows_trip = false;
  for (const Step& step : frame.steps) {
    // The wait for CUDA's half of the trip goes with it.
    if (!step.is_host_copy() && !(follows_trip && step.is(Action::wait_for_cuda))) steps.push_back(step);
    if (!step.is(Action::cpu)) follows_trip = false;
    if (!step.is_host_copy()) continue;
    SurfaceList cudas = step.surfaces;
    std::erase_if(cudas, [&](std::size_t surface) {
      return frame.surfaces[surface].cuda_writes() != step.is(Action::readback);
    });
    follows_trip = !cudas.empty();
    if (follows_trip)
      append(steps, {{Action::acquire, 0, cudas}, {Action::copy, 0, cudas}, {Action::release, 0, cudas}});
  }
  frame.steps = steps;
  for (FrameSurface& surface : frame.surfaces) surface.through = Through::sharing;
  if (!frame.has(Action::draw)) frame.steps.insert(frame.steps.begin(), {Action::draw});
  return true;
}

bool register_once(UserFrame& frame) {
  return std::erase_if(frame.steps, [](const Step& step) { return step.is(Action::reregister); }) > 0;
}

/// Gathers hand-offs into one, and moves the drawing between them out.
class Merger {
 public:
  explicit Merger(const UserFrame& frame) : frame_(frame) {
    for (const Step& step : frame.steps) take(step);
    close();
  }

  Steps steps;
  /// False where something that must lie between turns comes while another surface is held.
  bool can_merge = true;

 private:
  [[nodiscard]] static bool draws(const Steps& steps) {
    return std::any_of(steps.begin(), steps.end(), [](const Step& step) { return step.is(Action::draw); });
  }

  /// Whether the acquire plainly needs drawing that needs the turns so far, or overwrites what that drawing
  /// needs.
  [[nodiscard]] bool depends_on_drawing(const Step& acquire) const {
    if (!draws(outside_)) return false;
    const auto takes = [&](std::size_t surface) { return contains(acquire.surfaces, surface); };
    const auto reads_again = [&](std::size_t surface) {
      return takes(surface) && frame_.surfaces[surface].cuda_reads();
    };
    return (has_written() && any_surface(frame_, acquire.surfaces, &FrameSurface::cuda_reads)) ||
           std::all_of(surfaces_.begin(), surfaces_.end(), takes) ||
           std::any_of(surfaces_.begin(), surfaces_.end(), reads_again);
  }

  /// Whether the turn that starts here copies over texels that an earlier copy made for some drawing.
  [[nodiscard]] bool overwrites_drawn(const Step& acquire) const {
    if (!draws(outside_) && !draws(after_)) return false;
    const auto was_filled = [this](std::size_t surface) {
      return frame_.surfaces[surface].cuda_writes() &&
             std::any_of(inside_.begin(), inside_.end(),
                         [&](const Step& it) { return it.is_copy() && contains(it.surfaces, surface); });
    };
    for (const Step* step = &acquire; !step->is(Action::release); ++step) {
      if (step->is_copy() && std::any_of(step->surfaces.begin(), step->surfaces.end(), was_filled))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool has_written() const {
    return any_surface(frame_, surfaces_, &FrameSurface::cuda_writes);
  }

  void take(const Step& step) {
    const bool parts_turns =
        step.is_host_copy() || step.is(Action::reregister) ||
        (step.is(Action::acquire) && (depends_on_drawing(step) || (held_ == 0 && overwrites_drawn(step))));
    if ((parts_turns || step.is(Action::draw)) && held_ > 0) can_merge = false;
    if (parts_turns && held_ == 0) close();
    if (step.is(Action::acquire)) {
      // Drawing that cannot need these turns goes before them, and any other after.
      for (const Step& between : std::exchange(outside_, {})) {
        const bool is_graphics =
            between.is(Action::draw, Action::flush, Action::present, Action::wait_for_graphics);
        (surfaces_.empty() ? steps : (!is_graphics ? inside_ : (has_written() ? after_ : steps)))
            .push_back(between);
      }
      for (const std::size_t surface : step.surfaces) add_once(surfaces_, surface);
      held_ += step.surfaces.size();
    } else if (step.is(Action::release)) {
      held_ -= step.surfaces.size();
    } else {
      (held_ > 0 ? inside_ : outside_).push_back(step);
    }
  }

  void close() {
    if (!surfaces_.empty()) {
      steps.push_back({Action::acquire, 0, surfaces_});
      append(steps, std::exchange(inside_, {}));
      steps.push_back({Action::release, 0, std::exchange(surfaces_, {})});
    }
    append(steps, std::exchange(after_, {}));
    append(steps, std::exchange(outside_, {}));
  }

  const UserFrame& frame_;
  SurfaceList surfaces_;
  std::size_t held_ = 0;
  Steps inside_;
  Steps after_;
  Steps outside_;  ///< Since the last release.
};

bool one_hand_off(UserFrame& frame) {
  const Merger merger(frame);
  return merger.can_merge && std::exchange(frame.steps, merger.steps).size() > merger.steps.size();
}

/// Of the like textures that the frame's only acquire takes.
bool atlas(UserFrame& frame) {
  constexpr std::uint32_t longest_side = 16'384;
  const auto is_acquire = [](const Step& step) { return step.is(Action::acquire); };
  if (std::count_if(frame.steps.begin(), frame.steps.end(), is_acquire) != 1) return false;
  const auto kind = [&](std::size_t index) {
    const FrameSurface& it = frame.surfaces[index];
    return std::tuple(it.resource, it.format, it.size.width, it.size.height, it.direction);
  };
  SurfaceList tiles;
  const SurfaceList all = std::find_if(frame.steps.begin(), frame.steps.end(), is_acquire)->surfaces;
  for (const std::size_t first : all) {
    SurfaceList like = all;
    std::erase_if(like, [&](std::size_t other) { return kind(other) != kind(first); });
    if (like.size() > tiles.size() && frame.surfaces[first].resource == Resource::texture2d) tiles = like;
  }
  if (tiles.size() < 2 || frame.has(Action::reregister)) return false;
  Extent& size = frame.surfaces[tiles.front()].size;
  const auto count = static_cast<std::uint32_t>(tiles.size());
  const std::uint32_t rows = std::clamp(longest_side / size.height, 1U, count);
  size = {size.width * ((count + rows - 1) / rows), size.height * rows, 1};
  bool is_copied = false;
  for (Step& step : frame.steps) {
    const bool has_tile =
        std::erase_if(step.surfaces, [&](std::size_t surface) { return contains(tiles, surface); }) > 0;
    if (has_tile && !(step.is_copy() && std::exchange(is_copied, true)))
      step.surfaces.push_back(tiles.front());
  }
  std::erase_if(frame.steps, [](const Step& step) { return step.is_copy() && step.surfaces.empty(); });
  return size.width <= longest_side;
}

bool kernel_copy(UserFrame& frame) {
  const auto is_large_array = [](const FrameSurface& it) {
    return it.resource != Resource::buffer && it.desc().bytes() >= 1'000'000;
  };
  bool changed = false;
  for (Step& step : frame.steps) {
    if (!step.is(Action::copy) || !any_surface(frame, step.surfaces, is_large_array)) continue;
    step.action = Action::kernel_copy;
    changed = true;
  }
  return changed;
}

bool acquire_early(UserFrame& frame) {
  // The CPU's last moments before a launch are a part of making it.
  constexpr double longest_lead_in_ms = 0.15;
  bool changed = false;
  for (auto acquire = frame.steps.begin(); acquire != frame.steps.end(); ++acquire) {
    if (!acquire->is(Action::acquire)) continue;
    // Drawing that the acquire flushes goes with it, but never above a wait for what it may need.
    auto moved = acquire;
    while (moved != frame.steps.begin() && std::prev(moved)->is(Action::draw)) --moved;
    auto first = moved;
    const auto may_pass = [&](const Step& step) {
      return step.is(Action::cpu, Action::cuda) || (step.is(Action::wait_for_cuda) && moved == acquire);
    };
    for (auto step = moved; step != frame.steps.begin() && may_pass(*std::prev(step));) {
      if ((--step)->is(Action::cuda)) first = step;
    }
    if (first == moved) continue;
    if (first != frame.steps.begin() && std::prev(first)->is(Action::cpu) &&
        std::prev(first)->ms < longest_lead_in_ms)
      --first;
    std::rotate(first, moved, std::next(acquire));
    changed = true;
  }
  return changed;
}

bool acquire_ahead(UserFrame& frame) {
  acquire_early(frame);
  const auto first = std::find_if(frame.steps.begin(), frame.steps.end(),
                                  [](const Step& step) { return !step.is(Action::cpu); });
  if (!first->is(Action::acquire) || frame.has(Action::acquire_ahead)) return false;
  frame.steps.push_back({Action::acquire_ahead, 0, first->surfaces});
  return true;
}

bool wait_cpu(UserFrame& frame) {
  // Less never fills a time slice.
  constexpr double least_ms = 1;
  Steps steps;
  double unawaited_ms = 0;
  for (const Step& step : frame.steps) {
    if (step.is(Action::release) && unawaited_ms >= least_ms) steps.push_back({Action::wait_for_cuda});
    if (step.is(Action::release, Action::wait_for_cuda)) unawaited_ms = 0;
    if (step.is(Action::cuda)) unawaited_ms += step.ms;
    steps.push_back(step);
  }
  return std::exchange(frame.steps, steps).size() < steps.size();
}

}  // namespace

std::span<const Rewrite> rewrites() {
  static const auto table = std::to_array<Rewrite>({
      {"share", share, false, "share what now goes through the host",
       "the data must be on the GPU in the surface's format",
       "image = gl.Device().adopt_texture(texture)  # once\n"
       "image.write(tensor)  # in place of .cpu() and the upload; image.read(out) is the reverse"},
      {"register-once", register_once, false, "register each surface once",
       "you must register it again after a resize",
       "image = device.adopt_texture(texture)  # before the loop, and after a resize"},
      {"one-hand-off", one_hand_off, false, "hand all surfaces over in one call each way",
       "the drawing must move out of that turn, so no kernel may need what was drawn in between, nor "
       "overwrite what that drawing needs, which a frame's steps cannot show",
       "with device.acquire(*surfaces):\n    ...  # all the kernels; device.read(images, out=batch) is one "
       "launch"},
      {"atlas", atlas, false, "put the like textures into one atlas",
       "kernels and shaders must address a part of the atlas",
       "device.adopt_texture(atlas)  # tiles one above the other; read it into batch.view(-1, width, "
       "channels)"},
      {"kernel-copy", kernel_copy, false, "copy with a kernel in place of cudaMemcpy",
       "this saving is a lower bound, since that kernel may also replace your converting kernels",
       "image.write(tensor, layout=\"chw\")  # converts and copies in one kernel", "method"},
      {"acquire-early", acquire_early, true, "acquire just before the frame's first kernel", "",
       "with device.acquire(image):\n    image.write(net(rays))  # the network runs inside"},
      {"acquire-ahead", acquire_ahead, true,
       "acquire the next frame's surfaces when this frame has been shown",
       "graphics cannot touch those surfaces between frames without a hand-off",
       "device.acquire_ahead(image)  # after the draw and the swap"},
      {"wait-cpu", wait_cpu, true, "call cudaStreamSynchronize just before handing back",
       "that thread does nothing else while the kernels run, and the wait slows a frame that does not stall",
       "device = gl.Device(wait=\"cpu\")  # the default; or torch.cuda.synchronize() before your own unmap"},
  });
  return table;
}

bool reorders_drawing(const UserFrame& frame, std::string_view method) {
  const auto work_of = [&frame](const Names& names) {
    std::vector<Action> work;
    const UserFrame changed = rewritten(frame, method_of(names)).value_or(frame);
    for (const Step& step : changed.steps) {
      if (step.is(Action::cuda, Action::draw)) work.push_back(step.action);
    }
    return work;
  };
  Names others = rewrites_in(method);
  std::erase_if(others, [](std::string_view name) { return name.starts_with("acquire-"); });
  return work_of(others) != work_of(rewrites_in(method));
}

Names rewrites_in(std::string_view method) {
  return method == unchanged_method ? Names{} : split(method, '+');
}

std::string method_of(const Names& names) {
  Names ordered = names_of(rewrites());
  std::erase_if(ordered, [&](std::string_view name) { return !contains(names, name); });
  return ordered.empty() ? std::string(unchanged_method) : join(ordered, "+");
}

std::optional<UserFrame> rewritten(UserFrame frame, std::string_view method) {
  const Names names = rewrites_in(method);
  if (method_of(names) != method) return {};
  for (const std::string_view name : names) {
    if (!row_named(rewrites(), name).apply(frame)) return {};
  }
  // A rewrite may have changed what the frame starts with.
  const auto first = std::find_if(frame.steps.begin(), frame.steps.end(),
                                  [](const Step& step) { return step.is(Action::acquire); });
  if (!names.empty() && frame.has(Action::acquire_ahead) && first != frame.steps.end())
    frame.steps.back().surfaces = first->surfaces;
  return frame;
}

}  // namespace interopbench::harness
