// Mistakes with submits and with the lifetimes of Vulkan's handles, none of which may hang or crash.

#include "conformance/expect_error.hpp"
#include "conformance/vulkan_program.hpp"

namespace interopbench::conformance {
namespace {

TEST_P(Route, AcquiringBeforeTheSubmitIsAnErrorAndNotAHang) {
  if (GetParam() == "vulkan/in-queue")
    GTEST_SKIP() << "kernels in the queue need no submit between the sides";
  VulkanProgram program(GetParam());
  Device& device = *program.device;
  const Surface surface = device.create({});
  const auto expect_refusal = [&] {
    expect_error("has not been submitted", [&] { return device.acquire({surface.get()}); });
  };
  vulkan::record_into(device, program.ring.commands());
  device.use({surface.get()}).end();
  expect_refusal();
  vulkan::Semaphores& semaphores = vulkan::take_semaphores(device);
  expect_refusal();
  VkCommandBuffer commands = program.ring.commands();
  static_cast<void>(semaphores.submit_info(&commands));
  expect_refusal();

  program.ring.submit(semaphores, false);
  program.frame(
      [&](VkCommandBuffer) { EXPECT_EQ(device.acquire({surface.get()}).view(*surface).extent, Extent{}); });
}

TEST_P(Route, AFrameThatIsDroppedBeforeItsSubmitLosesNoTexels) {
  VulkanProgram program(GetParam());
  Device& device = *program.device;
  constexpr SurfaceDesc desc{Resource::buffer, Format::rgba8, {4}};
  const Surface surface = device.create(desc);
  CopyKernels kernels(device.compute());
  const auto source = device.compute().allocate_host(desc);
  std::memcpy(source->host(), counting(4, 2).data(), desc.bytes());
  program.frame(
      [&](VkCommandBuffer) { kernels.copy(device.acquire({surface.get()}).view(*surface), source->view()); });

  const vulkan::CommandBuffers dropped(program.gpu(), program.gpu().queue, program.gpu().queue_family);
  vulkan::record_into(device, dropped.commands());
  device.use({surface.get()}).end();
  static_cast<void>(vulkan::take_semaphores(device));
  program.frame([&](VkCommandBuffer) { device.use({surface.get()}).end(); });
  EXPECT_EQ(program.read_with_kernel(*surface), counting(4, 2));
}

TEST(OwnedVulkan, OneThatWasMovedFromGetsAPlainError) {
  vulkan::OwnedInstance instance(vulkan::system_loader());
  const vulkan::PhysicalDevice physical = instance.physical_devices().at(0);
  vulkan::OwnedDevice device(instance, physical, vulkan::Route::staged);
  const vulkan::OwnedInstance kept_instance = std::move(instance);
  const vulkan::OwnedDevice kept_device = std::move(device);
  // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move): that is the mistake.
  expect_error("moved from", [&] { return instance.physical_devices(); });
  expect_error("moved from", [&] { return vulkan::OwnedDevice(instance, physical, vulkan::Route::staged); });
  expect_error("moved-from", [&] {
    return vulkan::make_device(device.context(), vulkan::Route::staged, make_cpu_compute());
  });
  // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
}

TEST(OwnedVulkan, ADeviceOutlivesTheOwnersThatItCameFrom) {
  const auto device = [] {
    const vulkan::OwnedInstance instance(vulkan::system_loader());
    const vulkan::OwnedDevice owned(instance, instance.physical_devices().at(0), vulkan::Route::staged);
    return vulkan::make_device(owned.context(), vulkan::Route::staged, make_cpu_compute());
  }();
  const Surface image = device->create({.extent = {8, 8}});
  EXPECT_NE(vulkan::image_of(*image), VK_NULL_HANDLE);
}

TEST(OwnedVulkan, AsyncComputeWithNoSecondQueueIsUnsupported) {
  const vulkan::OwnedInstance instance(vulkan::system_loader());
  const vulkan::OwnedDevice owned(instance, instance.physical_devices().at(0), vulkan::Route::staged);
  try {
    static_cast<void>(vulkan::make_device(owned.context(), vulkan::Route::async_compute));
    ADD_FAILURE() << "there was no error";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::unsupported);
    EXPECT_NE(std::string_view(error.what()).find("second queue"), std::string_view::npos) << error.what();
  }
}

}  // namespace
}  // namespace interopbench::conformance
