#include "route/waker.hpp"

#include <interopbench/embedded/core_kernels.hpp>

#include "kernels/wake.hpp"

namespace interopbench {

void Waker::wake(Compute& compute) {
  if (kernel_ == nullptr) {
    module_ = compute.load({.fatbin = embedded::core_kernels_fatbin()});
    kernel_ = module_->kernel<Wake>().handle;
  }
  compute.launch(Kernel<Wake>{kernel_}, {.threads = {1, 1, 1}, .block = {1, 1, 1}}, Wake{});
}

}  // namespace interopbench
