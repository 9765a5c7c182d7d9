#include "workers/supervisor.hpp"

#include <tuple>

#include "catalog/routes.hpp"
#include "support/text.hpp"
#include "support/usage_error.hpp"
#include "workers/drivers.hpp"

namespace interopbench::harness {
namespace {

/// A driver that is not kept loaded takes seconds to start, however short the cases are.
constexpr double min_query_timeout = 15;

constexpr std::string_view gpu_variables =
    "CUDA_VISIBLE_DEVICES,CUDA_LAUNCH_BLOCKING,NVIDIA_DRIVER_CAPABILITIES,DISPLAY,WAYLAND_DISPLAY,VK_"
    "INSTANCE_LAYERS,VGL_ISACTIVE";

std::optional<CudaDevice> choose_device(const SystemInfo& system, std::uint32_t ordinal) {
  std::vector<std::string> choices;
  for (const CudaDevice& device : system.cuda.devices) {
    if (device.ordinal == static_cast<int>(ordinal)) return device;
    choices.push_back(fmt::format("{} ({})", device.ordinal, device.name));
  }
  if (choices.empty() && ordinal == 0) return {};
  throw UsageError(
      fmt::format("--device: there is no CUDA device {}. {}", ordinal,
                  choices.empty() ? diagnose_cuda(system)->text() : "Choices: " + join(choices)));
}

/// Ample time for the loads and the pace of the fewest frames that a round has.
double seconds_of_work(const Case& spec) {
  const double frame_seconds = spec.work_ms() / 1000 + (spec.is_paced() ? 1 / spec.hz : 0);
  return 60 * frame_seconds * spec.batch * spec.in_flight;
}

/// In all that drivers and loaders have worded.
void cut_paths(Reply& reply) {
  const auto cut = [](std::string& text) { text = without_folders(text); };
  cut(reply.round.reason);
  std::for_each(reply.round.driver_messages.begin(), reply.round.driver_messages.end(), cut);
  if (reply.probe) cut(reply.probe->reason);
  if (reply.cuda) cut(reply.cuda->problem);
  if (!reply.survey) return;
  cut(reply.survey->problem);
  cut(reply.survey->load_errors);
}

ExplainedReply unavailable(const Finding& finding) {
  return {failed_reply(Status::unavailable, finding.text()), finding};
}

}  // namespace

std::filesystem::path Installation::program_of(std::string_view backend) const {
  if (backend == own_backend) return own_program;
  return own_program.parent_path() /
         fmt::format("interopbench-{}{}", backend, platform::is_windows ? ".exe" : "");
}

Supervisor::Supervisor(Installation installation, Timeouts timeouts)
    : installation_(std::move(installation)), timeouts_(timeouts) {
  system_.host = platform::describe_host();
  system_.oldest_architecture = INTEROPBENCH_OLDEST_ARCHITECTURE;
  std::string names(gpu_variables);
  for (const BackendInfo& backend : backends) names.append(",").append(backend.driver_variables);
  for (const std::string_view name : split(names, ',')) {
    if (const auto value = platform::variable(std::string(name))) system_.variables.emplace(name, *value);
  }
}

Supervisor::Supervisor(Installation installation, double timeout)
    : Supervisor(std::move(installation), Timeouts{timeout, std::max(timeout, min_query_timeout)}) {}

void Supervisor::find_gpu(std::uint32_t device, const std::vector<std::string_view>& selected) {
  std::vector<std::string_view> candidates;
  for (const RouteInfo& route : routes) {
    if (contains(selected, route.name)) add_once(candidates, route.backend());
  }
  add_once(candidates, installation_.own_backend);
  Reply reply;
  for (const std::string_view backend : candidates) {
    reply = ask(backend, {RequestKind::query_cuda}, timeouts_.query);
    if (reply.round.status != Status::unavailable) break;
  }
  system_.cuda_answered = reply.cuda.has_value();
  system_.cuda.problem = reply.round.reason;
  if (reply.cuda) system_.cuda = *reply.cuda;
  system_.device = choose_device(system_, device);
  if (system_.device) system_.hardware_scheduling = platform::has_hardware_scheduling(system_.device->luid);
  if (system_.cuda.driver_version != 0) system_.nvml = read_nvml();
}

ExplainedReply Supervisor::perform(RequestKind kind, const Case& spec, const RoundOptions& options) {
  const RouteInfo& route = route_named(spec.route);
  if (!route.is_for_this_system()) {
    return unavailable(platform::is_windows ? Finding{"linux-only", spec.route + " is Linux only.", ""}
                                            : Finding{"windows-only", spec.route + " is Windows only.", ""});
  }
  if (const auto finding = why_no_worker(route.backend())) return unavailable(*finding);
  if (!route.is_staged() && !system_.device) return unavailable(*diagnose_cuda(system_));
  if (const auto finding = diagnose_old_gpu(system_, route)) return unavailable(*finding);

  // CUDA cannot see a window's GL context in a process that has shared through a headless one.
  if (worker_has_window_ == !spec.window) dismiss_worker();
  ExplainedReply answer{
      ask(route.backend(), {kind, {}, spec, options}, timeouts_.round + seconds_of_work(spec)), {}};
  worker_has_window_ = spec.window;
  if (const auto finding = why_no_worker(route.backend())) return unavailable(*finding);
  Round& round = answer.round;
  if (round.status == Status::ok) return answer;
  if (round.reason.empty()) round.reason = "the backend gave no reason";
  if (round.status == Status::unavailable || round.status == Status::error)
    std::ignore = survey(route.backend());
  if (round.status == Status::unavailable && route.needs_vulkan() && !why_no_worker("vulkan"))
    std::ignore = survey("vulkan");
  answer.finding = diagnose_case(system_, spec, round.status, round.reason);
  // The backend's own words would advise installing what is there.
  if (answer.finding && answer.finding->code == "driver-not-loaded") {
    round.reason = answer.finding->text();
  } else if (answer.finding) {
    round.reason = fmt::format("{} ({})", answer.finding->text(), round.reason);
  }
  return answer;
}

AdapterList Supervisor::survey(std::string_view backend) {
  if (!system_.surveys.contains(backend) && !survey_failures_.contains(backend)) {
    const Reply reply = ask(backend, {RequestKind::survey}, timeouts_.query);
    // A survey that crashed is no fact about the devices, and must not pass for an empty one.
    if (reply.survey) system_.surveys.emplace(backend, *reply.survey);
    if (!reply.survey) survey_failures_.emplace(backend, reply.round.reason);
  }
  const auto found = system_.surveys.find(backend);
  return found != system_.surveys.end() ? found->second : AdapterList{true, survey_failures_.at(backend), {}};
}

Machine Supervisor::machine() const {
  return {system_.device.has_value(), !platform::is_windows && !why_no_worker("d3d11")};
}

NvmlReading Supervisor::read_nvml() {
  if (!worker_) return {};
  return ask(worker_backend_, {RequestKind::read_nvml}, timeouts_.query).nvml.value_or(NvmlReading{});
}

void Supervisor::dismiss_worker() {
  if (worker_) worker_->dismiss();
  worker_.reset();
  worker_has_window_.reset();
}

std::optional<Finding> Supervisor::why_no_worker(std::string_view backend) const {
  const std::string program = platform::to_text(installation_.program_of(backend).filename());
  if (const auto failure = start_failures_.find(backend); failure != start_failures_.end()) {
    return Finding{"cannot-start", fmt::format("{} cannot start: {}.", program, failure->second), ""};
  }
  std::error_code ignored;
  if (started_once_.contains(backend) || std::filesystem::exists(installation_.program_of(backend), ignored))
    return {};
  if (backend == "d3d11" && !platform::is_windows) {
    return Finding{"no-dxvk", "Linux has Direct3D 11 only through DXVK, which this build lacks.",
                   "Run scripts/fetch-dxvk, and build again."};
  }
  return Finding{"backend-missing", fmt::format("{} is not beside this program.", program),
                 "Build or install that backend."};
}

void Supervisor::start_worker(std::string_view backend) {
  dismiss_worker();
  try {
    if (installation_.in_process != nullptr) {
      worker_ = std::make_unique<Drivers>(installation_.in_process);
    } else {
      worker_ = std::make_unique<WorkerProcess>(installation_.program_of(backend), timeouts_.query,
                                                [this] { while_waiting(); });
    }
  } catch (const std::runtime_error& error) {
    // A backend that has never started is unavailable; one that stops starting has a fault.
    if (started_once_.contains(backend)) {
      throw WorkerFault(Status::error, fmt::format("a fresh worker did not start: {}", error.what()));
    }
    start_failures_.emplace(backend, without_folders(error.what()));
    throw WorkerFault(Status::unavailable, why_no_worker(backend)->text());
  }
  worker_backend_ = backend;
  started_once_.insert(backend);
}

Reply Supervisor::ask(std::string_view backend, Request request, double timeout) {
  if (const auto finding = why_no_worker(backend)) return failed_reply(Status::unavailable, finding->text());
  if (system_.device) request.device = system_.device->ordinal;
  try {
    if (!worker_ || worker_backend_ != backend) start_worker(backend);
    Reply reply = worker_->ask(request, timeout);
    cut_paths(reply);
    // Its CUDA context may be lost, and its teardown may hang.
    if (reply.round.status == Status::error || reply.round.status == Status::timeout) worker_.reset();
    return reply;
  } catch (const WorkerFault& fault) {
    worker_.reset();
    return failed_reply(fault.status, fault.what());
  }
}

}  // namespace interopbench::harness
