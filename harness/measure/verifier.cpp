#include "measure/verifier.hpp"

#include <fmt/format.h>

namespace interopbench::harness {
namespace {

std::optional<std::string> describe_mismatch(std::string_view side, CheckCounters found,
                                             std::uint32_t checks) {
  if (found.wrong_texels != 0) {
    return fmt::format("{} read {} wrong texels in {} checks", side, found.wrong_texels, found.checks);
  }
  if (found.checks != checks) return fmt::format("{} ran {} of its {} checks", side, found.checks, checks);
  return {};
}

}  // namespace

void Verifier::run_check(GraphicsResource& source, PassConstants constants) {
  constants.every_texel = every_texel_;
  if (ignores_alpha_) constants.mask[3] = 0;
  graphics_.check(source, constants);
  ++graphics_checks_;
}

void Verifier::check(GraphicsResource& source, std::uint32_t seed, Transform transform) {
  const SurfaceDesc& desc = source.desc();
  for (std::uint32_t left = desc.part_count(); left > 0; --left) {
    const Part part = desc.part(left - 1);
    run_check(source, pass_constants(desc, part, part_seed(seed, part), transform));
    if (!every_texel_) break;
  }
}

void Verifier::check_corner(GraphicsResource& source, std::uint32_t seed, Extent corner) {
  PassConstants constants = pass_constants(source.desc(), {}, seed);
  constants.size = corner;
  run_check(source, constants);
}

std::optional<std::string> Verifier::finish_and_check() {
  frame_.finish();
  const std::uint32_t cuda_checks = kernels_.checks_launched();
  const auto by_cuda = describe_mismatch("the compute side", kernels_.take_counters(), cuda_checks);
  const auto by_graphics =
      describe_mismatch("graphics", graphics_.take_counters(), std::exchange(graphics_checks_, 0));
  return by_cuda ? by_cuda : by_graphics;
}

}  // namespace interopbench::harness
