// Vulkan on the program's own instance and device, with its own layouts, stages and swapchain. It takes
// vulkan/timeline where the CUDA GPU can present to the window, and otherwise goes through the host.

#include <algorithm>
#include <interopbench/embedded/invert.hpp>
#include <interopbench/vulkan.hpp>

#include "invert.hpp"
#include "support/swapchain.hpp"
#include "support/window.hpp"

using namespace interopbench;
using example::check;

static std::shared_ptr<VkInstance_T> make_instance() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  info.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&info.enabledExtensionCount);
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  return {instance, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
}

/// A device whose first queue family can present there, best CUDA device 0, and the route for it.
static std::pair<VkPhysicalDevice, vulkan::Route> choose_gpu(VkInstance instance, VkSurfaceKHR surface) {
  const std::vector<CudaDevice> cuda = query_cuda().devices;
  std::array<VkPhysicalDevice, 16> all{};
  std::uint32_t count = all.size();
  check(vkEnumeratePhysicalDevices(instance, &count, all.data()), "vkEnumeratePhysicalDevices");
  VkPhysicalDevice other = VK_NULL_HANDLE;
  for (VkPhysicalDevice gpu : std::span(all).first(count)) {
    VkBool32 presents = VK_FALSE;
    std::uint32_t formats = 0;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu, 0, surface, &presents);
    if (presents == VK_TRUE) vkGetPhysicalDeviceSurfaceFormatsKHR(gpu, surface, &formats, nullptr);
    if (formats == 0) continue;
    VkPhysicalDeviceIDProperties ids{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids};
    vkGetPhysicalDeviceProperties2(gpu, &properties);
    if (!cuda.empty() && std::ranges::equal(ids.deviceUUID, cuda.front().uuid))
      return {gpu, vulkan::Route::timeline};
    other = gpu;
  }
  if (other == VK_NULL_HANDLE) throw std::runtime_error("no Vulkan device can present to this display");
  return {other, vulkan::Route::staged};
}

/// All that sharing adds to a device of yours are the route's extensions and `timelineSemaphore`.
static vulkan::Context make_own_device(VkInstance instance, VkPhysicalDevice gpu, vulkan::Route route) {
  std::vector<const char*> extensions{VK_KHR_SWAPCHAIN_EXTENSION_NAME};
  for (const char* name : vulkan::required_extensions(route)) extensions.push_back(name);
  VkPhysicalDeviceVulkan13Features own{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                       .synchronization2 = VK_TRUE,
                                       .dynamicRendering = VK_TRUE};
  const VkPhysicalDeviceVulkan12Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &own,
      .timelineSemaphore = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  vulkan::Context context{.get_proc = vkGetInstanceProcAddr, .instance = instance, .physical_device = gpu};
  check(vkCreateDevice(gpu, &info, nullptr, &context.device), "vkCreateDevice");
  context.owner = {context.device, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
  vkGetDeviceQueue(context.device, context.queue_family, 0, &context.queue);
  return context;
}

static void frame_loop() {
  const example::Window window = example::open_window({{GLFW_CLIENT_API, GLFW_NO_API}});
  const auto instance = make_instance();
  VkSurfaceKHR handle = VK_NULL_HANDLE;
  check(glfwCreateWindowSurface(instance.get(), window.get(), nullptr, &handle), "glfwCreateWindowSurface");
  const std::shared_ptr<VkSurfaceKHR_T> surface(
      handle, [&](VkSurfaceKHR owned) { vkDestroySurfaceKHR(instance.get(), owned, nullptr); });
  const auto [gpu, route] = choose_gpu(instance.get(), surface.get());
  example::VulkanRenderer renderer(make_own_device(instance.get(), gpu, route));
  example::Swapchain swapchain(renderer, surface.get());

  const auto device = vulkan::make_device(
      renderer.context(), route, query_cuda().devices.empty() ? make_cpu_compute() : make_cuda_compute());
  static constexpr std::array twins{twin<Invert>()};
  const auto module = device->compute().load({.fatbin = embedded::invert_fatbin(), .twins = twins});
  const Kernel<Invert> invert = module->kernel<Invert>();
  const Surface image =
      vulkan::create(*device, example::image_desc,
                     {.image = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  const std::array as_target{vulkan::SurfaceUse{image.get(), VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}};
  const std::array as_source{vulkan::SurfaceUse{image.get(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};

  const auto draw = [&](std::uint32_t frame) {
    const Use use = vulkan::use(*device, as_target, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT);
    renderer.draw(vulkan::image_of(*image), frame, as_target[0].first_layout);
  };
  vulkan::record_into(*device, renderer.begin());
  draw(0);
  renderer.submit(vulkan::take_semaphores(*device));

  // A frame starts with CUDA: a kernel inverts the picture, and Vulkan shows it and draws the next.
  for (std::uint32_t frame = 0; frame < example::frames; ++frame) {
    VkCommandBuffer commands = renderer.begin();
    vulkan::record_into(*device, commands);
    {
      const Lease lease = device->acquire({image.get()});
      device->compute().launch(invert, {.threads = image->desc().extent}, Invert{lease.view(*image)});
    }
    {
      const Use use = vulkan::use(*device, as_source, VK_PIPELINE_STAGE_TRANSFER_BIT);
      swapchain.copy_from(commands, vulkan::image_of(*image));
      renderer.read(vulkan::image_of(*image), frame, as_source[0].first_layout);
    }
    draw(frame + 1);
    vulkan::Semaphores& semaphores = vulkan::take_semaphores(*device);
    semaphores.add_wait(swapchain.acquired(), 0, VK_PIPELINE_STAGE_TRANSFER_BIT);
    semaphores.add_signal(swapchain.copied());
    renderer.submit(semaphores);
    swapchain.present();
    // The GPU now switches to CUDA while it is idle, and the next acquire has nothing to wait for.
    device->acquire_ahead({image.get()});
    glfwPollEvents();
  }
  renderer.check_frames(device->route());
}

int main() { return example::run_on_display(frame_loop); }
