// d3d11/register against the stand-in's controls, and the stand-in's own strictness.

#include <gtest/gtest.h>

#include <set>

#include "conformance/d3d11_native.hpp"
#include "conformance/expect_error.hpp"
#include "d3d11/interop/cuda_interop.hpp"
#include "interopbench/copy_kernels.hpp"
#include "interopbench/cuda_device.hpp"
#include "interopbench/d3d11.hpp"
#include "windows/stand_in/controls.hpp"

namespace interopbench::d3d11 {
namespace {

stand_in::Controls& controls() {
  const auto symbol = reinterpret_cast<void (*)()>(
      GetProcAddress(GetModuleHandleA(INTEROPBENCH_CUDART_DLL), "interopbench_stand_in"));
  return *reinterpret_cast<stand_in::Controls* (*)()>(symbol)();
}

/// Runs around every test of the program, the conformance suite's included.
class Auditor final : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    if (!query_cuda().stand_in) return;
    const stand_in::Controls found = std::exchange(controls(), {});
    EXPECT_EQ(found.live_objects, 0) << "CUDA objects leaked";
    EXPECT_EQ(found.violations, 0) << found.last_violation;
  }
};

const bool auditing = (testing::UnitTest::GetInstance()->listeners().Append(new Auditor), true);

class StandIn : public testing::Test {
 protected:
  void SetUp() override {
    if (!query_cuda().stand_in) GTEST_SKIP() << "it needs the stand-in, which CUDA_PATH does not point to";
    native_ = make_default_device();
    texture_ = make_texture(native_);
  }

  /// From making the device to destroying it, with every kind of call between.
  void whole_life(std::shared_ptr<Device> (*make_device)(ID3D11Device*, std::shared_ptr<StreamCompute>)) {
    const auto device = make_device(native_.Get(), make_cuda_compute());
    const Surface image = adopt(*device, texture_.Get(), users_desc);
    const Surface buffer =
        device->create({Resource::buffer, users_desc.format, users_desc.extent, 1, Access::write_discard});
    CopyKernels kernels(device->compute());
    for (int frame = 0; frame < 3; ++frame) {
      Lease lease = device->acquire({image.get(), buffer.get()});
      kernels.copy(lease.view(*buffer), lease.view(*image));
      device->compute().copy(lease.view(*image), lease.view(*buffer));
      static_cast<void>(lease.texture(*image));
      lease.release();
      device->use({image.get(), buffer.get()}).end();
    }
    if (device->route() == "d3d11/register") device->reconnect(*image);
  }

  ComPtr<ID3D11Device> native_;
  ComPtr<ID3D11Texture2D> texture_;
};

TEST_F(StandIn, AReleaseSendsWindowsBatchToTheGpu) {
  const auto device = make_register_device(native_.Get(), make_cuda_compute());
  const Surface image = device->create(users_desc);
  Lease lease = device->acquire({image.get()});
  controls().stream_queries = 0;
  lease.release();
  EXPECT_EQ(controls().stream_queries, 1);
}

TEST_F(StandIn, AnErrorAtAnyCallIsReportedAndLeaksNothing) {
  const ULONG device_references = references(native_.Get());
  std::set<std::string> reported;
  for (const auto make_device : {make_register_device, make_staged_device}) {
    for (std::int64_t failing = 1; controls().calls_until_failure == 0; ++failing) {
      controls().calls_until_failure = failing;
      try {
        whole_life(make_device);
      } catch (const Error& error) {
        EXPECT_NE(std::string_view(error.what()).find("error 719"), std::string_view::npos) << error.what();
        reported.insert(controls().failed_call);
      }
      SCOPED_TRACE("call " + std::to_string(failing) + ", " + controls().failed_call);
      ASSERT_EQ(controls().live_objects, 0);
      ASSERT_EQ(controls().violations, 0) << controls().last_violation;
      ASSERT_EQ(references(texture_.Get()), 1U);
      ASSERT_EQ(references(native_.Get()), device_references);
    }
    controls().calls_until_failure = 0;
  }
  for (const char* call :
       {"cudaD3D11GetDevice", "cudaGraphicsD3D11RegisterResource", "cudaGraphicsResourceSetMapFlags",
        "cudaGraphicsMapResources", "cudaGraphicsSubResourceGetMappedArray",
        "cudaGraphicsResourceGetMappedPointer", "cudaCreateSurfaceObject", "cudaLaunchKernel",
        "cudaGraphicsUnmapResources", "cudaMemcpy2DToArrayAsync"}) {
    EXPECT_TRUE(reported.contains(call)) << call;
  }
}

TEST_F(StandIn, ADeviceOnAnotherAdapterIsRefusedWithTheRemedy) {
  for (const int other : {1, -1}) {
    controls().adapters_device = other;
    expect_error("create it on the adapter",
                 [&] { return make_register_device(native_.Get(), make_cuda_compute()); });
  }
  expect_error("needs a CUDA device",
               [&] { return make_register_device(native_.Get(), make_cpu_compute()); });
}

TEST_F(StandIn, LeasesFollowMemoryThatMovesBetweenMaps) {
  const auto device = make_register_device(native_.Get(), make_cuda_compute());
  const Surface image = device->create(users_desc);
  const Surface buffer = device->create({Resource::buffer});
  std::vector<std::pair<cudaArray_t, std::uint64_t>> seen;
  for (int frame = 0; frame < 3; ++frame) {
    const Lease lease = device->acquire({image.get(), buffer.get()});
    seen.emplace_back(lease.view(*image).array, lease.view(*buffer).handle);
  }
  EXPECT_EQ(seen[0], seen[1]);
  EXPECT_NE(seen[1].first, seen[2].first);
  EXPECT_NE(seen[1].second, seen[2].second);
}

TEST_F(StandIn, FormatsThatCudaDoesNotListAreRefused) {
  const auto device = make_register_device(native_.Get(), make_cuda_compute());
  for (const Format format : {Format::rgb10a2, Format::r11g11b10f, Format::d32f}) {
    expect_error("CUDA refuses to register", [&] { return device->create({Resource::texture2d, format}); });
  }
}

TEST_F(StandIn, ItCatchesEachBrokenRule) {
  const auto compute = make_cuda_compute();
  cudaStream_t stream = compute->stream();
  const auto expect_caught = [](cudaError_t code, std::string_view rule) {
    EXPECT_NE(code, cudaSuccess) << rule;
    EXPECT_EQ(std::exchange(controls().violations, 0), 1) << rule;
    EXPECT_NE(std::string_view(controls().last_violation).find(rule), std::string_view::npos) << rule;
  };
  std::array<cudaGraphicsResource_t, 2> twice{};
  cudaGraphicsResource_t& resource = twice[0];
  cudaArray_t array = nullptr;
  void* pointer = nullptr;
  std::size_t bytes = 0;

  expect_caught(
      cudaGraphicsD3D11RegisterResource(&resource, texture_.Get(), cudaGraphicsRegisterFlagsReadOnly),
      "these flags");
  ASSERT_EQ(cudaGraphicsD3D11RegisterResource(&resource, texture_.Get(), 0), cudaSuccess);
  EXPECT_EQ(references(texture_.Get()), 2U);
  expect_caught(cudaGraphicsD3D11RegisterResource(&twice[1], texture_.Get(), 0), "registered twice");
  expect_caught(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), "not mapped");
  expect_caught(cudaGraphicsUnmapResources(1, &resource, stream), "unmapped twice");
  twice[1] = resource;
  expect_caught(cudaGraphicsMapResources(2, twice.data(), stream), "listed twice");

  ASSERT_EQ(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly), cudaSuccess);
  ASSERT_EQ(cudaGraphicsMapResources(1, &resource, stream), cudaSuccess);
  expect_caught(cudaGraphicsMapResources(1, &resource, stream), "mapped or unmapped twice");
  expect_caught(cudaGraphicsResourceSetMapFlags(resource, 0), "while mapped");
  expect_caught(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), "textures give arrays");
  ASSERT_EQ(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), cudaSuccess);
  const cudaResourceDesc on_array{cudaResourceTypeArray, {.array = {array}}};
  cudaSurfaceObject_t surface = 0;
  expect_caught(cudaCreateSurfaceObject(&surface, &on_array), "SurfaceLoadStore");
  const auto write = [&] {
    return cudaMemcpy2DToArrayAsync(array, 0, 0, "four", 4, 4, 1, cudaMemcpyDefault, stream);
  };
  ASSERT_EQ(write(), cudaSuccess);
  expect_caught(cudaGraphicsUnmapResources(1, &resource, stream), "read-only");
  expect_caught(write(), "not mapped");

  ASSERT_EQ(cudaGraphicsUnregisterResource(resource), cudaSuccess);
  EXPECT_EQ(references(texture_.Get()), 1U);
  expect_caught(cudaGraphicsUnregisterResource(resource), "no longer valid");
}

}  // namespace
}  // namespace interopbench::d3d11
