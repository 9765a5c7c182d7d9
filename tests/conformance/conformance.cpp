#include "conformance/conformance.hpp"

#include <algorithm>
#include <cstdlib>

namespace interopbench::conformance {

using harness::Case;
using harness::Status;

const std::optional<CudaDevice>& cuda_device() {
  static const std::optional<CudaDevice> device = [] {
    const CudaSystem system = query_cuda();
    return system.devices.empty() ? std::nullopt : std::optional(system.devices.front());
  }();
  return device;
}

bool validating() { return !cuda_device() || std::getenv("INTEROPBENCH_VALIDATE") != nullptr; }

std::vector<std::string> backend_routes() {
  std::vector<std::string> names;
  for (const harness::RouteInfo& route : harness::routes) {
    if (route.backend() == backend().name() && route.is_for_this_system()) names.emplace_back(route.name);
  }
  return names;
}

std::string route_test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '/' || c == '-'; }, '_');
  return name;
}

void Route::SetUp() {
  if (!harness::route_named(GetParam()).is_staged() && !cuda_device()) {
    GTEST_SKIP() << GetParam() << " needs an NVIDIA GPU. " << query_cuda().problem;
  }
}

harness::CaseRunner& Route::runner() {
  if (!runner_) runner_.emplace(backend(), cuda_device(), validating());
  return *runner_;
}

std::unique_ptr<harness::Graphics> Route::open(bool validate) {
  return backend().open({GetParam(), cuda_device(), false, validate});
}

Case Route::make_case(std::string_view workload, std::string_view method) const {
  Case spec = harness::default_case(workload, method, GetParam());
  spec.size = {67, 35, std::min(spec.size.depth, 5U)};
  spec.count = std::min(spec.count, 6U);
  return spec;
}

bool Route::is_limit(const Case& spec) const {
  const bool registers = spec.route.ends_with("/register");
  const bool packed = spec.format == Format::rgb10a2 || spec.format == Format::r11g11b10f ||
                      spec.format == Format::d32f || is_typeless(spec.format);
  const bool copies_depth = spec.workload == "depth" && spec.method != "direct";
  const bool shares_that_image =
      spec.workload != "readback" && !copies_depth && spec.resource != Resource::buffer;
  if (spec.format == Format::d24s8 && shares_that_image) return true;
  if (spec.format == Format::rgb32f && spec.method == "vertex-buffer") return false;
  if (is_packed_rgb(spec.format) && spec.workload != "depth") {
    const bool in_buffer = spec.resource == Resource::buffer;
    const bool api_converts =
        spec.method == "upload" || spec.method == "download" || (in_buffer && spec.workload == "consume");
    if (api_converts) return backend().name() != "gl";
    if (spec.method != "kernel-copy" && !in_buffer) return true;
    Case with_alpha = spec;
    with_alpha.format = texture_format(spec.format);
    return is_limit(with_alpha);
  }
  if (is_typeless(spec.format) && backend().name() != "d3d11") return true;
  const bool is_snorm_in_gl = info(spec.format).kind == ChannelKind::snorm && backend().name() == "gl";
  if (registers && (packed || is_snorm_in_gl) && shares_that_image) return true;
  if (spec.method == "register-every-frame" && harness::route_named(spec.route).is_staged()) return true;
  if (spec.method == "unshared" &&
      (untuned(spec) != spec || harness::route_named(spec.route).runs_in_queue()))
    return true;
  if (spec.reorders_acquire() && (harness::route_named(spec.route).runs_in_queue() ||
                                  (harness::route_named(spec.route).needs_dxvk() && cuda_device())))
    return true;
  if (spec.waits_on_cpu() && !harness::route_named(spec.route).waits_on_gpu()) return true;
  if (spec.access.starts_with("register-") && spec.route != "gl/register") return true;
  return why_invalid(
             {spec.resource, spec.workload == "video" ? Format::r8 : spec.format, spec.size, spec.levels}) ||
         is_known_limit(spec);
}

void Route::expect_conforms(const Case& spec, const std::vector<harness::Load>& loads) {
  const harness::Round round = runner().verify(spec, 0, loads);
  if (is_limit(spec)) {
    EXPECT_EQ(name(round.status), "unsupported") << case_id(spec) << stale_limit;
    EXPECT_FALSE(round.reason.empty()) << case_id(spec);
    return;
  }
  EXPECT_EQ(name(round.status), "ok") << case_id(spec) << ": " << round.reason;
  if (round.status == Status::ok) EXPECT_GE(round.verified_frames, 3U) << case_id(spec);
  for (const std::string& message : round.driver_messages) {
    // A GPU's driver gives advice on speed, which results keep. It is no fault.
    if (cuda_device() && message.find("performance warning") != std::string::npos) continue;
    ADD_FAILURE() << case_id(spec) << ": " << message;
  }
}

INSTANTIATE_TEST_SUITE_P(On, Route, testing::ValuesIn(backend_routes()), route_test_name);

}  // namespace interopbench::conformance
