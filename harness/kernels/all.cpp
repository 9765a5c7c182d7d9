#include "kernels/all.hpp"

#include <array>

namespace interopbench::harness {

std::span<const Twin> workload_twins() {
  static constexpr std::array twins{twin<CheckArguments>(),         twin<FetchArguments>(),
                                    twin<FillArguments>(),          twin<FillWordsArguments>(),
                                    twin<FilterArguments>(),        twin<LoadArguments>(),
                                    twin<SlowWriteArguments>(),     twin<SpinArguments>(),
                                    twin<TensorPatternArguments>(), twin<TimestampArguments>()};
  return twins;
}

}  // namespace interopbench::harness
