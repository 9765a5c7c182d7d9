// d3d11/register in a build without the CUDA toolkit.

#include "interopbench/cuda_device.hpp"
#include "interopbench/d3d11.hpp"

namespace interopbench::d3d11 {

// NOLINTBEGIN(performance-unnecessary-value-param): like the other routes' functions.
std::shared_ptr<Device> make_register_device(ID3D11Device* /*device*/,
                                             std::shared_ptr<StreamCompute> /*compute*/) {
  throw Error(ErrorKind::unavailable, query_cuda().problem);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace interopbench::d3d11
