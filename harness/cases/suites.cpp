#include "cases/suites.hpp"

#include <functional>
#include <set>

#include "cases/plan.hpp"
#include "catalog/routes.hpp"

namespace interopbench::harness {
namespace {

/// One object of a plan. With no methods it has all of the workload's.
struct Entry {
  std::string_view workload;
  std::string_view methods;
  std::string routes;
  std::string_view settings = {};  ///< Such as "size=4k batch=8,32".
};
using Entries = std::vector<Entry>;

const std::string gl = "gl/register";
const std::string gl_and_vulkan = "gl/register,vulkan/timeline";
const std::string registered = "gl/register,d3d11/register";
const std::string usual = gl_and_vulkan + ",d3d11/register";
const std::string best = usual + ",vulkan/in-queue";
const std::string fast = gl_and_vulkan + ",vulkan/in-queue";
const std::string rings = "gl/external,vulkan/timeline";

Entries quick_entries() {
  return {
      {"produce", "surface", "all"},
      {"produce", "", gl},
      {"produce", "surface", gl, "size=256x256,4k"},
      {"produce", "surface", "vulkan/timeline", "in-flight=3"},
      {"produce", "surface", gl, "batch=8"},
      {"produce", "surface", best, "cuda-ms=4 graphics-ms=2"},
      {"produce", "surface", "gl/external", "cuda-ms=4 graphics-ms=2 in-flight=3"},
      {"produce", "surface", gl, "cuda-ms=4 graphics-ms=2 hz=144 wait=gpu,cpu"},
      {"produce", "surface", gl, "cuda-ms=4 graphics-ms=2 hz=144 wait=cpu acquire=ahead"},
      {"handoff", "empty", usual},
      {"handoff", "unshared", gl},
      {"consume", "surface", usual},
      {"copy", "", gl, "size=8k"},
      {"copy", "memcpy", usual, "size=8k"},
      {"copy", "memcpy", gl, "size=8k,256x256 region=texel"},
      {"postprocess", "surface", usual},
      {"postprocess", "pixel-buffer", gl},
      {"slices", "one-call", usual, "size=256x256x64"},
      {"slices", "texture", gl, "size=256x256x64"},
      {"readback", "direct", usual},
      {"readback", "api-convert", gl},
      {"display", "surface", usual},
      {"display", "upload", gl},
      {"tiles", "one-call", usual},
      {"tiles", "one-by-one", gl},
  };
}

Entries further_entries() {
  return {
      // Hand-offs.
      {"handoff", "empty", "all"},
      {"handoff", "unshared", usual},
      {"consume,postprocess", "surface", best + ",gl/external,gl/staged"},
      {"produce", "surface", fast + ",gl/staged", "size=64x64,256x256,1024x1024,4k"},
      {"handoff", "empty", gl_and_vulkan, "size=64x64,8k"},
      {"produce", "surface", rings, "in-flight=3,8"},
      {"produce", "surface", registered + ",gl/staged", "in-flight=3"},
      {"produce", "surface", fast, "batch=8,32"},
      {"consume,postprocess", "surface", rings, "in-flight=3"},
      {"consume,postprocess", "surface", gl_and_vulkan, "batch=8"},
      {"produce", "surface", gl_and_vulkan, "size=256x256 count=4,16,64"},
      // Real frames.
      {"produce", "surface", "vulkan/async-compute", "cuda-ms=4 graphics-ms=2 in-flight=2"},
      {"produce", "surface", rings, "cuda-ms=4 graphics-ms=2 in-flight=1,3"},
      {"produce", "surface", "vulkan/timeline", "cuda-ms=0.5 graphics-ms=0.5 in-flight=1,3"},
      {"produce", "surface", best, "cuda-ms=4 graphics-ms=2 hz=144"},
      {"produce", "surface", "vulkan/timeline",
       "cuda-ms=4 graphics-ms=2 hz=144 wait=cpu acquire=early,ahead"},
      {"produce", "surface", gl, "cuda-ms=4 graphics-ms=2 hz=144 acquire=late"},
      {"produce", "surface", "vulkan/timeline", "cuda-ms=4 graphics-ms=4"},
      {"produce", "surface", "vulkan/async-compute", "cuda-ms=4 graphics-ms=4 in-flight=2"},
      {"produce", "surface", gl, "size=1440p format=rgba16f+r32f"},
      // Resources.
      {"produce,consume", "", usual},
      {"produce", "surface", usual, "resource=buffer,texture3d,array,cube"},
      {"consume", "surface", gl, "resource=renderbuffer"},
      {"produce", "surface", usual, "levels=4"},
      {"produce", "surface", usual, "format=rgba16f,rgba32f"},
      // Copies.
      {"copy", "", gl},
      {"copy", "", gl, "resource=texture3d size=256^3"},
      {"copy", "", gl, "size=8k direction=from-surface"},
      {"copy", "", gl, "direction=from-surface"},
      {"copy", "", gl, "resource=texture3d size=256^3 direction=from-surface"},
      {"copy", "memcpy,kernel-copy", "vulkan/timeline,d3d11/register", "size=8k"},
      {"copy", "memcpy", gl, "size=8k region=row"},
      // The questions of docs/answers.md.
      {"postprocess", "", usual},
      {"postprocess", "surface,pixel-buffer", gl, "format=rgba16f"},
      {"postprocess-blur", "surface", best},
      {"postprocess-blur", "pixel-buffer", gl},
      {"produce,consume", "surface", registered, "access=none"},
      {"produce", "surface", gl, "access=register-write-discard"},
      {"consume", "surface", gl, "access=register-read-only"},
      {"produce", "surface", "gl/staged", "access=none"},
      {"postprocess", "surface", gl,
       "access=none,read-only,write-discard,register-read-only,register-write-discard"},
      {"slices", "", gl},
      {"slices", "one-call,texture3d", usual},
      {"slices", "texture", "gl/staged"},
      {"readback", "", usual},
      {"readback", "", gl, "format=rgba8"},
      {"readback", "direct", "vulkan/in-queue"},
      {"display", "", usual},
      {"display", "surface", "vulkan/in-queue,gl/staged"},
      {"tiles", "", usual},
      {"lifecycle,video", "", usual},
      {"video", "surface", "vulkan/in-queue"},
      {"video", "surface", usual, "format=p010"},
      {"video", "surface", gl_and_vulkan, "direction=from-surface"},
      {"depth", "", usual},
      {"depth", "shader-copy,pixel-buffer", gl, "format=d24s8"},
      {"tensor", "fused", usual},
      {"tensor", "", gl, "direction=to-surface,from-surface"},
      {"produce", "kernel-copy,upload", gl, "format=rgb8-packed"},
      {"produce,consume", "surface", "gl/staged", "staging=pageable"},
  };
}

/// The case as this machine runs it, if it does. A software renderer gets the same questions on small
/// surfaces.
std::optional<Case> adapted(Case spec, Machine machine) {
  const RouteInfo& route = route_named(spec.route);
  // The plain frame stands for a route that cannot run here, so that the result says why.
  const bool plain = spec == default_case("produce", "surface", spec.route);
  if (platform::is_windows && !route.is_for_this_system()) return {};
  if (!plain && route.needs_dxvk()) {
    if (!machine.has_dxvk) return {};
    if (!route.is_staged()) spec.route = "d3d11/dxvk";
  }
  if (machine.has_gpu) return spec;
  const std::uint32_t side = std::min(spec.size.height, spec.size.depth > 1 || spec.count > 1 ? 64U : 256U);
  spec.size = {side, side, std::min(spec.size.depth, 16U)};
  spec.count = std::min(spec.count, 16U);
  if (plain) return spec;
  if (spec.waits_on_cpu() || spec.access.starts_with("register-") || spec.method == "register-every-frame")
    return {};
  spec.route = std::string(route.backend()) + "/staged";
  return spec;
}

std::vector<Case> expand(const Entries& entries, Machine machine) {
  std::vector<Case> planned;
  for (const Entry& entry : entries) {
    Plan plan;
    add_values(plan, "workload", entry.workload);
    add_values(plan, "route", entry.routes);
    if (!entry.methods.empty()) add_values(plan, "method", entry.methods);
    for (const std::string_view setting : split(entry.settings, ' ')) {
      if (!setting.empty()) add_values(plan, split(setting, '=').at(0), split(setting, '=').at(1));
    }
    append_product(planned, plan);
  }
  std::vector<Case> cases;
  std::set<std::string> ids;
  for (const Case& spec : planned) {
    if (const auto kept = adapted(spec, machine); kept && ids.insert(case_id(*kept)).second)
      cases.push_back(*kept);
  }
  // Cases of one route stand together, since opening a route takes time.
  std::stable_sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) {
    return std::less<>()(&route_named(a.route), &route_named(b.route));
  });
  return cases;
}

}  // namespace

std::vector<Case> quick_suite(Machine machine) { return expand(quick_entries(), machine); }

std::vector<Case> full_suite(Machine machine) {
  Entries entries = quick_entries();
  for (Entry& entry : further_entries()) entries.push_back(std::move(entry));
  return expand(entries, machine);
}

}  // namespace interopbench::harness
