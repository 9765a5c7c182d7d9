#include "route/staged.hpp"

#include <cstring>
#include <utility>

#include "vulkan/interop/recording.hpp"

namespace interopbench::vulkan {
namespace {

constexpr VkPipelineStageFlags all_commands = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

class VulkanStagedDevice final : public StagedDevice, public Recording {
 public:
  VulkanStagedDevice(const Context& context, std::shared_ptr<StreamCompute> compute)
      : StagedDevice(name(Route::staged), std::move(compute)), Recording(context, Route::staged) {
    awaits_every_arrival_ = true;
  }

  ~VulkanStagedDevice() override { static_cast<void>(gpu_.vkQueueWaitIdle(gpu_.queue)); }

 private:
  class StagedObject final : public Stageable {
   public:
    StagedObject(VulkanStagedDevice& device, const SurfaceDesc& desc, const Origin& origin)
        : device_(device),
          object_(device.gpu_, desc, Purpose::graphics, origin),
          host_(device.gpu_, staging_desc(desc), Purpose::transfer_on_host),
          adopting_(origin.existing != nullptr && desc.access != Access::write_discard) {}

    [[nodiscard]] std::uint64_t native_handle() const noexcept override { return object_.native_handle(); }
    std::byte* mapping() override { return host_.mapping(); }

    void start_upload(const std::byte* texels) override {
      if (texels != mapping()) std::memcpy(mapping(), texels, object_.desc().bytes());
      transfer(false);
      upload_submit_ = submit_;
    }
    [[nodiscard]] bool lost_upload() const override {
      return upload_submit_ > device_.submits_.last_read() && upload_submit_ <= device_.submits_.taken();
    }
    void start_download() override { transfer(true); }

    void wait() override {
      if (submit_ > device_.submits_.last_read()) throw_not_submitted();
      device_.arrivals_->wait(submit_);
    }

    void collect(std::byte* texels) override {
      if (texels != mapping()) std::memcpy(texels, mapping(), object_.desc().bytes());
    }

   private:
    void transfer(bool down) {
      // An adopted object's first download comes before any command buffer of the caller's.
      if (std::exchange(adopting_, false)) {
        device_.gpu_.run_now([this](VkCommandBuffer setup) { record(setup, true); });
        return;
      }
      record(device_.commands(), down);
      submit_ = device_.submits_.taken() + 1;
    }

    void record(VkCommandBuffer commands, bool down) {
      const Gpu& gpu = device_.gpu_;
      const SurfaceDesc& desc = object_.desc();
      if (desc.resource == Resource::buffer) {
        const VkBufferCopy all{0, 0, desc.bytes()};
        gpu.vkCmdCopyBuffer(commands, (down ? object_ : host_).buffer(), (down ? host_ : object_).buffer(), 1,
                            &all);
      } else {
        copy_levels(gpu, commands, object_.image(), desc, desc.levels, host_.buffer(), down);
      }
    }

    VulkanStagedDevice& device_;
    Object object_;
    Object host_;
    bool adopting_;
    std::uint64_t submit_ = 0;  ///< The one that holds the last transfer.
    std::uint64_t upload_submit_ = 0;
  };

  Refusal why_not_here(const SurfaceDesc& desc) override {
    return vulkan::why_not(gpu_, desc, Purpose::graphics);
  }
  std::unique_ptr<Stageable> make_object(const SurfaceDesc& desc) override {
    return std::make_unique<StagedObject>(*this, desc, Origin{});
  }
  Surface share_object(const SurfaceDesc& desc, const Origin& origin) override {
    require_supported(desc);
    return share(std::make_unique<StagedObject>(*this, desc, origin), desc, origin.existing != nullptr);
  }

  void begin_compute(Surfaces surfaces, std::uint64_t after_use) override {
    require_submitted(after_use);
    StagedDevice::begin_compute(surfaces, after_use);
  }

  void begin_graphics(Surfaces surfaces, Work work, std::uint64_t after_release) override {
    gpu_.barrier(commands(), all_commands, all_commands);
    StagedDevice::begin_graphics(surfaces, work, after_release);
    gpu_.barrier(commands(), VK_PIPELINE_STAGE_TRANSFER_BIT, stages_of(work));
  }

  void end_graphics(Surfaces surfaces, Work work, std::uint64_t use) override {
    restore_layouts(surfaces);
    gpu_.barrier(commands(), stages_of(work) | VK_PIPELINE_STAGE_TRANSFER_BIT,
                 VK_PIPELINE_STAGE_TRANSFER_BIT);
    StagedDevice::end_graphics(surfaces, work, use);
    gpu_.barrier(commands(), VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
  }

  std::uint64_t end_submit() override { return uses(); }

  void drain(SharedSurface& /*surface*/) override {
    compute().wait();
    gpu_.wait_idle();
  }
};

}  // namespace

std::shared_ptr<Device> make_staged_device(const Context& context, std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<VulkanStagedDevice>(context, std::move(compute));
}

}  // namespace interopbench::vulkan
