// gl/register in a build without the CUDA toolkit.

#include "interopbench/cuda_device.hpp"
#include "interopbench/gl.hpp"

namespace interopbench::gl {

// NOLINTBEGIN(performance-unnecessary-value-param): like the other routes' functions.
std::shared_ptr<Device> make_register_device(GetProcAddress /*get_proc*/,
                                             std::shared_ptr<StreamCompute> /*compute*/) {
  throw Error(ErrorKind::unavailable, query_cuda().problem);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace interopbench::gl
