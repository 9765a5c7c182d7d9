#include <interopbench/embedded/layer.hpp>
#include <interopbench/gl.hpp>

int main() {
  const auto ptx = interopbench::embedded::layer_ptx();
  const std::string text(ptx.begin(), ptx.end());
  return text.find(".target sm_80") != std::string::npos && !interopbench::embedded::layer_fatbin().empty()
             ? 0
             : 1;
}
