#include <utility>

#include "route/waker.hpp"
#include "vulkan/interop/exported_surface.hpp"
#include "vulkan/interop/ordering.hpp"
#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {
namespace {

class ExternalDevice final : public Device, public Recording {
 public:
  ExternalDevice(const Context& context, Route route, std::shared_ptr<StreamCompute> compute)
      : Device(name(route)), Recording(context, route), compute_(std::move(compute)) {
    require_same_gpu(compute_.get(), gpu_.physical.uuid, gpu_.physical.properties.deviceName);
    ordering_ = make_ordering(route, gpu_, *compute_);
  }

  ~ExternalDevice() override {
    // Waits and signals must have finished before their semaphores go.
    try {
      drain_all();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with the GPU lost, none is pending.
    }
  }

  Compute& compute() override { return *compute_; }

 private:
  Refusal why_not_here(const SurfaceDesc& desc) override {
    return vulkan::why_not(gpu_, desc, Purpose::exported);
  }

  std::unique_ptr<SharedSurface> make_surface(const SurfaceDesc& desc) override {
    return std::make_unique<ExportedSurface>(gpu_, desc, Purpose::exported);
  }

  Surface share_object(const SurfaceDesc& desc, const Origin& origin) override {
    require_supported(desc);
    if (origin.existing != nullptr && as_stored(desc).levels != desc.levels) {
      throw Error(ErrorKind::unsupported,
                  "CUDA reads an array or a cube wrongly unless it has one mip level or all of them");
    }
    return own(std::make_unique<ExportedSurface>(gpu_, desc, Purpose::exported, origin));
  }

  void begin_compute(Surfaces /*surfaces*/, std::uint64_t after_use) override {
    require_submitted(after_use);
    ordering_->cuda_waits(after_use, releases() + 1);
  }

  void prepare_compute(Surfaces surfaces, std::uint64_t after_use) override {
    begin_compute(surfaces, after_use);
    waker_.wake(*compute_);
  }

  void end_compute(Surfaces /*surfaces*/, std::uint64_t release) override {
    ordering_->cuda_signals(release);
  }

  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t after_release) override {
    transfer_ownership(surfaces, use_stages(work), true);
    ordering_->vulkan_waits(submits_.next, after_release, uses() + 1, wait_stages());
  }

  void end_graphics(Surfaces surfaces, Work work, std::uint64_t /*use*/) override {
    restore_layouts(surfaces);
    transfer_ownership(surfaces, stages_of(work), false);
  }

  std::uint64_t end_submit() override {
    if (submits_.taken_turns() != uses()) ordering_->vulkan_signals(submits_.next, uses());
    return uses();
  }

  void drain(SharedSurface& /*surface*/) override { drain_all(); }

  void drain_all() {
    compute_->wait();
    gpu_.wait_idle();
  }

  /// A semaphore alone is not a hand-off: without these barriers the contents are undefined.
  void transfer_ownership(Surfaces surfaces, VkPipelineStageFlags stages, bool acquiring) {
    const std::uint32_t from = acquiring ? VK_QUEUE_FAMILY_EXTERNAL : gpu_.queue_family;
    const std::uint32_t to = acquiring ? gpu_.queue_family : VK_QUEUE_FAMILY_EXTERNAL;
    const VkAccessFlags before = acquiring ? 0 : VkAccessFlags{VK_ACCESS_MEMORY_WRITE_BIT};
    const VkAccessFlags after = acquiring ? VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT : 0;
    buffers_.clear();
    images_.clear();
    for (const SharedSurface* surface : surfaces) {
      if (surface->desc().resource == Resource::buffer) {
        buffers_.push_back({VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, nullptr, before, after, from, to,
                            buffer_of(*surface), 0, VK_WHOLE_SIZE});
      } else {
        images_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr, before, after,
                           VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL, from, to, image_of(*surface),
                           whole_range(surface->desc())});
      }
    }
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    gpu_.vkCmdPipelineBarrier(commands(), acquiring ? all : stages, acquiring ? stages : all, 0, 0, nullptr,
                              static_cast<std::uint32_t>(buffers_.size()), buffers_.data(),
                              static_cast<std::uint32_t>(images_.size()), images_.data());
  }

  std::shared_ptr<StreamCompute> compute_;
  Waker waker_;
  std::unique_ptr<Ordering> ordering_;
  std::vector<VkBufferMemoryBarrier> buffers_;
  std::vector<VkImageMemoryBarrier> images_;
};

}  // namespace

std::shared_ptr<Device> make_external_device(const Context& context, Route route,
                                             std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<ExternalDevice>(context, route, std::move(compute));
}

}  // namespace interopbench::vulkan
