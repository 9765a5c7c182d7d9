#include "graphics/backend.hpp"

#include "catalog/routes.hpp"

namespace interopbench::harness {

std::shared_ptr<StreamCompute> make_compute(const OpenRequest& request) {
  return request.cuda ? make_cuda_compute(request.cuda->ordinal) : make_cpu_compute();
}

bool is_software_renderer(std::string_view name) {
  const Names renderers{"llvmpipe", "softpipe", "SwiftShader", "Basic Render"};
  return std::any_of(renderers.begin(), renderers.end(), [name](auto it) { return mentions(name, it); });
}

bool is_on(const Adapter& adapter, const CudaDevice& cuda) {
  if (adapter.software) return false;
  if (adapter.uuid) return *adapter.uuid == cuda.uuid;
  if (adapter.luid) return *adapter.luid == cuda.luid;
  return mentions(adapter.name, cuda.name);
}

std::size_t choose_other_adapter(std::string_view api, const std::vector<Adapter>& adapters,
                                 const OpenRequest& request) {
  if (!route_named(request.route).is_staged()) {
    throw Error(ErrorKind::unavailable, fmt::format("{} runs on {} {}, {}", api, join(names_of(adapters)),
                                                    not_on_cuda_gpu, request.cuda.value().name));
  }
  const auto best =
      std::min_element(adapters.begin(), adapters.end(),
                       [](const Adapter& a, const Adapter& b) { return !a.software && b.software; });
  return static_cast<std::size_t>(best - adapters.begin());
}

}  // namespace interopbench::harness
