#include "kernels/copy.hpp"
#include "kernels/memset.hpp"
#include "kernels/wake.hpp"

INTEROPBENCH_KERNEL(interopbench_copy, interopbench::CopyArguments)
INTEROPBENCH_KERNEL(interopbench_to_2d, interopbench::CopyTo2d)
INTEROPBENCH_KERNEL(interopbench_to_3d, interopbench::CopyTo3d)
INTEROPBENCH_KERNEL(interopbench_from_2d, interopbench::CopyFrom2d)
INTEROPBENCH_KERNEL(interopbench_from_3d, interopbench::CopyFrom3d)
INTEROPBENCH_KERNEL(interopbench_pack, interopbench::PackArguments)
INTEROPBENCH_KERNEL(interopbench_pack_2d, interopbench::PackFrom2d)
INTEROPBENCH_KERNEL(interopbench_memset, interopbench::MemsetArguments)
INTEROPBENCH_KERNEL(interopbench_wake, interopbench::Wake)
