#include "watch/analysis/observer.hpp"

#include <tuple>

#include "support/text.hpp"

namespace interopbench::harness::watch {
namespace {

constexpr std::size_t max_processes = 16;
constexpr std::size_t max_kinds_of_failure = 32;

template <class Payload>
Api api_of(const Payload& payload) {
  if constexpr (std::is_same_v<Payload, tracer::Shared>)
    return payload.sharing <= tracer::Sharing::egl_image ? Api::gl : Api::vulkan;
  if constexpr (std::is_same_v<Payload, tracer::Acquired>)
    return payload.gl_context != 0 ? Api::gl : Api::none;
  if constexpr (std::is_same_v<Payload, tracer::Flushed> || std::is_same_v<Payload, tracer::Transferred>)
    return Api::gl;
  if constexpr (std::is_same_v<Payload, tracer::Submitted>) return Api::vulkan;
  if constexpr (requires { payload.api; }) return payload.api;
  return Api::none;
}

auto importance(const Observer::Process& process) {
  return std::tuple(process.uses_cuda, process.releases, process.api != Api::none, process.events);
}

constexpr auto less_important = [](const auto& a, const auto& b) {
  return importance(*a.second) < importance(*b.second);
};

}  // namespace

Observer::Process& Observer::process_of(const tracer::Event& event) {
  if (const auto found = processes_.find(event.process); found != processes_.end()) return *found->second;
  if (processes_.size() == max_processes)
    processes_.erase(std::min_element(processes_.begin(), processes_.end(), less_important));
  return *(processes_[event.process] = std::make_unique<Process>());
}

void Observer::note(const tracer::CallFailed& failure, std::uint32_t thread, Process& process) {
  if (failure.has_gl_context) process.api = Api::gl;
  const FailedCall call = process.circumstances.judge(failure, thread);
  if (failed_calls_.size() < max_kinds_of_failure || failed_calls_.contains(call)) ++failed_calls_[call];
}

void Observer::add(const tracer::Event& event) {
  Process& process = process_of(event);
  ++process.events;
  process.circumstances.add(event);
  std::visit(
      [&]<class Payload>(const Payload& payload) {
        using std::is_same_v;
        if constexpr (is_same_v<Payload, tracer::Started>) process.uses_cuda = true;
        if constexpr (is_same_v<Payload, tracer::NotStarted>) obstacle_ = obstacle_.value_or(payload);
        if constexpr (is_same_v<Payload, tracer::CallFailed>) note(payload, event.thread, process);
        if constexpr (is_same_v<Payload, tracer::RunsPython>) process.runs_python = true;
        if constexpr (is_same_v<Payload, tracer::SharedUnseen>)
          process.unseen_sharing = printable(payload.function.view());
        if constexpr (is_same_v<Payload, tracer::Launched>) process.has_launched = true;
        if constexpr (is_same_v<Payload, tracer::Worked>) process.devices.insert(payload.device);
        if constexpr (is_same_v<Payload, tracer::Released>) ++process.releases;
        if constexpr (is_same_v<Payload, tracer::Shared>) process.has_shared = true;
        // OpenGL can draw with memory that Vulkan only allocated.
        if (api_of(payload) == Api::gl || process.api == Api::none) process.api = api_of(payload);
      },
      event.payload);
  process.history.add(event);
}

void Observer::finish() {
  for (auto& [number, process] : processes_) process->history.finish();
}

const Observer::Process* Observer::main_process() const {
  const auto best = std::max_element(processes_.begin(), processes_.end(), less_important);
  return best != processes_.end() && best->second->uses_cuda ? best->second.get() : nullptr;
}

std::size_t Observer::processes_that_share() const {
  return static_cast<std::size_t>(std::count_if(processes_.begin(), processes_.end(),
                                                [](const auto& entry) { return entry.second->has_shared; }));
}

}  // namespace interopbench::harness::watch
