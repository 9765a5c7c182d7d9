#include "watch/analysis/failures.hpp"

#include <utility>

#include "route/error_causes.hpp"
#include "support/text.hpp"
#include "system/diagnosis.hpp"

namespace interopbench::harness::watch {
namespace {

/// A program that leaks registrations or threads must not make us grow with it.
constexpr std::size_t max_remembered = 1U << 16;

}  // namespace

void Circumstances::note(const tracer::OnDevices& devices, Thread& thread) {
  if (devices.cuda == Uuid{}) {
    if (devices.graphics != Uuid{}) vulkan_devices_.insert(devices.graphics);
    return;
  }
  thread.gl_context = devices.gl_context;
  // An import does not say which Vulkan device it came from, so any may be the one.
  const bool imports_from_other =
      devices.is_import && !vulkan_devices_.empty() && !vulkan_devices_.contains(devices.cuda);
  const Uuid graphics = imports_from_other ? *vulkan_devices_.begin() : devices.graphics;
  thread.is_on_wrong_device = graphics != Uuid{} && graphics != devices.cuda;
  if (thread.is_on_wrong_device && !wrong_device_)
    wrong_device_ = {graphics, devices.cuda, devices.is_import};
}

void Circumstances::add(const tracer::Event& event) {
  if (threads_.size() > max_remembered) threads_.clear();
  if (registrations_.size() > max_remembered) registrations_.erase(registrations_.begin());
  std::visit(
      [&]<class Payload>(const Payload& it) {
        using std::is_same_v;
        if constexpr (is_same_v<Payload, tracer::OnDevices>) note(it, threads_[event.thread]);
        if constexpr (is_same_v<Payload, tracer::Faulted>)
          has_faulted_ = has_faulted_ || is_a_kernels_fault(static_cast<int>(it.code));
        if constexpr (is_same_v<Payload, tracer::Refused>) threads_[event.thread].refused = it;
        if constexpr (is_same_v<Payload, tracer::Shared>)
          registrations_[it.handle] = {threads_[event.thread].gl_context};
        if constexpr (is_same_v<Payload, tracer::Unshared>) registrations_.erase(it.handle);
        if constexpr (is_same_v<Payload, tracer::Listed>) threads_[event.thread].listed.push_back(it.handle);
        if constexpr (is_same_v<Payload, tracer::Acquired> || is_same_v<Payload, tracer::Released>) {
          for (const std::uint64_t handle : std::exchange(threads_[event.thread].listed, {})) {
            if (const auto found = registrations_.find(handle); found != registrations_.end())
              found->second.is_mapped = is_same_v<Payload, tracer::Acquired>;
          }
        }
      },
      event.payload);
}

std::string_view Circumstances::cause_of(const tracer::CallFailed& failure, const Thread& thread) const {
  const CallKind call = kind_of_call(failure.function.view());
  const bool uses_gl =
      call == CallKind::registering || call == CallKind::mapping || call == CallKind::unmapping;
  if (has_faulted_ || is_a_kernels_fault(static_cast<int>(failure.code))) return "earlier-fault";
  // CUDA's own context is missing, or it is ending.
  if (contains(std::array{3U, 4U, 709U}, failure.code)) return "";
  const bool may_lack_context = contains(std::array{201U, 219U, 304U, 999U}, failure.code) ||
                                (call == CallKind::registering && failure.code == 1);
  if (uses_gl && !failure.has_gl_context && may_lack_context) return "no-gl-context";
  if (call == CallKind::registering && failure.has_gl_context && !failure.is_on_nvidia) return "set-up";
  if (thread.refused) {
    constexpr std::array<std::string_view, 5> flaws{"", "no-object", "no-storage", "multisampled", "format"};
    if (thread.refused->flaw != tracer::Flaw::none)
      return flaws.at(static_cast<std::size_t>(thread.refused->flaw));
    const auto found = registrations_.find(thread.refused->handle);
    if (found != registrations_.end()) {
      const auto [context, is_mapped] = found->second;
      const bool needs_map =
          call == CallKind::pointer || call == CallKind::array || mentions(failure.function.view(), "Unmap");
      if (needs_map && !is_mapped) return "not-mapped";
      if (call == CallKind::mapping && is_mapped) return "mapped-twice";
      if (uses_gl && context != 0 && context != thread.refused->gl_context && failure.code != 208 &&
          failure.code != 211)
        return "other-gl-context";
    }
  }
  return thread.is_on_wrong_device && (uses_gl || call >= CallKind::importing) ? "wrong-device" : "";
}

FailedCall Circumstances::judge(const tracer::CallFailed& failure, std::uint32_t thread) {
  const std::string_view cause = cause_of(failure, threads_[thread]);
  threads_[thread].refused.reset();
  return {printable(failure.function.view()), failure.code, cause,
          cause == "set-up" ? printable(failure.renderer.view()) : ""};
}

WatchFinding explain(const FailedCall& call, std::uint64_t times, const SystemInfo& system) {
  const auto code = static_cast<int>(call.code);
  const ErrorNames* names = names_of_error(code);
  WatchFinding finding{
      "failed-call",
      fmt::format("{} gave error {}{}, {}.", call.function, code,
                  names == nullptr ? ""
                                   : fmt::format(" ({})", call.function.starts_with("cuda") ? names->runtime
                                                                                            : names->driver),
                  times == 1 ? "once" : counted(times, "time")),
      0, "No cause is known for this error in this call.",
      "Check the call's arguments against CUDA's manual. 'interopbench doctor' tries this machine."};
  if (!call.foreign_renderer.empty()) {
    const Finding diagnosis =
        diagnose_misplaced(system, "gl", "The program's OpenGL context", call.foreign_renderer);
    return {finding.code, finding.evidence, 0, diagnosis.cause, diagnosis.remedy};
  }
  if (!call.cause.empty())
    return {finding.code, finding.evidence, 0, std::string(cause_named(call.cause).text),
            std::string(cause_named(call.cause).remedy)};
  const std::optional<ErrorMeaning> meaning = meaning_in(call.function, code);
  if (!meaning) return finding;
  const bool has_several = meaning->causes.size() > 1;
  std::vector<std::string> causes;
  std::vector<std::string> remedies;
  for (const Cause* cause : meaning->causes) {
    // Each of these would have been seen.
    if (has_several &&
        (cause->api == "d3d11" || contains(Names{"no-gl-context", "earlier-fault"}, cause->code)))
      continue;
    const std::string place = has_several ? fmt::format("({}) ", causes.size() + 1) : "";
    causes.push_back(place + std::string(cause->text));
    remedies.push_back(place + std::string(cause->remedy));
  }
  finding.cause =
      fmt::format("{}{} {}", meaning->meaning, causes.size() > 1 ? " The likeliest cause comes first." : "",
                  join(causes, " "));
  finding.remedy = join(remedies, " ");
  return finding;
}

WatchFinding explain(const WrongDevice& devices, const SystemInfo& system) {
  const auto find = [&system](const Uuid& uuid) {
    return std::find_if(system.cuda.devices.begin(), system.cuda.devices.end(),
                        [&](const CudaDevice& it) { return it.uuid == uuid; });
  };
  const auto text = [&](const Uuid& uuid) {
    return find(uuid) == system.cuda.devices.end()
               ? "a GPU that CUDA does not list here"
               : fmt::format("CUDA device {} ({})", find(uuid)->ordinal, find(uuid)->name);
  };
  const auto graphics = find(devices.graphics);
  const std::string move_cuda = graphics == system.cuda.devices.end()
                                    ? "If graphics' GPU is NVIDIA's, let CUDA_VISIBLE_DEVICES show it"
                                    : fmt::format(
                                          "Call cudaSetDevice({0}) or torch.cuda.set_device({0}) on that "
                                          "thread first, or start the program with "
                                          "CUDA_VISIBLE_DEVICES=GPU-{1}",
                                          graphics->ordinal, to_string(devices.graphics));
  return {
      "wrong-device",
      fmt::format("Graphics is on {}, and the thread that shared with it on {}.", text(devices.graphics),
                  text(devices.cuda)),
      0, "Across two GPUs a registration fails or copies through the host in every map, and an import fails.",
      move_cuda + (devices.is_import
                       ? ". Or choose the VkPhysicalDevice whose deviceUUID is the CUDA device's uuid."
                       : ". cudaGLGetDevices names the context's device on any machine.")};
}

}  // namespace interopbench::harness::watch
