// Leaks, stale frames in long runs, and allocation in a steady frame. With INTEROPBENCH_SOAK set, the runs
// have their full length. Linux only.

#include <fcntl.h>
#include <malloc.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "conformance/conformance.hpp"
#include "measure/sampler.hpp"
#include "route/external.hpp"

namespace {
thread_local std::uint64_t closes = 0;
}  // namespace

// The linker sends this program's own calls here; those of drivers go straight to the system's functions.
extern "C" {
int __real_close(int descriptor);
int __wrap_close(int descriptor) {
  ++closes;
  return __real_close(descriptor);
}
void* __real__Znwm(std::size_t bytes);
void* __wrap__Znwm(std::size_t bytes) {
  ++interopbench::conformance::allocations;
  return __real__Znwm(bytes);
}
}

namespace interopbench::conformance {
namespace {

const bool soaking = std::getenv("INTEROPBENCH_SOAK") != nullptr;

struct Footprint {
  std::int64_t descriptors;
  std::int64_t host_bytes;
  std::int64_t gpu_bytes;
};

Footprint footprint(Compute& compute) {
  const struct mallinfo2 heap = mallinfo2();
  return {std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}),
          static_cast<std::int64_t>(heap.uordblks + heap.hblkhd),
          compute.kind() == ComputeKind::cpu ? 0 : -static_cast<std::int64_t>(compute.free_bytes())};
}

void cycle(harness::Graphics& graphics, harness::WorkloadKernels& kernels, std::uint32_t number) {
  const SurfaceDesc desc{number % 3 == 0 ? Resource::buffer : Resource::texture2d,
                         Format::rgba8,
                         {200 + number * 37 % 300, 100 + number * 17 % 200}};
  harness::CaseContext context{graphics, kernels};
  const harness::SharedPool& pool = context.resources.reserve_shared({desc}, 1);
  context.resources.allocate();
  context.frame.with_cuda(pool.all(), [&](const Lease& lease) {
    kernels.fill(lease.view(pool.surface(0)), desc.format, number);
  });
  context.frame.with_graphics(pool.all(), Work::compute,
                              [&] { context.verifier.check(pool.resource(0), number); });
  ASSERT_EQ(context.verifier.finish_and_check(), std::nullopt);
  // A descriptor that is no GPU memory: the import fails, and the descriptor is still ours to close.
  if (number % 4 == 0)
    EXPECT_THROW(
        static_cast<void>(import_memory({OsHandle(::open("/dev/null", O_RDONLY)), desc.bytes()}, desc)),
        Error);
}

TEST_P(Route, CreatingAndDestroyingLeaksNothing) {
  if (harness::route_named(GetParam()).needs_dxvk() && !cuda_device())
    GTEST_SKIP() << "under DXVK, Mesa's software driver keeps memory for each new texture";
  const auto graphics = open(false);
  Compute& compute = graphics->device().compute();
  harness::WorkloadKernels kernels(compute);
  // Drivers fill their pools and caches first.
  const std::uint32_t warm_up = cuda_device() ? 600 : 100;
  const std::uint32_t cycles = soaking ? 1000 : 60;
  for (std::uint32_t i = 0; i < warm_up; ++i) cycle(*graphics, kernels, i);

  const Footprint before = footprint(compute);
  closes = 0;
  for (std::uint32_t i = 0; i < cycles; ++i) cycle(*graphics, kernels, warm_up + i);
  EXPECT_EQ(closes, cycles / 4) << "only the descriptors of failed imports are ours to close";
  const Footprint after = footprint(compute);

  std::cout << GetParam() << ": " << cycles << " cycles changed descriptors by "
            << after.descriptors - before.descriptors << ", the heap by "
            << after.host_bytes - before.host_bytes << " bytes and GPU memory by "
            << after.gpu_bytes - before.gpu_bytes << " bytes\n";
  EXPECT_EQ(after.descriptors, before.descriptors);
  // A surface is about 280 KB, so leaking one in ten would show even in the short run.
  EXPECT_LT(after.host_bytes - before.host_bytes, 1 << 20);
  EXPECT_LE(after.gpu_bytes - before.gpu_bytes, 4 << 20);
}

TEST_P(Route, ALongQueuedRunHasNoStaleFrame) {
  harness::Case spec = make_case("produce", "surface");
  spec.in_flight = 3;
  const std::uint64_t frames = soaking && !harness::route_named(GetParam()).is_staged() ? 100000 : 1000;
  const harness::Round round = runner().verify(spec, frames);
  EXPECT_EQ(name(round.status), "ok") << round.reason;
  EXPECT_GE(round.verified_frames, frames);
}

TEST_P(Route, ASteadyFrameAllocatesNothing) {
  const auto graphics = open(false);
  harness::WorkloadKernels kernels(graphics->device().compute());
  for (const char* workload_name : {"produce", "consume", "postprocess"}) {
    harness::Case spec = make_case(workload_name, "surface");
    spec.in_flight = 3;
    spec.batch = 2;
    harness::CaseContext context{*graphics, kernels};
    const auto workload = harness::workload_named(workload_name).make(context, spec);
    allocations = 0;
    context.resources.allocate();
    ASSERT_GT(allocations, 0U) << "the counter counts nothing";
    harness::Round round;
    harness::Sampler sampler(context, *workload, spec, round);
    sampler.run(20);
    sampler.run(20);
    allocations = 0;
    sampler.run(300);
    EXPECT_EQ(allocations, 0U) << workload_name;
    EXPECT_EQ(context.verifier.finish_and_check(), std::nullopt);
  }
}

}  // namespace
}  // namespace interopbench::conformance
