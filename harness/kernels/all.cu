#include "kernels/all.hpp"

INTEROPBENCH_KERNEL(check, interopbench::harness::CheckArguments)
INTEROPBENCH_KERNEL(fetch_volume, interopbench::harness::FetchArguments)
INTEROPBENCH_KERNEL(fill, interopbench::harness::FillArguments)
INTEROPBENCH_KERNEL(fill_words, interopbench::harness::FillWordsArguments)
INTEROPBENCH_KERNEL(filter, interopbench::harness::FilterArguments)
INTEROPBENCH_KERNEL(load, interopbench::harness::LoadArguments)
INTEROPBENCH_KERNEL(slow_write, interopbench::harness::SlowWriteArguments)
INTEROPBENCH_KERNEL(spin, interopbench::harness::SpinArguments)
INTEROPBENCH_KERNEL(tensor_pattern, interopbench::harness::TensorPatternArguments)
INTEROPBENCH_KERNEL(timestamp, interopbench::harness::TimestampArguments)
