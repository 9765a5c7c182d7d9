#include "fake_worker.hpp"

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <thread>

#include "cases/plan.hpp"
#include "graphics/backend.hpp"
#include "support/platform.hpp"
#include "support/text.hpp"
#include "workers/worker.hpp"

namespace interopbench::harness::fake {
namespace {

class Worker {
 public:
  Worker() {
    std::ifstream file(program_.parent_path() / "script");
    script_.assign(std::istream_iterator<std::string>(file), {});
  }

  [[nodiscard]] bool says(std::string_view word) const { return contains(script_, word); }

  void log(const std::string& line) const {
    std::ofstream(program_.parent_path() / "calls", std::ios::app | std::ios::binary) << line << "\n";
  }

  [[nodiscard]] std::string name() const { return program_.stem().string(); }

  Reply answer(const Request& request) {
    Reply reply;
    switch (request.kind) {
      case RequestKind::query_cuda: reply.cuda = cuda(); break;
      case RequestKind::read_nvml: reply.nvml = nvml(); break;
      case RequestKind::survey:
        if (says("survey-crashes")) std::abort();
        reply.survey = AdapterList{true, "", {adapter()}};
        break;
      case RequestKind::probe: return probe(request.spec);
      case RequestKind::measure:
      case RequestKind::verify: return measure(request);
    }
    return reply;
  }

 private:
  [[noreturn]] void hang() const {
    log("hang");
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }

  [[nodiscard]] int times_called(const Case& spec) const {
    std::ifstream file(program_.parent_path() / "calls");
    int count = 0;
    for (std::string line; std::getline(file, line);) count += line.ends_with(case_id(spec)) ? 1 : 0;
    return count;
  }

  [[nodiscard]] CudaSystem cuda() const {
    if (says("query-crashes")) std::abort();
    if (says("query-hangs")) hang();
    CudaSystem system{true, says("stand-in"), 13000};
    if (says("no-gpu")) return system;
    system.driver_version = 13000;
    system.devices = {{0, "Fake GPU", {1}}, {1, "Second GPU", {2}}};
    return system;
  }

  [[nodiscard]] NvmlReading nvml() const {
    if (says("nvml-crashes")) std::abort();
    NvmlReading reading;
    reading.driver = says("new-driver") ? "590.1" : "580.1";
    reading.processes = has_context_ ? 1 : 0;
    reading.sm_clock_mhz = has_context_ ? 1980 : 345;
    return reading;
  }

  [[nodiscard]] Adapter adapter() const {
    if (says("mesa")) return {"llvmpipe", "Mesa", "4.5", "22.3", {}, {}, true};
    return {"Fake GPU", "Fake", "4.6", says("new-gl") ? "2" : "1", Uuid{1}, {}};
  }

  [[nodiscard]] Reply probe(const Case& spec) const {
    if (spec.format == Format::d32f) return failed_reply(Status::unsupported, "depth does not register");
    const int channels = info(spec.format).channels;
    const int seen = spec.format == Format::rgb8 ? 4 : channels;
    Reply reply;
    reply.adapter = adapter();
    reply.probe = {
        spec.route, spec.resource, spec.format, Status::ok, "", std::to_string(seen) + "x8 unsigned",
        channels,   seen};
    return reply;
  }

  /// A frame that loses 0.75 ms, and 0.35 with a wait on the CPU.
  [[nodiscard]] Reply with_frame(const Case& spec, Reply reply) const {
    const int call = times_called(spec);
    const bool is_todays =
        spec == parse_case_id("produce/surface/gl/register/texture2d/rgba8/1920x1080/cuda-ms=4");
    double frame_us = spec.waits_on_cpu() ? 4350 : 4750;
    if (says("one-slow-round") && is_todays && call == 2) frame_us *= 1.06;
    if (says("jittery")) frame_us *= call % 2 == 0 ? 1.5 : 1;
    if (says("busy")) reply.round.disturbed = "cpu";
    for (const auto& [metric, us] : {std::pair("frame_us", frame_us),
                                     {"latency_us", frame_us},
                                     {"cuda_only_us", 3990},
                                     {"graphics_only_us", 10}})
      reply.round.samples[metric].assign(9, us);
    return reply;
  }

  Reply measure(const Request& request) {
    const bool first = request.options.verify;
    log(std::string(request.kind == RequestKind::verify ? "check " : (first ? "verify " : "measure ")) +
        case_id(request.spec));
    if (says("mesa") && request.device) return failed_reply(Status::unavailable, "CUDA error 999");
    if (says("windows-on-mesa") && request.spec.window && request.spec.route.starts_with("gl/"))
      return failed_reply(Status::unavailable, std::string(not_on_cuda_gpu));
    has_context_ = true;
    Reply reply;
    reply.adapter = adapter();
    reply.round.verified_frames = first ? 8 : 0;
    reply.round.stopped_by = "precision";
    if (says("frames") && request.kind == RequestKind::measure) return with_frame(request.spec, reply);
    std::vector<double>& samples = reply.round.samples["frame_us"];
    for (int i = 0; i < 101; ++i) samples.push_back(request.spec.size.width + i / 100.0);
    switch (request.spec.size.width) {
      case crashes: std::cerr << "double free\n"; std::abort();
      case hangs: hang();
      case loses_context: throw std::runtime_error("the context is lost");
      case wrong_in_second_round: return first ? reply : failed_reply(Status::wrong_data, "a stale frame");
      case refuses_with_escape_codes:
        return failed_reply(Status::unsupported, "\x1b[2J\xc2\x9b bad \xff byte");
      case replies_nonsense: samples.push_back(std::nan("")); break;
      case prints_noise: std::cout << reply_mark << "{\n" << std::string(300'000, 'x') << std::flush; break;
      case hangs_in_second_round:
        if (!first && says("hold")) hang();
        break;
      case crashes_in_third_round:
        if (says("hold") && times_called(request.spec) == 3) std::abort();
        break;
      case always_disturbed:
      case disturbed_at_first:
        if (request.spec.size.width == always_disturbed ? !says("hold") : !first) break;
        reply.round.disturbed = "gpu";
        for (double& sample : samples) sample *= 10;
        break;
      case faults_unseen: hang();
      default: break;
    }
    return reply;
  }

  std::filesystem::path program_ = platform::own_executable();
  std::vector<std::string> script_;
  bool has_context_ = false;
};

}  // namespace
}  // namespace interopbench::harness::fake

int main() {
  using namespace interopbench::harness;
  fake::Worker worker;
  if (worker.says(worker.name() + "-lacks-library")) {
    std::cerr << "libvulkan.so.1: cannot open shared object file\n";
    return 127;
  }
  worker.log("start " + worker.name());
  std::cout << "a library's banner\nwith no end of line" << std::flush;
  serve([&worker](const Request& request) { return worker.answer(request); },
        [](const Request& request) {
          return request.spec.size.width == fake::faults_unseen ? "CUDA gave error 700" : "";
        });
}
