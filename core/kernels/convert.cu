#include "kernels/convert.hpp"

INTEROPBENCH_KERNEL(interopbench_add_alpha, interopbench::AddAlpha)
INTEROPBENCH_KERNEL(interopbench_drop_alpha, interopbench::DropAlpha)
INTEROPBENCH_KERNEL(interopbench_write_texels, interopbench::WriteTexels)
INTEROPBENCH_KERNEL(interopbench_read_texels, interopbench::ReadTexels)

#define INTEROPBENCH_EXPORT_PAIR(Channel, Kind)                                                      \
  INTEROPBENCH_KERNEL(interopbench_write_##Channel##_##Kind, interopbench::write_##Channel##_##Kind) \
  INTEROPBENCH_KERNEL(interopbench_read_##Channel##_##Kind, interopbench::read_##Channel##_##Kind)
INTEROPBENCH_CHUNK_PAIRS(INTEROPBENCH_EXPORT_PAIR)
