#include "d3d11/interop/errors.hpp"

#include <array>
#include <charconv>
#include <string>

#include "interopbench/error.hpp"

namespace interopbench::d3d11 {
namespace {

std::string_view advice(HRESULT result) {
  switch (result) {
    case E_OUTOFMEMORY: return ": memory ran out, so use smaller or fewer surfaces";
    case E_INVALIDARG: return ": Direct3D refused an argument, and its debug layer says which";
    case DXGI_ERROR_DEVICE_HUNG:
    case DXGI_ERROR_DEVICE_REMOVED:
    case DXGI_ERROR_DEVICE_RESET:
      return ": the device is lost, as when Windows resets a GPU that was busy for two seconds; make a new "
             "device, and use smaller surfaces";
    case DXGI_ERROR_UNSUPPORTED: return ": the adapter or its driver cannot do this; update the driver";
    default: return {};
  }
}

}  // namespace

void throw_result(HRESULT result, std::string_view call) {
  std::array<char, 9> digits{};
  std::to_chars(digits.data(), &digits.back(), static_cast<unsigned>(result), 16);
  throw Error(ErrorKind::failed,
              std::string(call) + " gave HRESULT 0x" + digits.data() + std::string(advice(result)));
}

}  // namespace interopbench::d3d11
