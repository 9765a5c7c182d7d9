// Captured code on gl/register, whose buffers can move.

#include <glad/gl.h>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "gpu/captured.hpp"
#include "interopbench/capture.hpp"
#include "interopbench/gl.hpp"

namespace interopbench::conformance {
namespace {

TEST(CapturedOnRegister, ARecordingFollowsABufferThatMoves) {
  if (!cuda_device()) GTEST_SKIP() << "it needs an NVIDIA GPU. " << query_cuda().problem;
  using captured::Word;
  constexpr Word count = 1 << 20;
  constexpr SurfaceDesc desc{Resource::buffer, Format::rgba8, {count}};
  const auto graphics = backend().open({"gl/register", cuda_device()});
  Device& device = graphics->device();
  const Surface buffer = device.create(desc);
  Capture capture(device, std::vector<Capture::Ptx>{});
  Word* recorded = nullptr;
  {
    const Lease lease = device.acquire({buffer.get()});
    capture.record([&](cudaStream_t stream) {
      recorded = lease.view(*buffer).pointer<Word>();
      cudaMemsetAsync(recorded, 1, 256 * sizeof(Word), stream);
      captured::reverse(stream, recorded + 256, recorded, 0, 256);
      cudaMemcpyAsync(recorded + 512, recorded + 256, 256 * sizeof(Word), cudaMemcpyDeviceToDevice, stream);
    });
  }
  capture.set(capture.argument<Word>("reverse_blocks", 1), 5);
  expect_error("not acquired", [&] { capture.launch(); });

  // Registering again frees the buffer's address, which another one then takes.
  device.reconnect(*buffer);
  const Surface other = device.create(desc);
  const Lease other_lease = device.acquire({other.get()});
  static_cast<void>(other_lease.view(*other));
  Lease lease = device.acquire({buffer.get()});
  if (lease.view(*buffer).pointer<Word>() == recorded) GTEST_SKIP() << "this driver did not move the buffer";
  capture.launch();
  lease.release();

  std::vector<Word> words(768);
  const Use use = device.use({buffer.get()});
  glGetNamedBufferSubData(gl::name_of(*buffer), 0, 768 * sizeof(Word), words.data());
  std::vector<Word> expected(768, 0x01010106);
  std::fill_n(expected.begin(), 256, 0x01010101);
  EXPECT_EQ(words, expected);
}

}  // namespace
}  // namespace interopbench::conformance
