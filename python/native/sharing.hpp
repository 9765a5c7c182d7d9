#pragma once

#include <map>
#include <optional>

#include "interopbench/convert_kernels.hpp"
#include "interopbench/gl.hpp"

namespace interopbench::python {

/// A device with its surfaces, which Python knows by number alone, so that no order of garbage collection
/// can leave one dangling. Python programs mark no uses: graphics has a surface whenever CUDA does not.
class Sharing {
 public:
  using Id = std::uint64_t;
  using Ids = std::vector<Id>;

  /// With no `route`, it falls back to gl/staged.
  Sharing(gl::GetProcAddress get_proc, const std::optional<std::string>& route);

  /// Throws unless its GL context and CUDA device are current.
  void require_current();

  [[nodiscard]] Id adopt(Resource resource, unsigned name);
  [[nodiscard]] const SurfaceDesc& desc(Id id) { return at(id).surface->desc(); }
  void drop(Id id);

  void acquire(const Ids& ids);
  /// `ids` are those of one `acquire`.
  void release(const Ids& ids, bool waits);
  void acquire_ahead(const Ids& ids);
  void cancel_ahead();

  /// Of each layer of each surface, which are acquired.
  [[nodiscard]] std::vector<View> views(const Ids& ids);
  /// Host memory that kernels reach, valid until the next call. Nothing may still be using it.
  [[nodiscard]] Storage& scratch(std::size_t bytes);

  [[nodiscard]] std::string_view route() const { return device_->route(); }
  [[nodiscard]] const std::string& why_staged() const { return why_staged_; }
  [[nodiscard]] StreamCompute& compute() { return *compute_; }
  [[nodiscard]] ConvertKernels& kernels() { return kernels_; }

 private:
  struct Adopted {
    Surface surface;
    std::optional<Use> use;  ///< Only gl/staged needs one.
    std::shared_ptr<Lease> lease;
  };

  [[nodiscard]] std::shared_ptr<Device> open(gl::GetProcAddress get_proc,
                                             const std::optional<std::string>& route);
  [[nodiscard]] bool is_staged() const { return route() == "gl/staged"; }
  [[nodiscard]] Adopted& at(Id id);
  [[nodiscard]] std::vector<SharedSurface*> idle_surfaces(const Ids& ids);
  void give_to_graphics(const Ids& ids);

  std::string why_staged_;
  std::shared_ptr<StreamCompute> compute_;
  std::shared_ptr<Device> device_;
  CopyKernels copies_{*compute_};
  ConvertKernels kernels_{*compute_, copies_};
  std::unique_ptr<Storage> scratch_;
  std::map<Id, Adopted> adopted_;
  std::map<std::pair<Resource, unsigned>, Id> newest_;  ///< By GL's kind and name. It may have been dropped.
  Ids ahead_;
  Id last_id_ = 0;
};

}  // namespace interopbench::python
