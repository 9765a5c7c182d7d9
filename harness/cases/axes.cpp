#include "cases/axes.hpp"

#include <bit>

#include "catalog/routes.hpp"
#include "catalog/values.hpp"

namespace interopbench::harness {
namespace {

template <auto member>
constexpr Axis::Field field{[](const Case& spec) { return AxisValue(spec.*member); },
                            [](Case& spec, const AxisValue& value) {
                              spec.*member = std::get<std::remove_reference_t<decltype(spec.*member)>>(value);
                            }};

constexpr Axis::Field formats_field{[](const Case& spec) { return AxisValue(formats_text(spec)); },
                                    [](Case& spec, const AxisValue& value) {
                                      const auto formats = parse_formats(std::get<std::string>(value));
                                      spec.format = formats.front();
                                      spec.more_formats.assign(formats.begin() + 1, formats.end());
                                    }};

AxisValues canonical_formats(std::string_view typed) {
  Case spec;
  formats_field.set(spec, std::string(typed));
  return {formats_text(spec)};
}

AxisValues parse_load(std::string_view typed) {
  return {parse_amount(typed, "ms", 0.01, max_hand_off_ms / 2)};
}
AxisValues parse_rate(std::string_view typed) { return {parse_amount(typed, "Hz", 1, 10'000)}; }

template <auto parse>
AxisValues one(std::string_view typed) {
  return {parse(typed)};
}

template <std::uint32_t max>
AxisValues whole_number(std::string_view typed) {
  return {parse_number(typed, 1, max)};
}

AxisValues choice(std::string_view what, std::string_view typed, std::span<const std::string_view> choices) {
  return {std::string(parse_name(what, typed, choices))};
}

AxisValues parse_method(std::string_view typed) {
  Names choices{all_methods};
  for (const WorkloadInfo& workload : workloads()) {
    for (const std::string_view method : workload.methods) add_once(choices, method);
  }
  return choice("method", typed, choices);
}

AxisValues parse_element(std::string_view typed) {
  const std::string key = normalized(typed);
  if (key == "float32" || key == "fp32") typed = "float";
  if (key == "float16" || key == "fp16") typed = "half";
  return choice("element", typed, element_names);
}

AxisValues parse_route(std::string_view typed) {
  AxisValues values;
  for (const std::string_view route : parse_routes(typed)) values.emplace_back(std::string(route));
  return values;
}

/// The empty access of a Case needs a name to stand in a list beside the others.
AxisValues parse_access(std::string_view typed) {
  Names choices{"default"};
  choices.insert(choices.end(), access_names.begin(), access_names.end());
  const std::size_t index = parse_index("access", typed, choices);
  return {std::string(index == 0 ? "" : choices[index])};
}

Refusal why_not_reordered(const Case& spec) {
  const RouteInfo& route = route_named(spec.route);
  if (!contains(workload_named(spec.workload).axes, "acquire") || spec.direction == "from-surface")
    return fmt::format(
        "--acquire needs a frame that starts with CUDA and takes a load, and this {} frame is not one",
        spec.workload);
  if (route.runs_in_queue()) return "--acquire would change nothing: this route has no hand-off";
  return {};
}

}  // namespace

std::span<const Axis> axes() {
  using enum AxisRole;
  using enum Unlisted;
  using Typed = std::string_view;
  static const std::vector<Axis> table{
      {"workload", field<&Case::workload>, task, varied,
       [](Typed typed) { return choice("workload", typed, names_of(workloads())); },
       "What a frame does; see below. Default: produce", names_of(workloads())},
      {"method", field<&Case::method>, way, varied, parse_method,
       "How the workload is done; see below. Default: all of its methods"},
      {"route", field<&Case::route>, way, varied, parse_route,
       join(names_of(routes)) + "; or a backend for all its routes. Default: all", names_of(routes)},
      {"resource", field<&Case::resource>, task, refused, one<parse_resource>, join(resource_names()),
       resource_names()},
      {"format", formats_field, task, varied, canonical_formats,
       join(names_of(all_formats())) +
           "; or its name in an API, such as GL_RGBA16F, rgba8unorm or float4; or A+B for unlike surfaces in "
           "one frame. rgb8 takes 4 bytes a texel, and rgb8-packed 3",
       names_of(all_formats())},
      {"size", field<&Case::size>, task, varied, one<parse_size>,
       "Such as 1920x1080, 1080p, 4k or 256x256x256; for a buffer also elements or bytes, such as 1000000 or "
       "64MB"},
      {"count", field<&Case::count>, task, refused, whole_number<max_surfaces>, "Surfaces per frame"},
      {"in-flight", field<&Case::in_flight>, tuning, refused, whole_number<max_surfaces>,
       "The length of the ring of surfaces"},
      {"batch", field<&Case::batch>, tuning, refused, whole_number<max_surfaces>, "Frames per hand-off"},
      {"access", field<&Case::access>, tuning, refused, parse_access,
       "The flags that CUDA is given: default, " + join(access_names)},
      {"direction",
       field<&Case::direction>,
       task,
       dropped,
       [](Typed typed) { return choice("direction", typed, direction_names); },
       "Of a copy, video or tensor: " + join(direction_names),
       {},
       std::string(direction_names.front())},
      {"region",
       field<&Case::region>,
       task,
       dropped,
       [](Typed typed) { return choice("region", typed, region_names); },
       "Of a copy: " + join(region_names),
       {},
       std::string(region_names.front())},
      {"levels", field<&Case::levels>, task, refused, whole_number<std::bit_width(max_side)>, "Mip levels"},
      {"window", field<&Case::window>, task, dropped, one<parse_switch>,
       "Present in a window, where the workload can"},
      {"cuda-ms", field<&Case::cuda_ms>, task, refused, parse_load,
       "Your kernels' work in a frame, in ms as it takes alone. Default: 0"},
      {"graphics-ms", field<&Case::graphics_ms>, task, refused, parse_load,
       "Your drawing in a frame, likewise"},
      {"hz", field<&Case::hz>, task, refused, parse_rate,
       "Frames start at this rate; in a window, with vsync too. Default: 0, flat out"},
      {"wait", field<&Case::wait>, tuning, refused,
       [](Typed typed) { return choice("wait", typed, wait_names); },
       "gpu, or cpu: the CPU waits for CUDA before it hands back. Default: gpu"},
      {"element", field<&Case::element>, task, refused, parse_element,
       "Of a tensor: float or half. Default: float"},
      {"staging", field<&Case::staging>, tuning, varied,
       [](Typed typed) { return choice("staging", typed, staging_names); },
       "On a staged route: pinned, or pageable memory with blocking calls, as most programs have it. "
       "Default: pinned"},
      {"acquire", field<&Case::acquire>, tuning, refused,
       [](Typed typed) { return choice("acquire", typed, acquire_names); },
       "When CUDA takes the surfaces: late, after its own work; early, before it; or ahead, when the frame "
       "before "
       "ends. Default: early"},
  };
  return table;
}

Refusal why_no_machine_runs(const Case& spec) {
  const WorkloadInfo& workload = workload_named(spec.workload);
  if (Refusal refusal = spec.reorders_acquire() ? why_not_reordered(spec) : std::nullopt) return refusal;
  const Case usual = default_case(spec.workload, spec.method, spec.route);
  for (const Axis& axis : axes()) {
    if (axis.is_varied_by(workload) || axis.field.get(spec) == axis.field.get(usual)) continue;
    return fmt::format("the {} workload does not vary --{}", workload.name, axis.name);
  }
  if (!spec.more_formats.empty() && !workload.mixes_formats)
    return fmt::format("the {} workload has one format, not {}", workload.name, formats_text(spec));
  const bool has_packed_rgb = is_packed_rgb(spec.format) ||
                              std::any_of(spec.more_formats.begin(), spec.more_formats.end(), is_packed_rgb);
  if (has_packed_rgb && !spec.more_formats.empty()) return "packed RGB cannot be mixed with other formats";
  if (has_packed_rgb && !workload.takes_packed_rgb)
    return fmt::format("the {} workload takes no packed RGB: use {}", workload.name,
                       name(texture_format(spec.format)));
  if (spec.is_pageable() && !route_named(spec.route).is_staged())
    return "--staging is for the staged routes, which alone go through the host";
  if (spec.frame && !route_named(spec.route).takes_drawing_load())
    return "a replay draws, and a drawing load through DXVK can hang the GPU: use a Vulkan route";
  if (spec.graphics_ms > 0 && !route_named(spec.route).takes_drawing_load())
    return "a drawing load through DXVK can hang the GPU: leave out --graphics-ms, or use a Vulkan route";
  if (spec.waits_on_cpu() && !route_named(spec.route).waits_on_gpu()) {
    return route_named(spec.route).runs_in_queue()
               ? "--wait cpu needs a CUDA stream to wait for, and this route's kernels run in a Vulkan queue"
               : "--wait cpu would change nothing: on this route the CPU waits anyway";
  }
  return {};
}

std::string value_text(const AxisValue& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_enum_v<T>) {
          return std::string(name(held));
        } else if constexpr (std::is_same_v<T, Extent>) {
          return is_length(held) ? fmt::format("{}{}", held.width, held.depth == 0 ? "" : "B")
                                 : size_text(held);
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

std::string Axis::id_part(const Case& spec) const {
  const AxisValue value = field.get(spec);
  if (this < &axes()[positional_axes]) return value_text(value);
  if (value == field.get({}) || value == preset) return {};
  return is_switch() ? std::string(name) : fmt::format("{}={}", name, value_text(value));
}

}  // namespace interopbench::harness
