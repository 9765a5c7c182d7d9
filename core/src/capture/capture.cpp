#include "interopbench/capture.hpp"

#include <atomic>

#include "src/capture/ptx.hpp"
#include "src/capture/replay.hpp"

namespace interopbench {

Capture::Capture(Device& device, const std::vector<Ptx>& files) : device_(device.shared_from_this()) {
  Compute& compute = device.compute();
  if (compute.kind() == ComputeKind::cpu)
    throw Error(ErrorKind::unavailable,
                "a Capture needs a CUDA device; the CPU runs only kernels that have twins");
  auto* queue = dynamic_cast<KernelQueue*>(&compute);
  replay_ = queue != nullptr ? detail::make_queue_replay(*queue, files) : detail::make_stream_replay(device);
}

Capture::~Capture() = default;

void Capture::record(const std::function<void(CUstream_st*)>& enqueue) {
  // Numbered across all captures, so that an Argument fits no other.
  static std::atomic<std::uint64_t> recordings;
  const auto call = detail::exclusive_call(*device_);
  Compute& compute = device_->compute();
  compute.require_no_recording();
  struct Reset {
    bool& flag;
    ~Reset() { flag = false; }
  } const reset{compute.is_recording_ = true};
  replay_->record(enqueue);
  recording_ = ++recordings;
}

void Capture::require_recorded() const {
  if (recording_ == 0)
    throw Error(ErrorKind::misuse, "nothing has been recorded: call Capture::record first");
}

detail::ArgumentPlace Capture::find(std::string_view kernel, std::size_t index,
                                    std::optional<std::size_t> which, std::size_t bytes) const {
  require_recorded();
  std::vector<std::size_t> named;
  std::string all;
  for (std::size_t i = 0; i < replay_->launch_count(); ++i) {
    const std::string name = plain_name(replay_->launch_at(i).name);
    if (name.empty()) continue;
    if (name == kernel) named.push_back(i);
    (all += all.empty() ? "" : ", ") += name;
  }
  const std::string quoted = "'" + std::string(kernel) + "'";
  if (named.empty())
    throw Error(ErrorKind::misuse, "the recording launches no kernel " + quoted + ". Its kernels: " + all);
  if (which.value_or(0) >= named.size() || (!which && named.size() > 1)) {
    throw Error(ErrorKind::misuse, "the recording has " + std::to_string(named.size()) + " launches of " +
                                       quoted + ": say which, from 0");
  }
  const std::size_t launch = named[which.value_or(0)];
  const std::vector<detail::Parameter>& parameters = replay_->launch_at(launch).parameters;
  if (index >= parameters.size()) {
    throw Error(ErrorKind::misuse, "kernel " + quoted + " has " + std::to_string(parameters.size()) +
                                       " parameters, so none with index " + std::to_string(index));
  }
  if (parameters[index].bytes != bytes) {
    throw Error(ErrorKind::misuse, "parameter " + std::to_string(index) + " of kernel " + quoted + " has " +
                                       std::to_string(parameters[index].bytes) + " bytes, not " +
                                       std::to_string(bytes) + ": name its exact type");
  }
  return {recording_, launch, parameters[index].offset};
}

void Capture::set_bytes(const detail::ArgumentPlace& place, std::span<const std::byte> value) {
  const auto call = detail::exclusive_call(*device_);
  require_recorded();
  if (place.recording != recording_)
    throw Error(ErrorKind::misuse, "the Argument is not of this recording: ask Capture::argument again");
  replay_->set(place, value);
}

void Capture::launch() {
  const auto call = detail::exclusive_call(*device_);
  require_recorded();
  device_->compute().require_no_recording();
  replay_->launch();
}

}  // namespace interopbench
