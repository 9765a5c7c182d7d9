// Times ordinary CUDA code, captured, on the routes that can run it, and a replay against Compute::launch.
// Graphics copies out one word of each frame, and every one is checked.

#include <cstring>
#include <interopbench/embedded/captured_kernels.hpp>

#include "benchmark.hpp"
#include "captured_kernels.hpp"
#include "interopbench/capture.hpp"
#include "measure/statistics.hpp"
#include "support/stopwatch.hpp"
#include "vulkan/interop/command_buffers.hpp"
#include "vulkan/interop/resource.hpp"
#include "vulkan/passes/session.hpp"

namespace interopbench::benchmarks {
namespace {

using Word = std::uint32_t;
constexpr Word frames = 1000;
constexpr int rounds = 9;

class FrameLoop {
 public:
  FrameLoop(const CudaDevice& cuda, vulkan::Route route)
      : session_({std::string(name(route)), cuda}, route),
        device_(vulkan::make_device(session_.gpu(), route, make_cuda_compute())),
        scratch_(*device_, 1 << 20),
        with_sum_(*device_, embedded::captured_kernels_ptx()),
        count_only_(*device_, embedded::captured_kernels_ptx()),
        module_(
            device_->compute().load({embedded::captured_kernels_ptx(), embedded::captured_kernels_ptx()})),
        host_(session_.gpu(), {Resource::buffer, Format::rgba8, {frames}}, vulkan::Purpose::transfer_on_host),
        values_(device_->create({Resource::buffer, Format::rgba8, {value_count + 1}})),
        ring_(session_.gpu(), session_.gpu().queue, session_.gpu().queue_family) {
    vulkan::record_into(*device_, ring_.commands());
    const Lease lease = device_->acquire({values_.get()});
    const auto values = [&] { return lease.view(*values_).pointer<Word>(); };
    with_sum_.record([&](cudaStream_t stream) {
      count_and_sum(stream, values(), values() + value_count, scratch_.as<void>(), scratch_.bytes());
    });
    count_only_.record([&](cudaStream_t stream) { count(stream, values()); });
  }

  double replay_with_sum() {
    constexpr auto sum_from_zero = static_cast<Word>(std::uint64_t{value_count} * (value_count - 1) / 2);
    return replay(with_sum_, value_count, sum_from_zero, value_count);
  }
  double replay_count() { return replay(count_only_, value_count - 1, value_count - 1, 1); }
  double launch_count() {
    const auto kernel = module_->kernel<Count>("count_struct");
    return time(value_count - 1, value_count - 1, 1, [&](const Lease& lease, Word first) {
      device_->compute().launch(kernel, {.threads = {value_count}, .block = {256}},
                                Count{lease.view(*values_).pointer<Word>(), first});
    });
  }

 private:
  double replay(Capture& capture, Word index, Word base, Word step) {
    const auto argument = capture.argument<Word>("count_from", 1);
    return time(index, base, step, [&](const Lease&, Word first) {
      capture.set(argument, first);
      capture.launch();
    });
  }

  /// Microseconds a frame. Word `index` must be base + step * first.
  template <class Launch>
  double time(Word index, Word base, Word step, Launch launch) {
    const harness::Stopwatch watch;
    for (Word frame = 0; frame < frames; ++frame) {
      vulkan::record_into(*device_, ring_.commands());
      launch(device_->acquire({values_.get()}), first_ + frame);
      Use use = device_->use({values_.get()}, Work::transfer);
      const VkBufferCopy word{index * sizeof(Word), frame * sizeof(Word), sizeof(Word)};
      vkCmdCopyBuffer(ring_.commands(), vulkan::buffer_of(*values_), host_.buffer(), 1, &word);
      use.end();
      const bool last = frame + 1 == frames;
      if (last)
        session_.gpu().barrier(ring_.commands(), VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
      ring_.submit(vulkan::take_semaphores(*device_), last);
    }
    ring_.wait();
    const double us = 1e6 * watch.seconds() / frames;
    for (Word frame = 0; frame < frames; ++frame) {
      const Word expected = base + step * first_++;
      if (std::memcmp(host_.mapping() + frame * sizeof(Word), &expected, sizeof expected) != 0)
        throw Error(ErrorKind::failed, fmt::format("{}: frame {} is wrong", device_->route(), frame));
    }
    return us;
  }

  vulkan::Session session_;
  std::shared_ptr<Device> device_;
  KernelMemory scratch_;
  Capture with_sum_, count_only_;
  std::unique_ptr<Module> module_;
  vulkan::Object host_;
  Surface values_;
  vulkan::CommandBuffers ring_;
  Word first_ = 1;
};

void compare_routes(const CudaDevice& cuda) {
  fmt::print(
      "Microseconds a frame, as medians of {} rounds of {} frames\n{:22} {:>14} {:>8} {:>10} {:>10} {:>8}\n",
      rounds, frames, "", "kernel and CUB", "gain", "replayed", "launched", "ratio");
  double on_timeline = 0;
  for (const auto route : {vulkan::Route::timeline, vulkan::Route::in_queue, vulkan::Route::async_compute}) {
    FrameLoop loop(cuda, route);
    std::vector<double> summed, replayed, launched;
    for (int round = 0; round < rounds; ++round) {
      summed.push_back(loop.replay_with_sum());
      replayed.push_back(loop.replay_count());
      launched.push_back(loop.launch_count());
    }
    using harness::median;
    if (route == vulkan::Route::timeline) on_timeline = median(summed);
    fmt::print("{:22} {:14.1f} {:7.1f}x {:10.2f} {:10.2f} {:8.3f}\n", name(route), median(summed),
               on_timeline / median(summed), median(replayed), median(launched),
               median(replayed) / median(launched));
  }
}

}  // namespace
}  // namespace interopbench::benchmarks

int main() { return interopbench::benchmarks::run_on_gpu(interopbench::benchmarks::compare_routes); }
