// interopbench._native. The package keeps each Sharing to one thread, and _native.pyi has the types.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"

namespace nb = nanobind;

namespace interopbench::python {
namespace {

/// Only `close` frees. Python may destroy this on any thread, or at its exit, when GL is gone.
class Handle {
 public:
  Handle(std::uintptr_t get_proc, const std::optional<std::string>& route)
      : sharing_(new Sharing(reinterpret_cast<gl::GetProcAddress>(get_proc), route)) {}

  void close() {
    if (sharing_ != nullptr) sharing_->require_current();
    delete std::exchange(sharing_, nullptr);
  }

  Sharing& operator*() const {
    if (sharing_ == nullptr) throw Error(ErrorKind::misuse, "the Device is closed: make another");
    return *sharing_;
  }
  Sharing* operator->() const { return &**this; }

 private:
  Sharing* sharing_;
};

template <class Result, class... Arguments>
auto on_handle(Result (Sharing::*method)(Arguments...)) {
  return [method](Handle& handle, Arguments... arguments) { return ((*handle).*method)(arguments...); };
}

Direction direction_of(bool writes) { return writes ? Direction::to_surfaces : Direction::from_surfaces; }

CUstream_st* stream_at(std::uintptr_t address) { return reinterpret_cast<CUstream_st*>(address); }

void define(nb::module_& module) {
  using Id = Sharing::Id;
  const nb::call_guard<nb::gil_scoped_release> may_block;
  nb::set_leak_warnings(false);
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  nb::enum_<Resource>(module, "Resource")
      .value("buffer", Resource::buffer)
      .value("texture", Resource::texture2d)
      .value("renderbuffer", Resource::renderbuffer);

  nb::class_<Handle>(module, "Sharing")
      .def(nb::init<std::uintptr_t, const std::optional<std::string>&>(), nb::arg(), nb::arg().none())
      .def_prop_ro("route", [](Handle& it) { return it->route(); })
      .def_prop_ro("why_staged", [](Handle& it) { return it->why_staged(); })
      .def_prop_ro("cuda_device", [](Handle& it) { return it->compute().ordinal(); })
      .def("close", &Handle::close)
      .def("require_current", on_handle(&Sharing::require_current))
      .def("adopt", on_handle(&Sharing::adopt), may_block)
      .def("drop", on_handle(&Sharing::drop), may_block)
      .def("acquire", on_handle(&Sharing::acquire), may_block)
      .def("release", on_handle(&Sharing::release), may_block)
      .def("acquire_ahead", on_handle(&Sharing::acquire_ahead), may_block)
      .def("cancel_ahead", on_handle(&Sharing::cancel_ahead), may_block)
      .def("order_after",
           [](Handle& it, std::uintptr_t stream) { it->compute().order_after(stream_at(stream)); })
      .def("order_before",
           [](Handle& it, std::uintptr_t stream) { it->compute().order_before(stream_at(stream)); })
      .def(
          "wait", [](Handle& it) { it->compute().wait(); }, may_block)
      .def(
          "wait_for_all_streams", [](Handle& it) { it->compute().wait_for_all_streams(); }, may_block)
      .def("describe",
           [](Handle& it, Id id) {
             const SurfaceDesc& desc = it->desc(id);
             return nb::make_tuple(name(desc.format), desc.extent.width, desc.extent.height,
                                   desc.extent.depth, info(desc.format).channels);
           })
      .def("convert",
           [](Handle& it, const Sharing::Ids& images, nb::handle array, bool writes, std::string layout,
              bool flips, bool is_bgr, const std::vector<float>& scale, const std::vector<float>& bias) {
             convert(*it, images, array, direction_of(writes),
                     {std::move(layout), flips, is_bgr, scale, bias});
           })
      .def("copy", [](Handle& it, Id id, nb::handle array,
                      bool writes) { copy(*it, id, array, direction_of(writes)); })
      .def("export",
           [](Handle& it, Id id, std::uint8_t code, std::uint8_t bits, const std::vector<std::size_t>& shape,
              nb::handle owner) { return export_buffer(*it, id, {code, bits, 1}, shape, owner); });
}

}  // namespace
}  // namespace interopbench::python

NB_MODULE(_native, module) { interopbench::python::define(module); }
