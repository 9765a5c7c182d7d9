// What a program may do while surfaces are acquired ahead.

#include <thread>

#include "conformance/conformance.hpp"
#include "measure/case_context.hpp"

namespace interopbench::conformance {
namespace {

/// Two surfaces, each with one frame drawn, and both acquired ahead.
class Viewer {
 public:
  explicit Viewer(std::unique_ptr<harness::Graphics> graphics) : graphics_(std::move(graphics)) {
    context_.resources.allocate();
    for (const std::size_t item : {0, 1}) frame(item, 1);
    ahead();
  }

  [[nodiscard]] Device& device() { return graphics_->device(); }
  [[nodiscard]] SharedSurface& surface(std::size_t item) { return pool_.surface(item); }
  void ahead() { context_.frame.acquire_ahead(pool_.all()); }

  void frame(std::size_t item, std::uint32_t seed) {
    context_.frame.with_cuda(pool_.groups(item, 1), [&](const Lease& lease) {
      kernels_.fill(lease.view(surface(item)), image.format, seed);
    });
    draw(item, seed);
  }

  void draw(std::size_t item, std::uint32_t seed) {
    context_.verifier.check_every_texel(true);
    context_.frame.with_graphics(pool_.groups(item, 1), Work::compute,
                                 [&] { context_.verifier.check(pool_.resource(item), seed); });
    context_.frame.flush();
  }

  [[nodiscard]] std::optional<std::string> complaint() { return context_.verifier.finish_and_check(); }

  static constexpr SurfaceDesc image{
      .format = Format::rgba8, .extent = {67, 35}, .access = Access::write_discard};

 private:
  std::unique_ptr<harness::Graphics> graphics_;
  harness::WorkloadKernels kernels_{graphics_->device().compute()};
  harness::CaseContext context_{*graphics_, kernels_};
  harness::SharedPool& pool_ = context_.resources.reserve_shared({image}, 2);
};

class Ahead : public Route {
 protected:
  void SetUp() override {
    Route::SetUp();
    if (harness::route_named(GetParam()).needs_dxvk() && cuda_device())
      GTEST_SKIP() << "DXVK runs no new order on a GPU";
  }
};

TEST_P(Ahead, ARedrawShowsTheLastFrame) {
  Viewer viewer(open());
  for (std::uint32_t seed = 1; seed < 100; ++seed) {
    viewer.draw(0, seed);
    viewer.ahead();
    viewer.ahead();
    viewer.frame(0, seed + 1);
    viewer.ahead();
  }
  viewer.draw(1, 1);
  EXPECT_EQ(viewer.complaint(), std::nullopt);
  viewer.draw(1, 2);
  EXPECT_NE(viewer.complaint(), std::nullopt);
}

TEST_P(Ahead, AResizeMayReplaceOrReconnectASurface) {
  Viewer viewer(open());
  for (const std::uint32_t side : {16U, 300U}) {
    const Surface resized = viewer.device().create({.extent = {side, side}});
    viewer.device().acquire_ahead({resized.get()});
  }
  if (!harness::route_named(GetParam()).runs_in_queue()) viewer.device().reconnect(viewer.surface(0));
  for (const std::size_t item : {0, 1}) viewer.frame(item, 2);
  EXPECT_EQ(viewer.complaint(), std::nullopt);
}

TEST_P(Ahead, APauseLeavesNeitherSideWaiting) {
  Viewer viewer(open());
  EXPECT_EQ(viewer.complaint(), std::nullopt);
  viewer.ahead();
  viewer.device().compute().wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  viewer.frame(0, 2);
  EXPECT_EQ(viewer.complaint(), std::nullopt);
}

TEST_P(Ahead, AnExitFreesTheDevice) {
  std::weak_ptr<Device> device;
  {
    Viewer viewer(open());
    device = viewer.device().weak_from_this();
  }
  EXPECT_TRUE(device.expired());
}

TEST_P(Ahead, ASurfaceThatIsNullOrListedTwiceIsRefused) {
  Viewer viewer(open());
  Device& device = viewer.device();
  const Surface other = device.create(Viewer::image);
  EXPECT_THROW(device.acquire_ahead({nullptr}), Error);
  EXPECT_THROW(device.acquire_ahead({other.get(), other.get()}), Error);
  viewer.frame(0, 2);
  EXPECT_EQ(viewer.complaint(), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(On, Ahead, testing::ValuesIn(backend_routes()), route_test_name);

}  // namespace
}  // namespace interopbench::conformance
