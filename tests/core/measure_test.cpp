#include <gtest/gtest.h>

#include <cmath>
#include <csignal>
#include <set>

#include "cases/suites.hpp"
#include "kernels/pattern.hpp"
#include "measure/disturbance.hpp"
#include "measure/workload.hpp"
#include "workloads/table.hpp"

namespace interopbench::harness {
namespace {

TEST(Pattern, EveryFormatHoldsItsCodesExactly) {
  for (const FormatInfo& format : all_formats()) {
    if (format.format == Format::d24s8) continue;  // Only the GPU's depth unit encodes it.
    const PatternLayout layout = pattern_layout(format.format);
    for (std::uint32_t i = 0; i < 3000; ++i) {
      const Codes codes = pattern_codes(layout, i == 0 ? 0 : i == 1 ? ~0U : pattern_word(i, i, 0, 0));
      const Codes back = decode(layout, encode(layout, codes));
      ASSERT_EQ(std::memcmp(&back, &codes, sizeof codes), 0) << format.name << " " << i;
    }
  }
}

TEST(Half, EveryFloatRoundsToTheNearestAndTiesToEven) {
  for (std::uint32_t half = 0; half < 0x7bff; ++half) {
    const float tie = (half_to_float(half) + half_to_float(half + 1)) / 2;
    ASSERT_EQ(float_to_half(-half_to_float(half)), half | 0x8000U);
    ASSERT_EQ(float_to_half(std::nextafter(tie, 0.0F)), half);
    ASSERT_EQ(float_to_half(tie), half + half % 2);
    ASSERT_EQ(float_to_half(std::nextafter(tie, 1e9F)), half + 1);
  }
  EXPECT_EQ(float_to_half(65520), 0x7c00U);
}

TEST(Pattern, DependsOnFrameSurfacePositionLayerAndLevel) {
  std::set<std::uint32_t> words;
  for (std::uint32_t i = 0; i < 729; ++i) {
    const std::uint32_t seed = HandOff{i % 3, 0, 3}.seed(i / 3 % 3);
    words.insert(pattern_word(part_seed(seed, {i / 9 % 3, i / 27 % 3}), i / 81 % 3, i / 243, 0));
  }
  EXPECT_EQ(words.size(), 729U);
}

TEST(Suites, StayWithinTheirSizesAndTheFullOneHasEveryMethod) {
  for (const bool gpu : {true, false}) {
    EXPECT_LE(quick_suite({gpu}).size(), 60U);
    EXPECT_LE(full_suite({gpu}).size(), 400U);
  }
  std::set<std::string> covered;
  for (const Case& spec : full_suite({true})) covered.insert(spec.workload + "/" + spec.method);
  for (const WorkloadInfo& workload : workloads()) {
    for (const std::string_view method : workload.methods) {
      if (workload.name == "postprocess-blur") continue;
      EXPECT_EQ(covered.count(std::string(workload.name) + "/" + std::string(method)), 1U)
          << workload.name << " " << method;
    }
  }
}

#ifndef _WIN32
TEST(Disturbance, AProcessThatWasStoppedWasThrottled) {
  CpuMonitor monitor;
  std::raise(SIGCONT);
  EXPECT_TRUE(monitor.was_throttled());
}
#endif

}  // namespace
}  // namespace interopbench::harness
