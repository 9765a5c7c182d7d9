#pragma once

// One suite for every route. A backend joins it by defining the two functions below.

#include <gtest/gtest.h>

#include <memory>
#include <optional>

#include "cases/axes.hpp"
#include "cases/format_probe.hpp"
#include "graphics/graphics.hpp"

namespace interopbench::conformance {

harness::Backend& backend();
/// Whether this backend must refuse the case. Any other refusal fails the suite.
bool is_known_limit(const harness::Case& spec);
inline constexpr std::string_view stale_limit =
    " is listed as a limit: if it works now, take it off the list";

/// The first CUDA device, if there is one.
const std::optional<CudaDevice>& cuda_device();
/// Always on without a GPU; with one, where INTEROPBENCH_VALIDATE is set, since the layers may be missing.
bool validating();

/// This thread's calls of operator new, drivers' apart. Only Linux counts them.
inline thread_local std::uint64_t allocations = 0;

std::vector<std::string> backend_routes();
std::string route_test_name(const testing::TestParamInfo<std::string>& info);

/// Skips, with the reason, a route that needs a GPU where there is none.
class Route : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  harness::CaseRunner& runner();
  /// Not together with `runner`, since a backend opens one route at a time.
  std::unique_ptr<harness::Graphics> open(bool validate = validating());

  /// A small case whose sides are odd.
  [[nodiscard]] harness::Case make_case(std::string_view workload, std::string_view method) const;
  /// Every texel must be right and the driver silent. A listed limit must be refused instead.
  void expect_conforms(const harness::Case& spec, const std::vector<harness::Load>& loads = {});
  [[nodiscard]] bool is_limit(const harness::Case& spec) const;

 private:
  std::optional<harness::CaseRunner> runner_;
};

}  // namespace interopbench::conformance
