#include "watch/analysis/observer.hpp"

#include <tuple>

#include "support/text.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr std::size_t max_processes = 16;
constexpr std::size_t max_kinds_of_failure = 32;

auto importance(const Observer::Process& process) {
  return std::tuple(process.uses_cuda, process.hand_offs, process.graphics_events, process.events);
}

constexpr auto less_important = [](const auto& a, const auto& b) {
  return importance(*a.second) < importance(*b.second);
};

}  // namespace

Observer::Process& Observer::process_of(const Event& event) {
  if (const auto found = processes_.find(event.process); found != processes_.end()) return *found->second;
  if (processes_.size() == max_processes)
    processes_.erase(std::min_element(processes_.begin(), processes_.end(), less_important));
  return *(processes_[event.process] = std::make_unique<Process>());
}

void Observer::add(const Event& event) {
  Process& process = process_of(event);
  ++process.events;
  if (event.kind == Kind::released) ++process.hand_offs;
  if (event.api != Api::none) ++process.graphics_events;
  if (event.kind == Kind::launched) process.has_launched = true;
  if (event.kind == Kind::work) {
    if (std::exchange(process.has_work, true) && process.device != event.device)
      process.uses_several_devices = true;
    process.device = event.device;
  }
  if (event.kind == Kind::started) {
    process.uses_cuda = true;
  } else if (event.kind == Kind::not_started) {
    obstacle_ = obstacle_.value_or(event);
  } else if (event.kind == Kind::renderer) {
    process.foreign_renderer = event.count == 0 ? printable(event.words()) : "";
  } else if (event.kind == Kind::failed_call) {
    const FailedCall call{printable(event.words()), event.count, event.api == Api::gl && event.context == 0,
                          std::exchange(process.foreign_renderer, {})};
    if (failed_calls_.size() < max_kinds_of_failure || failed_calls_.contains(call)) ++failed_calls_[call];
  } else {
    process.sequencer.add(event);
  }
}

void Observer::finish() {
  for (auto& [number, process] : processes_) process->sequencer.finish();
}

const Observer::Process* Observer::main_process() const {
  const auto best = std::max_element(processes_.begin(), processes_.end(), less_important);
  return best != processes_.end() && best->second->uses_cuda ? best->second.get() : nullptr;
}

std::size_t Observer::processes_that_share() const {
  return static_cast<std::size_t>(std::count_if(processes_.begin(), processes_.end(), [](const auto& entry) {
    return entry.second->frames.has_shared();
  }));
}

}  // namespace interopbench::harness::watch
