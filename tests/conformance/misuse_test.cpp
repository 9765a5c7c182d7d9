#include <thread>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "measure/case_context.hpp"

namespace interopbench::conformance {
namespace {

constexpr SurfaceDesc small{Resource::texture2d, Format::rgba8, {8, 8}};

TEST_P(Route, MisuseGetsAPlainErrorAndLeavesTheDeviceUsable) {
  const auto graphics = open();
  Device& device = graphics->device();
  const Surface a = device.create(small);
  const Surface b = device.create(small);

  expect_error("listed twice", [&] { return device.acquire({a.get(), b.get(), a.get()}); });
  expect_error("null", [&] { return device.acquire({a.get(), nullptr}); });
  {
    Lease lease = device.acquire({a.get()});
    expect_error("already acquired", [&] { return device.acquire({b.get(), a.get()}); });
    expect_error("already acquired", [&] { return device.use({a.get()}); });
    expect_error("not part of this lease", [&] { return lease.view(*b); });
    expect_error("no layer 0 of level 1", [&] { return lease.view(*a, {0, 1}); });
    expect_error("no pointer", [&] { return lease.view(*a).pointer<std::uint32_t>(); });
    lease.release();
    expect_error("has been released", [&] { return lease.view(*a); });
  }
  {
    const Use use = device.use({a.get(), b.get()});
    expect_error("still in use by graphics", [&] { return device.acquire({a.get()}); });
  }
  graphics->finish();
  EXPECT_EQ(device.acquire({a.get(), b.get()}).view(*b).extent, small.extent);
  graphics->finish();
}

TEST_P(Route, AKernelOfTheWrongTexelTypeIsRefusedWithBothSizes) {
  const auto graphics = open();
  SurfaceDesc desc = small;
  desc.format =
      backend().name() == "gl" && GetParam() != "gl/external" ? Format::rgba_unsized : Format::rgba8;
  const Surface surface = graphics->device().create(desc);
  {
    const Lease lease = graphics->device().acquire({surface.get()});
    expect_error("16 bytes but the surface's are 4 bytes",
                 [&] { return lease.view(*surface).surface<float[4]>(); });
    EXPECT_EQ(lease.view(*surface).surface<std::uint8_t[4]>(), lease.view(*surface).handle);
  }
  graphics->finish();
}

TEST_P(Route, DestroyingASurfaceUnderALeaseEndsTheLease) {
  const auto graphics = open();
  Device& device = graphics->device();
  Surface doomed = device.create(small);
  const Surface other = device.create(small);
  Lease lease = device.acquire({doomed.get(), other.get()});
  doomed.reset();
  expect_error("destroyed under", [&] { return lease.view(*other); });
  expect_error("destroyed under", [&] { lease.release(); });
  EXPECT_EQ(device.acquire({other.get()}).view(*other).extent, small.extent);
  graphics->finish();
}

TEST_P(Route, AnEmptyKernelIsRefused) {
  const auto graphics = open();
  expect_error("Kernel is empty", [&] { graphics->device().compute().launch(Kernel<int>{}, {}, 0); });
}

TEST_P(Route, ACallThatMeetsAnotherThreadsIsRefused) {
  const auto graphics = open();
  Device& device = graphics->device();
  const Surface surface = device.create(small);
  {
    const auto in_a_call = detail::exclusive_call(device);
    std::thread([&] {
      expect_error("another thread", [&] { return device.acquire({surface.get()}); });
      expect_error("another thread", [&] { return device.use({surface.get()}); });
      expect_error("another thread", [&] { return device.create(small); });
      expect_error("another thread", [&] { device.reconnect(*surface); });
    }).join();
  }
  EXPECT_EQ(device.acquire({surface.get()}).view(*surface).extent, small.extent);
  graphics->finish();
}

TEST_P(Route, ArraysAndCubesTakeAnyNumberOfLevels) {
  harness::Case spec = make_case("produce", "surface");
  for (const Resource resource : {Resource::array, Resource::cube}) {
    for (const std::uint32_t layers : {1U, 2U}) {
      spec.resource = resource;
      spec.size = {64, 64, resource == Resource::cube ? 6 : layers};
      spec.levels = 2 + layers;
      expect_conforms(spec);
    }
  }
}

TEST_P(Route, OnlyALiveSurfaceKeepsItsDeviceAlive) {
  const auto graphics = open();
  const std::weak_ptr<Device> device = graphics->device().weak_from_this();
  const auto owners = device.use_count();
  Surface surface = graphics->device().create(small);
  EXPECT_EQ(device.use_count(), owners + 1);
  surface.reset();
  EXPECT_EQ(device.use_count(), owners);
}

TEST_P(Route, EitherSideMayTakeManyTurnsInARow) {
  const auto graphics = open();
  harness::WorkloadKernels kernels(graphics->device().compute());
  harness::CaseContext context{*graphics, kernels};
  const harness::SharedPool& pool = context.resources.reserve_shared({small}, 1);
  context.resources.allocate();
  // More than a route on binary semaphores keeps pending.
  constexpr std::uint32_t turns = 150;
  for (std::uint32_t lap = 0; lap < 2; ++lap) {
    for (std::uint32_t i = 1; i <= turns; ++i) {
      context.frame.with_cuda(pool.all(), [&](const Lease& lease) {
        kernels.fill(lease.view(pool.surface(0)), small.format, i + lap);
      });
    }
    for (std::uint32_t i = 0; i < turns; ++i) {
      context.frame.with_graphics(pool.all(), Work::compute,
                                  [&] { context.verifier.check(pool.resource(0), turns + lap); });
      context.frame.flush();
    }
  }
  EXPECT_EQ(context.verifier.finish_and_check(), std::nullopt);
}

}  // namespace
}  // namespace interopbench::conformance
