// The same CUDA source on every Vulkan route, against plain loops on the host.

#include <algorithm>
#include <bit>
#include <cmath>
#include <interopbench/embedded/captured.hpp>
#include <interopbench/embedded/namesakes.hpp>
#include <random>

#include "conformance/expect_error.hpp"
#include "conformance/vulkan_program.hpp"
#include "gpu/captured.hpp"
#include "interopbench/capture.hpp"

namespace interopbench::conformance {
namespace {

using captured::Word;

class Captured : public testing::TestWithParam<std::string> {
 protected:
  static constexpr Word count = 1 << 18;

  void SetUp() override {
    if (!cuda_device()) GTEST_SKIP() << "a capture needs an NVIDIA GPU. " << query_cuda().problem;
    program_.emplace(GetParam());
    capture_.emplace(device(), embedded::captured_ptx());
    surface_ = device().create({Resource::buffer, Format::rgba8, {count}});
    std::generate(input_.begin(), input_.end(), std::mt19937(5));
    from_.emplace(device(), count * sizeof(Word));
    from_->write(std::as_bytes(std::span(input_)));
    to_.emplace(device(), count * sizeof(Word));
    scratch_.emplace(device(), 16 << 20);
  }

  Device& device() { return *program_->device; }
  bool in_queue() { return vulkan::runs_kernels(program_->route); }
  Word* from() { return from_->as<Word>(); }
  Word* to() { return to_->as<Word>(); }
  captured::Scratch scratch() { return {scratch_->as<void>(), scratch_->bytes()}; }

  /// Launches the recording twice, since scratch that is not reset shows only then, and reads `to`.
  Words launch(Word words = count) {
    for (int frame = 0; frame < 2; ++frame) {
      program_->frame([&](VkCommandBuffer) {
        const Lease lease = device().acquire({surface_.get()});
        capture_->launch();
      });
    }
    Words result(words);
    to_->read(std::as_writable_bytes(std::span(result)));
    return result;
  }

  Words run(const std::function<void(cudaStream_t)>& enqueue, Word words = count) {
    capture_->record(enqueue);
    return launch(words);
  }

  Words reversed(Word bias) {
    Words expected(count);
    for (Word i = 0; i < count; ++i) expected[i] = input_[i ^ 255] + bias;
    return expected;
  }

  std::optional<VulkanProgram> program_;
  std::optional<Capture> capture_;
  Surface surface_;
  std::optional<KernelMemory> from_, to_, scratch_;
  Words input_ = Words(count);
};

TEST_P(Captured, ATemplateWithDynamicSharedMemoryTakesNewArguments) {
  EXPECT_EQ(run([&](cudaStream_t stream) { captured::reverse(stream, to(), from(), 1, count); }),
            reversed(1));
  capture_->set(capture_->argument<Word>("reverse_blocks", 1), 77);
  EXPECT_EQ(launch(), reversed(77));
}

TEST_P(Captured, LaunchesOfAForkedRecordingAreNumberedAsIssued) {
  const auto side = make_cuda_compute();
  cudaEvent_t event = nullptr;
  ASSERT_EQ(cudaEventCreate(&event), cudaSuccess);
  const std::shared_ptr<void> owner(event, cudaEventDestroy);
  const auto order = [&](cudaStream_t later, cudaStream_t earlier) {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
  };
  capture_->record([&](cudaStream_t stream) {
    order(side->stream(), stream);
    captured::reverse(stream, scratch_->as<Word>(), from(), 0, count);
    captured::reverse(stream, to(), from(), 0, count);
    captured::reverse(side->stream(), scratch_->as<Word>() + count, from(), 0, count);
    order(stream, side->stream());
  });
  capture_->set(capture_->argument<Word>("reverse_blocks", 1, 1), 5);
  EXPECT_EQ(launch(), reversed(5));
}

TEST_P(Captured, CubAndThrustGiveTheirOwnResults) {
  EXPECT_EQ(run([&](cudaStream_t stream) { captured::cub_sum(stream, to(), from(), count, scratch()); }, 1),
            Words{std::accumulate(input_.begin(), input_.end(), Word{0})});
  Words expected = input_;
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(run([&](cudaStream_t stream) { captured::cub_sort(stream, to(), from(), count, scratch()); }),
            expected);
  std::transform(input_.begin(), input_.end(), expected.begin(), [](Word value) { return 3 * value; });
  EXPECT_EQ(run([&](cudaStream_t stream) { captured::thrust_triple(stream, to(), from(), count); }),
            expected);
}

TEST_P(Captured, TheCompilersOwnTablesWork) {
  const Words result = run([&](cudaStream_t stream) { captured::sine(stream, to_->as<float>(), 1e20F); }, 1);
  EXPECT_NEAR(std::bit_cast<float>(result[0]), std::sin(1e20F), 1e-5);
}

TEST_P(Captured, MemsetsAndCopiesTouchExactlyTheirBytes) {
  auto* target = to_->as<char>();
  const auto* source = from_->as<char>();
  const Words result = run([&](cudaStream_t stream) {
    cudaMemsetAsync(target, 0x11, count * sizeof(Word), stream);
    cudaMemsetAsync(target + 3, 0x22, 41, stream);
    cudaMemset2DAsync(target + 101, 50, 0x33, 19, 7, stream);
    cudaMemcpyAsync(target + 1001, source + 6, 70001, cudaMemcpyDeviceToDevice, stream);
    cudaMemcpy2DAsync(target + 90001, 100, source + 2, 64, 37, 21, cudaMemcpyDeviceToDevice, stream);
  });
  Words expected(count, 0x11111111);
  auto* bytes = reinterpret_cast<char*>(expected.data());
  const auto* input = reinterpret_cast<const char*>(input_.data());
  std::memset(bytes + 3, 0x22, 41);
  for (std::size_t row = 0; row < 7; ++row) std::memset(bytes + 101 + 50 * row, 0x33, 19);
  std::memcpy(bytes + 1001, input + 6, 70001);
  for (std::size_t row = 0; row < 21; ++row) std::memcpy(bytes + 90001 + 100 * row, input + 2 + 64 * row, 37);
  EXPECT_EQ(result, expected);
}

TEST_P(Captured, ASharedBufferIsWrittenLikeAnyMemory) {
  const vulkan::Object host = program_->make_host_buffer(count);
  program_->frame([&](VkCommandBuffer) {
    Lease lease = device().acquire({surface_.get()});
    capture_->record([&](cudaStream_t stream) {
      Word* shared = lease.view(*surface_).pointer<Word>();
      captured::reverse(stream, shared, from(), 0, count);
      cudaMemsetAsync(shared, 0, sizeof(Word), stream);
    });
    capture_->launch();
    lease.release();
    program_->download(*surface_, host);
  });
  program_->finish();
  Words expected = reversed(0);
  expected[0] = 0;
  EXPECT_EQ(words_at(host.mapping(), count), expected);
}

TEST_P(Captured, QueuedFramesOnARingKeepTheirOwnArgumentsAndAllocateNothing) {
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {67, 35}};
  constexpr auto texels = static_cast<Word>(desc.extent.texels());
  constexpr Word frames = 300;
  const std::array ring{device().create(desc), device().create(desc)};
  const vulkan::Object host = program_->make_host_buffer(texels * frames);
  capture_->record([&](cudaStream_t stream) {
    captured::paint_image(stream, 0, 0, desc.extent.width, desc.extent.height);
  });
  const auto image = capture_->argument<cudaSurfaceObject_t>("paint", 0);
  const auto first = capture_->argument<Word>("paint", 1);
  std::uint64_t replay_allocations = 0;
  for (Word frame = 0; frame < frames; ++frame) {
    SharedSurface& surface = *ring.at(frame % 2);
    program_->frame([&](VkCommandBuffer) {
      Lease lease = device().acquire({&surface});
      const auto handle = lease.view(surface).surface<Word>();
      allocations = 0;
      capture_->set(image, handle);
      capture_->set(first, frame * texels);
      capture_->launch();
      replay_allocations += allocations;
      lease.release();
      program_->download(surface, host, frame * desc.bytes());
    });
  }
  program_->finish();
  EXPECT_EQ(words_at(host.mapping(), std::size_t{texels} * frames),
            counting(std::size_t{texels} * frames, 0));
  EXPECT_EQ(replay_allocations, 0U);
}

TEST_P(Captured, WhatAQueueCannotRunIsRefusedByNameAndRunsOnTheOtherRoutes) {
  void* own = nullptr;
  ASSERT_EQ(cudaMalloc(&own, count * sizeof(Word)), cudaSuccess);
  const std::shared_ptr<void> owner(own, cudaFree);
  const std::vector<std::pair<std::string, std::function<void(cudaStream_t)>>> refused{
      {"with_global cannot run in a Vulkan queue, since it uses the global variable answer",
       [&](cudaStream_t stream) { captured::use_global(stream, to()); }},
      {"with_printf cannot run in a Vulkan queue, since it calls vprintf",
       [&](cudaStream_t stream) { captured::use_printf(stream, to()); }},
      {"the host function after kernel reverse_blocks",
       [&](cudaStream_t stream) {
         captured::reverse(stream, to(), from(), 0, count);
         cudaLaunchHostFunc(stream, [](void*) {}, nullptr);
       }},
      {"reverse_blocks cannot run in a Vulkan queue, since an argument holds a pointer from cudaMalloc",
       [&](cudaStream_t stream) { captured::reverse(stream, static_cast<Word*>(own), from(), 0, count); }},
      {"the memset cannot run", [&](cudaStream_t stream) { cudaMemsetAsync(own, 0, 4, stream); }}};
  for (const auto& [words, enqueue] : refused) {
    capture_->record([&](cudaStream_t stream) { captured::reverse(stream, to(), from(), 2, count); });
    if (in_queue()) {
      expect_error(words, [&, &code = enqueue] { capture_->record(code); });
      EXPECT_EQ(launch(), reversed(2)) << "the earlier recording is kept";
    } else if (const Words result = run(enqueue, 1); words.starts_with("with_")) {
      EXPECT_EQ(result, Words{42});
    }
  }
  if (!in_queue()) return;
  expect_error("reverse_blocks cannot run in a Vulkan queue, since the Capture has no PTX", [&] {
    Capture(device(), std::vector<Capture::Ptx>{}).record([&](cudaStream_t stream) {
      captured::reverse(stream, to(), from(), 0, count);
    });
  });
  capture_->record([&](cudaStream_t stream) { captured::sine(stream, to_->as<float>(), 1); });
  expect_error("cudaMalloc", [&] { capture_->set(capture_->argument<void*>("take_sine", 0), own); });
  capture_->set(capture_->argument<void*>("take_sine", 0), to_->as_stored<void>());
  to_.reset();
  expect_error("take_sine uses memory that has been destroyed", [&] { capture_->launch(); });
}

TEST_P(Captured, EachNamesakeRunsItsOwnCode) {
  if (in_queue()) {
    for (const bool lacks_twos : {true, false}) {
      capture_.emplace(device(), lacks_twos ? embedded::captured_ptx() : embedded::namesakes_ptx());
      expect_error("write_own cannot run in a Vulkan queue, since the Capture has no PTX", [&] {
        capture_->record([&](cudaStream_t stream) {
          (lacks_twos ? captured::write_twos : captured::write_ones)(stream, to());
        });
      });
    }
  }
  capture_.emplace(device(), std::vector{embedded::captured_ptx(), embedded::namesakes_ptx()});
  const auto both = [&](cudaStream_t stream) {
    captured::write_twos(stream, to());
    captured::write_ones(stream, to() + 2);
  };
  EXPECT_EQ(run(both, 4), (Words{2, 2, 1, 1}));
}

TEST_P(Captured, PointersThatAQueueCannotFollowAreRefused) {
  void* own = nullptr;
  ASSERT_EQ(cudaMalloc(&own, 1024), cudaSuccess);
  const std::shared_ptr<void> owner(own, cudaFree);
  const auto store = [&](void* pointer, Contents contents = Contents::any) {
    const std::array<void*, 3> table{nullptr, nullptr, pointer};
    to_->write(std::as_bytes(std::span(table)), 8, contents);
  };
  store(from_->as_stored<void>());
  store(own, Contents::no_pointers);
  if (!in_queue()) return store(own);
  expect_error("byte 24 of this KernelMemory would hold a pointer from cudaMalloc", [&] { store(own); });
  expect_error("store as_stored<T>()", [&] { store(from() + 3); });
  expect_error("points to the host's memory", [&] {
    capture_->record([&](cudaStream_t stream) { captured::reverse(stream, to(), input_.data(), 0, count); });
  });
}

TEST_P(Captured, ObjectsOfCudasOwnAreRefusedInAQueue) {
  if (!in_queue()) GTEST_SKIP() << "they work in a stream";
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {16, 16}};
  const auto stream_compute = make_cuda_compute();
  const auto cudas = stream_compute->allocate(desc);
  auto queues = device().compute().allocate(desc);
  const auto paint = [](std::uint64_t image) {
    return [=](cudaStream_t stream) { captured::paint_image(stream, image, 0, 16, 16); };
  };
  const auto fetch = [&](std::uint64_t image) {
    return [this, image](cudaStream_t stream) { captured::fetch_texel(stream, to_->as<float>(), image); };
  };
  constexpr std::string_view refusal =
      "holds a texture or surface object that is not of one of this device's";
  capture_->record(fetch(queues->texture()));
  SCOPED_TRACE(fmt::format("CUDA's are {} and {}, and the queue's {} and {}", cudas->view().handle,
                           cudas->texture(), queues->view().handle, queues->texture()));
  expect_error(refusal, [&] { capture_->record(fetch(cudas->texture())); });
  expect_error(refusal, [&] { capture_->record(paint(cudas->view().handle)); });
  capture_->record(paint(queues->view().handle));
  queues.reset();
  expect_error(refusal, [&] { capture_->launch(); });
  capture_->set(capture_->argument<cudaSurfaceObject_t>("paint", 0), cudas->view().handle);
  expect_error(refusal, [&] { capture_->launch(); });
}

TEST_P(Captured, MisuseGetsAPlainError) {
  expect_error("nothing has been recorded", [&] { capture_->launch(); });
  expect_error("use KernelMemory", [&] {
    capture_->record([](cudaStream_t) {
      void* memory = nullptr;
      cudaMalloc(&memory, 4);
    });
  });
  expect_error("cannot be captured", [&] {
    capture_->record([&](cudaStream_t stream) { captured::reverse(stream, to(), from(), 0, 0); });
  });
  expect_error("nothing was recorded", [&] { capture_->record([](cudaStream_t) {}); });
  expect_error("default stream", [&] {
    capture_->record([&](cudaStream_t stream) {
      captured::reverse(stream, to(), from(), 0, count);
      captured::sine(nullptr, to_->as<float>(), 1);
    });
  });
  CopyKernels kernels(device().compute());
  const View word = View::linear(to_->as_stored<Word>(), Format::rgba8, {});
  expect_error("outside the recording",
               [&] { capture_->record([&](cudaStream_t) { kernels.copy(word, word); }); });
  const auto twice = [&](cudaStream_t stream) {
    captured::reverse(stream, scratch_->as<Word>(), from(), 0, count);
    captured::reverse(stream, to(), scratch_->as<Word>(), 0, count);
  };
  EXPECT_EQ(run(twice), input_);
  expect_error("no kernel 'paint'. Its kernels: reverse_blocks",
               [&] { return capture_->argument<Word>("paint", 0); });
  expect_error("say which", [&] { return capture_->argument<Word>("reverse_blocks", 1); });
  expect_error("has 2 parameters", [&] { return capture_->argument<Word>("reverse_blocks", 2, 0); });
  expect_error("4 bytes, not 8", [&] { return capture_->argument<double>("reverse_blocks", 1, 0); });
  const auto old = capture_->argument<Word>("reverse_blocks", 1, 1);
  capture_->record(twice);
  expect_error("not of this recording", [&] { capture_->set(old, 1); });
  expect_error("do not fit", [&] { to_->write(std::as_bytes(std::span(input_)), 1); });
}

INSTANTIATE_TEST_SUITE_P(On, Captured, testing::ValuesIn(backend_routes()), route_test_name);

}  // namespace
}  // namespace interopbench::conformance
