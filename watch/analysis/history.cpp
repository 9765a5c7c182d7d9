#include "watch/analysis/history.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr std::size_t max_calls = 1 << 15;
/// The GPU's times of a call have come by the time that this many more have.
constexpr std::size_t unsettled_calls = 1 << 12;
/// One graph's launch can be thousands of kernels.
constexpr std::size_t max_work = 1 << 16;
constexpr std::size_t max_threads = 256;
/// A clock that took longer to read cannot place graphics' stamps among CUDA's work.
constexpr std::int64_t longest_clock_read = 200'000;

double micros(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

std::optional<std::uint32_t> correlation_of(const Call& call) {
  if (const auto* launch = call.as<tracer::Launched>()) return launch->correlation;
  if (const auto* copy = call.as<tracer::Copied>()) return copy->correlation;
  return {};
}

}  // namespace

Call& History::add_call(const tracer::Event& event, tracer::Span span) {
  if (calls_.size() == max_calls) pass_on(false);
  Call& call = calls_.emplace_back(Call{event.payload, {micros(span.begin), micros(span.end)}, event.thread});
  call.slept_us = std::exchange(threads_[event.thread].slept_us, 0);
  if (!call.is<tracer::Shared, tracer::Unshared>()) call.inventory = registry_.inventory();
  call.handles = registry_.handles();
  return call;
}

void History::add_hand_off(Call& call) {
  for (const std::uint64_t handle : std::exchange(threads_[call.thread].listed, {})) {
    Registry::Entry* entry = registry_.with_handle(handle);
    if (entry == nullptr) continue;
    entry->is_mapped = call.is<tracer::Acquired>();
    call.surfaces.push_back(entry->surface);
  }
}

void History::add_copy(Call& call, const tracer::Copied& copy) {
  const Registry::Entry* written = registry_.holding(copy.to);
  const Registry::Entry* entry = written != nullptr ? written : registry_.holding(copy.from);
  if (entry == nullptr) return;
  // An address may be another allocation's once its buffer is unmapped. An array is never.
  const bool is_unmapped = !entry->is_mapped && !entry->surface->is_imported;
  if (is_unmapped && entry->surface->shape.object == tracer::Object::buffer) return;
  call.surfaces = {entry->surface};
  call.writes_surface = written != nullptr;
  call.touches_unmapped = is_unmapped;
}

void History::add(const tracer::Event& event) {
  if (threads_.size() > max_threads) threads_.erase(threads_.begin());
  std::visit(
      [&]<class Payload>(const Payload& payload) {
        if constexpr (std::is_same_v<Payload, tracer::Worked>) {
          work_.push_back({{micros(payload.ran.begin), micros(payload.ran.end)}, payload});
          if (work_.size() >= max_work) pass_on(false);
        } else if constexpr (std::is_same_v<Payload, tracer::ClockRead>) {
          const auto [begin, end] = payload.call;
          if (end - begin < longest_clock_read)
            clock_offsets_[payload.api] = (begin + end) / 2 - static_cast<std::int64_t>(payload.reading);
        } else if constexpr (std::is_same_v<Payload, tracer::Stamped>) {
          if (const auto offset = clock_offsets_.find(payload.api); offset != clock_offsets_.end())
            stamps_[payload.number] = micros(static_cast<std::int64_t>(payload.reading) + offset->second);
          if (stamps_.size() > 3 * max_calls) stamps_.erase(stamps_.begin());
        } else if constexpr (std::is_same_v<Payload, tracer::Listed>) {
          threads_[event.thread].listed.push_back(payload.handle);
        } else if constexpr (std::is_same_v<Payload, tracer::Slept>) {
          threads_[event.thread].slept_us += micros(payload.nanoseconds);
        } else if constexpr (requires { registry_.note(payload); }) {
          registry_.note(payload);
        } else if constexpr (requires { payload.call; }) {
          Call& call = add_call(event, payload.call);
          if constexpr (std::is_same_v<Payload, tracer::Shared>) call.surfaces = {registry_.add(payload)};
          if constexpr (std::is_same_v<Payload, tracer::Unshared>)
            call.surfaces = {registry_.remove(payload.handle)};
          if constexpr (std::is_same_v<Payload, tracer::Copied>) add_copy(call, payload);
          if (call.is<tracer::Acquired, tracer::Released>()) add_hand_off(call);
          std::erase(call.surfaces, nullptr);
        }
      },
      event.payload);
}

void History::attach_work() {
  std::unordered_map<std::uint32_t, Call*> launches;
  for (Call& call : calls_) {
    if (const auto correlation = correlation_of(call)) launches[*correlation] = &call;
  }
  for (const CudaWork& work : std::exchange(work_, {})) {
    if (const auto found = launches.find(work.what.correlation); found != launches.end())
      found->second->work.push_back(work);
  }
}

void History::attach_stamps(Call& call) {
  call.lacks_times = correlation_of(call) && call.work.empty();
  const auto attach = [&](std::optional<double>& stamp, std::uint64_t number) {
    if (const auto found = stamps_.extract(number)) stamp = found.mapped();
    call.lacks_times = call.lacks_times || (number != 0 && !stamp);
  };
  std::visit(
      [&]<class Payload>(const Payload& payload) {
        if constexpr (requires { payload.stamps; }) {
          attach(call.first_stamp, payload.stamps.before);
          attach(call.last_stamp, payload.stamps.after);
        } else if constexpr (std::is_same_v<Payload, tracer::Submitted>) {
          attach(call.first_stamp, payload.begin);
          attach(call.last_stamp, payload.end);
          attach(call.stamp_before_waits, payload.before_waits);
        }
      },
      call.event);
}

void History::pass_on(bool is_last) {
  attach_work();
  const std::size_t settled = calls_.size() - (is_last ? 0 : std::min(unsettled_calls, calls_.size() / 4));
  const std::span ready = std::span(calls_).first(settled);
  for (Call& call : ready) attach_stamps(call);
  const std::size_t done = reader_(ready, is_last);
  calls_.erase(calls_.begin(), calls_.begin() + static_cast<std::ptrdiff_t>(done));
}

}  // namespace interopbench::harness::watch
