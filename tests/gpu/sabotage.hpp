#pragma once

#include "conformance/conformance.hpp"

namespace interopbench::conformance {

/// While this is set, a test's own functions take the synchronisation out of a route.
inline bool sabotaging = false;

/// The verifying run must show it by itself, in its fewest frames, and a measured round must have no time.
inline void expect_sabotage_to_show(harness::Backend& sabotaged, const char* route) {
  harness::CaseRunner runner(sabotaged, cuda_device());
  const harness::Case spec = harness::default_case("produce", "surface", route);
  EXPECT_EQ(name(runner.run(spec, {}).status), "ok") << route;
  sabotaging = true;
  const harness::Round verified = runner.verify(spec);
  const harness::Round measured = runner.run(spec, {});
  sabotaging = false;
  EXPECT_EQ(name(verified.status), "wrong-data") << route << ": " << verified.reason;
  EXPECT_EQ(name(measured.status), "wrong-data") << route << ": " << measured.reason;
  EXPECT_TRUE(measured.samples.empty());
}

}  // namespace interopbench::conformance
