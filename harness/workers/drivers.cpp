#include "workers/drivers.hpp"

#include "cases/format_probe.hpp"

namespace interopbench::harness {

Drivers::Drivers(Backend* backend) : backend_(backend) {}

Drivers::~Drivers() = default;

Reply Drivers::ask(const Request& request, double /*timeout*/) {
  try {
    return answer(request);
  } catch (const std::exception& error) {
    return failed_reply(Status::error, error.what());
  }
}

void Drivers::dismiss() { runner_.reset(); }

Reply Drivers::answer(const Request& request) {
  Reply reply;
  const Case& spec = request.spec;
  switch (request.kind) {
    case RequestKind::query_cuda: reply.cuda = cuda(); return reply;
    case RequestKind::read_nvml: reply.nvml = read_nvml(device(request)); return reply;
    case RequestKind::survey:
      // A survey makes contexts of its own, which would displace an open route's.
      runner_.reset();
      reply.survey = backend().survey();
      return reply;
    case RequestKind::measure: reply.round = runner(request).run(spec, request.options); break;
    case RequestKind::verify: reply.round = runner(request).verify(spec); break;
    case RequestKind::probe:
      reply.probe = probe_format(runner(request), spec.route, spec.resource, spec.format);
      reply.round = failed_reply(reply.probe->status, reply.probe->reason).round;
      break;
  }
  if (reply.round.status == Status::ok) reply.adapter = runner(request).adapter();
  return reply;
}

const CudaSystem& Drivers::cuda() {
  if (!cuda_) cuda_ = query_cuda();
  return *cuda_;
}

std::optional<CudaDevice> Drivers::device(const Request& request) {
  if (!request.device) return {};
  for (const CudaDevice& found : cuda().devices) {
    if (found.ordinal == *request.device) return found;
  }
  throw Error(ErrorKind::failed, "the CUDA device has gone since the run began. " + cuda().problem);
}

Backend& Drivers::backend() {
  if (backend_ == nullptr) throw Error(ErrorKind::misuse, "this executable has no backend");
  return *backend_;
}

CaseRunner& Drivers::runner(const Request& request) {
  if (!runner_) runner_ = std::make_unique<CaseRunner>(backend(), device(request));
  return *runner_;
}

}  // namespace interopbench::harness
