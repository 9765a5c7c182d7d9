#include "interopbench/compute.hpp"

namespace interopbench {

ChannelLayout channel_layout_for(Format format) {
  const FormatInfo& row = info(format);
  // CUDA has no packed or depth channels, so those travel as one word.
  if (row.bits[0] % 8 != 0 || row.kind == ChannelKind::depth) return {1, 32, "unsigned"};
  return {row.texel_bytes * 8 / row.bits[0], row.bits[0],
          row.kind == ChannelKind::sfloat ? "float" : (is_signed(format) ? "signed" : "unsigned")};
}

unsigned long long Storage::texture() {
  throw Error(ErrorKind::misuse, "a buffer has no texture object: use its pointer, or share an image");
}

void Compute::require_no_recording() const {
  if (!is_recording_) return;
  throw Error(ErrorKind::misuse,
              "a Capture is recording, and takes only what is issued in its stream: make this call outside "
              "the recording");
}

void Compute::run_now(const std::function<void()>& enqueue) {
  enqueue();
  wait();
}

void require_memory(const View& to, const View& from) {
  if (to.handle == 0 || from.handle == 0)
    throw Error(ErrorKind::misuse, "a View is empty: get it from a lease, a Storage or View::linear");
}

void require_same_shape(const View& to, const View& from) {
  require_memory(to, from);
  if (to.extent == from.extent && to.texel_bytes == from.texel_bytes) return;
  const auto shape = [](const View& view) {
    return std::to_string(view.extent.width) + "x" + std::to_string(view.extent.height) + "x" +
           std::to_string(view.extent.depth) + " texels of " + std::to_string(view.texel_bytes) + " bytes";
  };
  throw Error(ErrorKind::misuse,
              "cannot copy " + shape(from) + " to " + shape(to) + ": a copy neither scales nor converts");
}

}  // namespace interopbench
