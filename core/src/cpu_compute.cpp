#include <chrono>
#include <cstring>
#include <vector>

#include "interopbench/compute.hpp"
#include "interopbench/kernel/texel_access.hpp"
#include "route/platform.hpp"

namespace interopbench {
namespace {

/// Images are linear underneath but are handed out as surfaces, so that the twins take the kernels' branches.
class CpuStorage final : public Storage {
 public:
  CpuStorage(const SurfaceDesc& desc, std::byte* borrowed)
      : desc_(desc),
        owned_(borrowed != nullptr ? 0 : desc.bytes()),
        memory_(borrowed != nullptr ? borrowed : owned_.data()) {
    for (std::uint32_t i = 0; i < desc.part_count(); ++i) {
      const Part part = desc.part(i);
      parts_.push_back(
          View::linear(memory_ + desc.part_offset(part), desc.format, desc.part_extent(part.level)));
    }
  }

  View view(Part part) override {
    const View& linear = parts_.at(desc_.index_of(part));
    View view = linear;
    if (desc_.resource != Resource::buffer) {
      view.handle = reinterpret_cast<std::uint64_t>(&linear);
      view.layout = desc_.resource == Resource::texture3d ? Layout::surface3d : Layout::surface2d;
    }
    return view;
  }

  unsigned long long texture() override {
    return desc_.resource == Resource::buffer ? Storage::texture() : view({}).handle;
  }
  ChannelLayout channel_layout() override {
    return desc_.resource == Resource::buffer ? ChannelLayout{} : channel_layout_for(desc_.format);
  }
  std::byte* host() override { return memory_; }

 private:
  SurfaceDesc desc_;
  std::vector<std::byte> owned_;
  std::byte* memory_;
  std::vector<View> parts_;
};

class CpuModule final : public Module {
 public:
  explicit CpuModule(std::span<const Twin> twins) : twins_(twins) {}

 private:
  const void* find(const std::string& name) override {
    for (const Twin& twin : twins_) {
      if (twin.name == name) return &twin;
    }
    throw Error(ErrorKind::misuse,
                "the module has no CPU twin named " + name + ": add it to ModuleImage::twins");
  }

  std::span<const Twin> twins_;
};

class PassedFence final : public Fence {
 public:
  void record() override {}
  void wait() override {}
};

class CpuCompute final : public StreamCompute {
 public:
  [[nodiscard]] ComputeKind kind() const override { return ComputeKind::cpu; }
  std::uint64_t free_bytes() override { return free_host_bytes(); }

  std::unique_ptr<Storage> allocate(const SurfaceDesc& desc) override { return pin(nullptr, desc); }
  std::unique_ptr<Storage> allocate_host(const SurfaceDesc& desc) override { return pin(nullptr, desc); }
  std::unique_ptr<Storage> pin(std::byte* memory, const SurfaceDesc& desc) override {
    if (const Refusal refusal = why_invalid(desc)) throw Error(ErrorKind::misuse, *refusal);
    return std::make_unique<CpuStorage>(desc, memory);
  }
  std::unique_ptr<Module> load(const ModuleImage& image) override {
    return std::make_unique<CpuModule>(image.twins);
  }
  std::unique_ptr<Fence> make_fence() override { return std::make_unique<PassedFence>(); }

  void copy(const View& to, const View& from) override {
    require_same_shape(to, from);
    const auto row = [](const View& view, std::uint32_t y, std::uint32_t z) {
      const View& linear = view.layout == Layout::linear ? view : *reinterpret_cast<const View*>(view.handle);
      return reinterpret_cast<void*>(row_address(linear, y, z));
    };
    for (std::uint32_t z = 0; z < to.extent.depth; ++z) {
      for (std::uint32_t y = 0; y < to.extent.height; ++y)
        std::memcpy(row(to, y, z), row(from, y, z), row_bytes(to));
    }
  }

  void start_timer() override { start_ = std::chrono::steady_clock::now(); }
  void stop_timer() override { stop_ = std::chrono::steady_clock::now(); }
  double timer_us() override { return std::chrono::duration<double, std::micro>(stop_ - start_).count(); }
  void wait() override {}

 private:
  void launch_packed(const void* kernel, const Grid& grid, const void* arguments,
                     std::size_t /*bytes*/) override {
    // Whole blocks, as on a GPU, so that a missing bounds check shows here too.
    const Extent blocks = grid.blocks();
    static_cast<const Twin*>(kernel)->run(arguments,
                                          {blocks.width * grid.block.width, blocks.height * grid.block.height,
                                           blocks.depth * grid.block.depth});
  }

  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::time_point stop_;
};

}  // namespace

std::shared_ptr<StreamCompute> make_cpu_compute() { return std::make_shared<CpuCompute>(); }

}  // namespace interopbench
