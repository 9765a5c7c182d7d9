#include "cases/dry_run.hpp"

#include "catalog/routes.hpp"
#include "graphics/api_limits.hpp"
#include "measure/workload.hpp"
#include "route/staged.hpp"

namespace interopbench::harness {
namespace dry {

[[noreturn]] void throw_imaginary() { throw std::logic_error("a dry run makes and runs nothing"); }

class ImaginaryDevice final : public StagedDevice {
 public:
  ImaginaryDevice() : StagedDevice("gl/staged", make_cpu_compute()) {}

  const RouteInfo* pretended = nullptr;

  Refusal why_not_here(const SurfaceDesc& desc) override {
    const std::string_view backend = pretended->backend();
    if (desc.resource == Resource::buffer) return {};
    if (desc.resource == Resource::renderbuffer && backend != "gl") return "only OpenGL has renderbuffers";
    if (!(info(desc.format).*backend_named(backend).format_name).empty()) return {};
    return fmt::format("{} has no {} images", backend_named(backend).title, name(desc.format));
  }

 private:
  [[nodiscard]] bool has_registration_flags() const override { return pretended->name == "gl/register"; }
  std::unique_ptr<Stageable> make_object(const SurfaceDesc& /*desc*/) override { throw_imaginary(); }
};

class ImaginaryGraphics final : public Graphics {
 public:
  std::shared_ptr<ImaginaryDevice> imaginary = std::make_shared<ImaginaryDevice>();

  Device& device() override { return *imaginary; }
  Refusal why_not(const SurfaceDesc& desc) override { return imaginary->why_not_here(desc); }
  PassSupport support(Pass pass, const SurfaceDesc& desc) override {
    return {why_api_lacks(imaginary->pretended->backend(), pass, desc)};
  }
  [[nodiscard]] DepthWords downloaded_depth() const override { return {}; }
  [[nodiscard]] Adapter adapter() const override { return {}; }
  void flush() override {}
  void finish() override {}

  // NOLINTBEGIN(readability-named-parameter)
  std::unique_ptr<GraphicsResource> create(const SurfaceDesc&) override { throw_imaginary(); }
  std::unique_ptr<GraphicsResource> wrap(SharedSurface&) override { throw_imaginary(); }
  void render(GraphicsResource&, const PassConstants&) override { throw_imaginary(); }
  void check(GraphicsResource&, const PassConstants&) override { throw_imaginary(); }
  void upload(GraphicsResource&, GraphicsResource&) override { throw_imaginary(); }
  void download(GraphicsResource&, GraphicsResource&) override { throw_imaginary(); }
  void draw(Pass, GraphicsResource&, GraphicsResource&, GraphicsResource*, const PassConstants&) override {
    throw_imaginary();
  }
  void draw_load(GraphicsResource&, const PassConstants&, std::uint32_t) override { throw_imaginary(); }
  std::unique_ptr<Timestamps> make_timestamps(std::uint32_t) override { throw_imaginary(); }
  void configure_window(Extent, bool) override { throw_imaginary(); }
  void present(GraphicsResource&, GraphicsResource*) override { throw_imaginary(); }
  CheckCounters take_counters() override { throw_imaginary(); }
  std::vector<std::string> take_messages() override { throw_imaginary(); }
  // NOLINTEND(readability-named-parameter)
};

}  // namespace dry

struct DryRun::State {
  dry::ImaginaryGraphics graphics;
  WorkloadKernels kernels{graphics.device().compute()};
};

DryRun::DryRun() : state_(std::make_unique<State>()) {}
DryRun::~DryRun() = default;

Refusal DryRun::why_not(const Case& spec) {
  state_->graphics.imaginary->pretended = &route_named(spec.route);
  try {
    const WorkloadInfo& workload = workload_named(spec.workload);
    require_axes_varied(workload, spec);
    // Whether a size fits depends on the machine.
    Case small = spec;
    small.size = {std::min(spec.size.width, 1024U), std::min(spec.size.height, 1024U),
                  std::min(spec.size.depth, 8U)};
    small.levels = std::min(spec.levels, 2U);
    if (Refusal refusal =
            spec.levels > 1 ? why_invalid({spec.resource, Format::r8, spec.size, spec.levels}) : Refusal{})
      return refusal;
    CaseContext context{state_->graphics, state_->kernels};
    workload.make(context, small)->require_access_used();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace interopbench::harness
