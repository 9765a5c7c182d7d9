#include "kernels/convert.hpp"

INTEROPBENCH_KERNEL(interopbench_add_alpha, interopbench::AddAlpha)
INTEROPBENCH_KERNEL(interopbench_drop_alpha, interopbench::DropAlpha)
INTEROPBENCH_KERNEL(interopbench_to_tensor, interopbench::ToTensor)
INTEROPBENCH_KERNEL(interopbench_from_tensor, interopbench::FromTensor)
