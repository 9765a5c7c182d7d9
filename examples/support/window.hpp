#pragma once

// Include Vulkan's header first, where you need GLFW's functions for it.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdio>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <utility>

#include "support/example.hpp"

namespace example {

using Window = std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)>;

/// A window of the picture's size, with those GLFW hints.
inline Window open_window(std::initializer_list<std::pair<int, int>> hints) {
  for (const auto& [hint, value] : hints) glfwWindowHint(hint, value);
  glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
  Window window(glfwCreateWindow(width, height, "interopbench", nullptr, nullptr), glfwDestroyWindow);
  if (!window) throw std::runtime_error("the window could not be made");
  return window;
}

/// As `run`. With no display it says so and gives 77, which test runners take as a skip.
inline int run_on_display(void (*body)()) {
  if (glfwInit() == GLFW_FALSE) {
    std::fputs("skipped: there is no display\n", stderr);
    return 77;
  }
  const int status = run(body);
  glfwTerminate();
  return status;
}

}  // namespace example
