#include "graphics/backend.hpp"

#include <fmt/format.h>

namespace interopbench::harness {

std::shared_ptr<StreamCompute> make_compute(const OpenRequest& request) {
  return request.cuda ? make_cuda_compute(request.cuda->ordinal) : make_cpu_compute();
}

void throw_no_matching_adapter(std::string_view api, const std::vector<Adapter>& adapters,
                               const CudaDevice& cuda) {
  std::string names;
  for (const Adapter& adapter : adapters) names += (names.empty() ? "" : ", ") + adapter.name;
  throw Error(
      ErrorKind::unavailable,
      fmt::format("{} runs on {} and not on the CUDA GPU, {}: `interopbench doctor` says how to move it", api,
                  names, cuda.name));
}

}  // namespace interopbench::harness
