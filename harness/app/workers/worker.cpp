#include "app/workers/worker.hpp"

#include <iostream>

#include "measure/format_probe.hpp"
#include "support/platform.hpp"

namespace interopbench::harness {
namespace {

class Drivers {
 public:
  explicit Drivers(Backend* backend) : backend_(backend) {}

  Reply answer(const Request& request) {
    Reply reply;
    const Case& spec = request.spec;
    switch (request.task) {
      case Task::query_cuda: reply.cuda = cuda(); return reply;
      case Task::read_nvml: reply.nvml = read_nvml(device(request)); return reply;
      case Task::survey:
        // A survey makes contexts of its own, which would displace an open route's.
        runner_.reset();
        reply.survey = backend().survey();
        return reply;
      case Task::measure: reply.round = runner(request).run(spec, request.options); break;
      case Task::verify: reply.round = runner(request).verify(spec); break;
      case Task::probe:
        reply.probe = probe_format(runner(request), spec.route, spec.resource, spec.format);
        reply.round = failed_reply(reply.probe->status, reply.probe->reason).round;
        break;
    }
    if (reply.round.status == Status::ok) reply.adapter = runner(request).adapter();
    return reply;
  }

 private:
  const CudaSystem& cuda() {
    if (!cuda_) cuda_ = query_cuda();
    return *cuda_;
  }

  std::optional<CudaDevice> device(const Request& request) {
    if (!request.device) return {};
    for (const CudaDevice& found : cuda().devices) {
      if (found.ordinal == *request.device) return found;
    }
    throw Error(ErrorKind::failed, "the CUDA device has gone since the run began. " + cuda().problem);
  }

  Backend& backend() {
    if (backend_ == nullptr) throw Error(ErrorKind::misuse, "this executable has no backend");
    return *backend_;
  }

  CaseRunner& runner(const Request& request) {
    if (!runner_) runner_ = std::make_unique<CaseRunner>(backend(), device(request));
    return *runner_;
  }

  Backend* backend_;
  std::optional<CudaSystem> cuda_;
  std::unique_ptr<CaseRunner> runner_;
};

}  // namespace

void serve(const std::function<Reply(const Request&)>& answer) {
  const platform::File replies = platform::take_standard_output();
  const auto send = [&replies](const std::string& message) {
    const std::string line = std::string(reply_mark) + message + "\n";
    std::fwrite(line.data(), 1, line.size(), replies.get());
    std::fflush(replies.get());
  };
  send(greeting());
  for (std::string line; std::getline(std::cin, line);) {
    try {
      send(encode(answer(decode_request(line))));
    } catch (const std::exception& error) {
      send(encode(failed_reply(Status::error, error.what())));
    }
  }
}

void run_worker(Backend* backend) {
  Drivers drivers(backend);
  serve([&drivers](const Request& request) { return drivers.answer(request); });
}

}  // namespace interopbench::harness
