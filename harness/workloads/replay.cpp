// A user's own frame, step by step. It keeps that program's flushes, waits and CPU time, and adds only the
// submit without which an acquire would wait for ever.

#include <cmath>

#include "catalog/rewrites.hpp"
#include "measure/pattern_writer.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

/// One of the frame's surfaces, in each slot of the ring.
struct Item {
  /// What one side has written and the other has yet to check.
  struct Unread {
    Side writer;
    std::uint32_t seed;
    Extent corner;
  };

  SharedPool* pool = nullptr;  ///< Null where no step names it.
  CudaPool* linear = nullptr;  ///< The other end of its copies.
  std::optional<PatternWriter> writer;
  std::vector<std::optional<Unread>> unread;
  std::size_t acquired_by = 0;  ///< A step.
};

/// What a step needs, made beforehand so that a frame allocates nothing.
struct Prepared {
  Touches touches;
  std::vector<std::vector<SharedSurface*>> surfaces;  ///< Those that it names or touches, by slot.
  Work work = Work::draw;
  Lease lease;
};

class Replay final : public Workload {
 public:
  Replay(CaseContext& context, const Case& spec)
      : Workload(context, spec),
        user_(rewritten(*spec.frame, spec.method).value()),
        has_no_hand_off_(route_named(spec.route).runs_in_queue()),
        keeps_call_times_(user_.route.empty() ||
                          route_named(user_.route).backend() == route_named(spec.route).backend()),
        items_(user_.surfaces.size()),
        steps_(user_.steps.size()) {
    std::vector<Touches> touches = touches_of(user_);
    for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i].touches = std::move(touches[i]);
    for (std::size_t surface = 0; surface < items_.size(); ++surface) reserve(context, surface);
    if (has_no_hand_off_ && user_.has(Action::copy))
      resources_.note("a Vulkan queue has no cudaMemcpy, so kernels do the copies");
    if (user_.watched && !keeps_call_times_ && user_.has(Action::readback))
      resources_.note(
          "its trips through the host are our own plain copies, and today's take your program's times");
  }

  void prepare() override {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      Prepared& step = steps_[i];
      SurfaceList all = user_.steps[i].surfaces;
      for (const SurfaceList* list : {&step.touches.reads, &step.touches.writes}) {
        for (const std::size_t surface : *list) add_once(all, surface);
      }
      step.surfaces.resize(spec_.in_flight);
      for (const std::size_t surface : all) {
        for (std::size_t slot = 0; slot < spec_.in_flight; ++slot)
          step.surfaces[slot].push_back(&items_[surface].pool->surface(slot));
        if (user_.surfaces[surface].cuda_writes()) step.work = step.work | Work::compute;
        if (items_[surface].writer) step.work = step.work | items_[surface].writer->work();
      }
    }
  }

  void run(const HandOff& hand_off) override {
    slot_ = hand_off.first;
    due_ = Clock::now();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = user_.steps[i];
      if (step.is(Action::cuda) || step.is_copy()) {
        run_cuda(step, steps_[i]);
      } else if (step.is(Action::draw)) {
        run_draw(step, steps_[i]);
      } else if (step.is(Action::flush, Action::present)) {
        frame_.flush();
      } else if (!frame_.is_baseline()) {
        run_call(step, i);
      }
    }
    if (frame_.is_baseline()) frame_.flush();
  }

  [[nodiscard]] bool acquires_ahead() const override {
    return user_.has(Action::acquire_ahead) && !has_no_hand_off_;
  }
  Surfaces surfaces_of(const HandOff& hand_off) override { return steps_.back().surfaces[hand_off.first]; }
  [[nodiscard]] bool has_turns() const override { return false; }

  [[nodiscard]] std::uint64_t payload_bytes() const override {
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < items_.size(); ++i)
      bytes += items_[i].pool != nullptr ? user_.surfaces[i].desc().bytes() : 0;
    return bytes;
  }

 private:
  void reserve(CaseContext& context, std::size_t index) {
    const FrameSurface& surface = user_.surfaces[index];
    std::size_t turns = 0;
    std::size_t writes = 0;
    bool is_copied = false;
    bool knows_trip = keeps_call_times_ && user_.watched;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = user_.steps[i];
      const bool is_named = contains(step.surfaces, index);
      if (is_named && step.is_host_copy() && step.ms == 0) knows_trip = false;
      turns += is_named && step.is(Action::acquire, Action::readback) ? 1 : 0;
      writes += (is_named && step.is(Action::readback)) || contains(steps_[i].touches.writes, index) ? 1 : 0;
      is_copied = is_copied || (is_named && step.is_copy());
      items_[index].unread.resize(is_named ? spec_.in_flight : items_[index].unread.size());
    }
    Item& item = items_[index];
    if (item.unread.empty()) return;
    if (!surface.is_shared() && has_no_hand_off_)
      refuse("a Vulkan queue has no cudaMemcpy, which a trip through the host needs");
    SurfaceDesc desc = surface.desc();
    if (!surface.cuda_writes()) desc.access = Access::read_only;
    if (!surface.cuda_reads() && writes == turns) desc.access = Access::write_discard;
    // Pageable copies vary by a quarter between processes. Pinned ones are fast enough to be drawn out to the
    // program's own times.
    resources_.stage_through_pageable(surface.through == Through::host && !knows_trip);
    item.pool = &resources_.reserve_shared(
        surface.is_shared() ? graphics_.device() : graphics_.staged_device(), {desc}, spec_.in_flight);
    if (is_copied) item.linear = &resources_.reserve_cuda(linear_descs_for({surface.desc()}), 1);
    if (surface.cuda_writes()) resources_.require_pass(Pass::check, desc);
    if (surface.cuda_reads())
      item.writer.emplace(context, Descs{surface.desc()}, desc.resource == Resource::buffer, 1);
  }

  /// The calls that stand for the program's own are part of its CPU time, so they do not add to it.
  void spend(double ms) {
    due_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double, std::milli>(ms));
    while (!frame_.is_baseline() && Clock::now() < due_) {
    }
  }

  std::uint32_t note_write(std::size_t surface, Side side, Extent corner) {
    const std::uint32_t seed = pattern_word(++writes_, 1, 1, 1);
    items_[surface].unread[slot_] = {side, seed, corner};
    return seed;
  }

  std::optional<Item::Unread> take_unread(std::size_t surface, Side reader) {
    std::optional<Item::Unread>& unread = items_[surface].unread[slot_];
    // Alone, a side does the same checks, whose outcome is dropped.
    if (frame_.is_baseline()) return Item::Unread{reader, 0, user_.surfaces[surface].desc().part_extent(0)};
    return unread && unread->writer != reader ? std::exchange(unread, {}) : std::nullopt;
  }

  void touch_from_cuda(const Step& step, const Lease& lease, std::size_t surface, bool writes) {
    Item& item = items_[surface];
    const SurfaceDesc desc = user_.surfaces[surface].desc();
    const Copier copier = step.is(Action::copy) && !has_no_hand_off_ ? Copier::memcpy : Copier::kernel;
    const std::optional<Item::Unread> unread = writes ? std::nullopt : take_unread(surface, Side::cuda);
    const std::uint32_t seed = writes ? note_write(surface, Side::cuda, {}) : 0;
    for (std::uint32_t i = 0; i < desc.part_count(); ++i) {
      const Part part = desc.part(i);
      const View shared = frame_.view(lease, item.pool->surface(slot_), part);
      const View own = step.is_copy() ? part_in((*item.linear)[0], desc, part) : shared;
      if (writes) kernels_.fill(own, desc.format, part_seed(seed, part));
      kernels_.barrier();
      if (step.is_copy()) kernels_.copy(copier, writes ? shared : own, writes ? own : shared);
      kernels_.barrier();
      if (unread)
        kernels_.check(own.corner(unread->corner), desc.format, part_seed(unread->seed, part),
                       verifier_.checks_every_texel());
      kernels_.barrier();
    }
  }

  void check_from_graphics(std::size_t surface) {
    if (const auto unread = take_unread(surface, Side::graphics))
      verifier_.check(items_[surface].pool->resource(slot_), unread->seed);
  }

  /// The program's own drawing into it is in the load, so a timed frame draws only enough to check.
  void write_from_graphics(std::size_t surface) {
    constexpr std::uint32_t side = 16;
    GraphicsResource& target = items_[surface].pool->resource(slot_);
    const Extent size = target.desc().part_extent(0);
    if (verifier_.checks_every_texel() || target.desc().resource != Resource::texture2d)
      return items_[surface].writer->write(target, 0, note_write(surface, Side::graphics, size));
    const Extent corner{std::min(size.width, side), std::min(size.height, side), 1};
    PassConstants constants =
        pass_constants(target.desc(), {}, part_seed(note_write(surface, Side::graphics, corner), {}));
    constants.size = corner;
    graphics_.render(target, constants);
  }

  void launch_load(const Step& step, Side side) {
    // Enough launches to keep to the program's times, and few enough that their own cost stays small.
    const double spread = std::min(std::ceil(step.launch_ms / 0.04) + 1, 8.0);
    const auto launches =
        static_cast<std::uint32_t>(std::max(std::ceil(step.ms / shape_of(side).launch_ms), spread));
    const std::uint32_t at_once = step.launch_ms > 0 ? 1 : launches;
    for (std::uint32_t done = 0; done < launches; done += at_once) {
      if (done > 0) spend(step.launch_ms / (launches - 1));
      load_of(side).launch(step.ms / launches, at_once);
    }
  }

  void run_cuda(const Step& step, Prepared& prepared) {
    const auto work = [&](const Lease* own) {
      const auto lease = [&](std::size_t surface) -> const Lease& {
        return own != nullptr ? *own : steps_[items_[surface].acquired_by].lease;
      };
      for (const std::size_t surface : prepared.touches.reads)
        touch_from_cuda(step, lease(surface), surface, false);
      if (step.is(Action::cuda)) launch_load(step, Side::cuda);
      for (const std::size_t surface : prepared.touches.writes)
        touch_from_cuda(step, lease(surface), surface, true);
    };
    if (has_no_hand_off_)
      return frame_.with_cuda(prepared.surfaces[slot_], [&](const Lease& lease) { work(&lease); });
    frame_.with_kernels([&] { work(nullptr); });
  }

  void run_draw(const Step& step, Prepared& prepared) {
    frame_.with_graphics(prepared.surfaces[slot_], prepared.work, [&] {
      for (const std::size_t surface : prepared.touches.reads) check_from_graphics(surface);
      launch_load(step, Side::graphics);
      for (const std::size_t surface : prepared.touches.writes) write_from_graphics(surface);
    });
  }

  /// A staged device copies CUDA's half of a trip towards graphics in the release and graphics' half in the
  /// use. Towards CUDA it copies both in the acquire, so here the readback has it all.
  void run_host_copy(const Step& step, std::size_t surface) {
    const FrameSurface& about = user_.surfaces[surface];
    SharedPool& pool = *items_[surface].pool;
    const Surfaces one = pool.groups(slot_, 1);
    if (step.is(Action::upload)) {
      if (about.cuda_writes())
        frame_.with_graphics(pool.device(), one, Work::compute, [&] { check_from_graphics(surface); });
      return;
    }
    if (about.cuda_reads())
      frame_.with_graphics(pool.device(), one, items_[surface].writer->work(),
                           [&] { write_from_graphics(surface); });
    Lease lease = frame_.acquire(pool.device(), one);
    frame_.with_kernels([&] { touch_from_cuda(step, lease, surface, about.cuda_writes()); });
    frame_.release(lease, one);
  }

  void release(const Step& step) {
    for (const std::size_t surface : step.surfaces) {
      const std::size_t acquire = items_[surface].acquired_by;
      if (user_.steps[acquire].surfaces.front() == surface)
        frame_.release(steps_[acquire].lease, steps_[acquire].surfaces[slot_]);
    }
  }

  /// The steps that a side alone does not have.
  void run_call(const Step& step, std::size_t index) {
    if (step.is(Action::cpu)) return spend(step.ms);
    if (step.is(Action::wait_for_cuda)) frame_.wait_for(Side::cuda);
    if (step.is(Action::wait_for_graphics)) frame_.wait_for(Side::graphics);
    if (step.is(Action::readback)) {
      // It would wait anyway, and that wait is no part of its own time.
      const FrameSurface& first = user_.surfaces[step.surfaces.front()];
      if (first.through == Through::host) frame_.wait_for(first.cuda_writes() ? Side::cuda : Side::graphics);
    }
    if (step.is(Action::acquire) && !has_no_hand_off_) {
      steps_[index].lease = frame_.acquire(graphics_.device(), steps_[index].surfaces[slot_]);
      for (const std::size_t surface : step.surfaces) items_[surface].acquired_by = index;
    }
    if (step.is(Action::release) && !has_no_hand_off_) release(step);
    if (!step.is(Action::upload)) due_ = Clock::now();
    for (const std::size_t surface : step.surfaces) {
      if (step.is_host_copy()) run_host_copy(step, surface);
      if (!step.is(Action::reregister) || has_no_hand_off_) continue;
      frame_.flush();
      graphics_.device().reconnect(items_[surface].pool->surface(slot_));
    }
    if (keeps_call_times_) spend(step.ms);
  }

  const UserFrame user_;
  const bool has_no_hand_off_;
  /// What the program's copies and registrations took says nothing of another API's.
  const bool keeps_call_times_;
  std::vector<Item> items_;
  std::vector<Prepared> steps_;
  std::size_t slot_ = 0;
  std::uint32_t writes_ = 0;
  Clock::time_point due_;
};

}  // namespace

const WorkloadInfo& replay_workload() {
  static const WorkloadInfo row{.name = "replay",
                                .summary = "a user's own frame",
                                .methods = {unchanged_method},
                                .axes = {"resource", "in-flight", "hz"},
                                .make = make_workload<Replay>};
  return row;
}

}  // namespace interopbench::harness
