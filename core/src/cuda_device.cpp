#include "interopbench/cuda_device.hpp"

#include <algorithm>

#include "route/external.hpp"
#include "route/kernel_queue.hpp"

namespace interopbench {

std::string to_string(const Uuid& uuid) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += digits[uuid[i] / 16U];
    text += digits[uuid[i] % 16U];
  }
  return text;
}

std::shared_ptr<StreamCompute> make_cuda_compute_for(const KernelQueue& queue) {
  const CudaSystem system = query_cuda();
  for (const CudaDevice& device : system.devices) {
    if (device.uuid == queue.gpu()) return make_cuda_compute(device.ordinal);
  }
  throw Error(ErrorKind::unavailable, system.devices.empty()
                                          ? system.problem
                                          : "CUDA does not see the Vulkan device's GPU, " +
                                                to_string(queue.gpu()) + ": check CUDA_VISIBLE_DEVICES");
}

void require_same_gpu(const StreamCompute* compute, std::span<const std::uint8_t, 16> uuid,
                      std::string_view adapter) {
  if (compute == nullptr || compute->kind() != ComputeKind::cuda_stream) {
    throw Error(ErrorKind::unavailable,
                "this route needs a CUDA device; only the staged routes run on the CPU");
  }
  const CudaDevice cuda = query_cuda().devices.at(static_cast<std::size_t>(compute->ordinal()));
  if (std::equal(uuid.begin(), uuid.end(), cuda.uuid.begin())) return;
  throw Error(ErrorKind::unavailable,
              "graphics runs on " + std::string(adapter) + " but CUDA on another GPU, " + cuda.name +
                  ": choose the graphics device whose UUID is " + to_string(cuda.uuid));
}

}  // namespace interopbench
