#pragma once

#include "catalog/case.hpp"

namespace interopbench::harness {

/// Such as "produce/surface/gl/register/texture2d/rgba8/1920x1080/batch=8". Optional axes at their default
/// are left out, so a new axis changes no id.
[[nodiscard]] std::string case_id(const Case& spec);

/// The id without the axes that say how the work is done. Cases with the same task compete.
[[nodiscard]] std::string task_id(const Case& spec);
/// The method and the other axes that say how, such as "surface batch=8".
[[nodiscard]] std::string approach_text(const Case& spec);

/// A case with every axis at the workload's default.
[[nodiscard]] Case default_case(std::string_view workload, std::string_view method, std::string_view route);
/// The frame as it is, on that route. Its resource, format and size are those of the largest surface.
[[nodiscard]] Case replay_case(const std::shared_ptr<const UserFrame>& frame, std::string_view route);
/// The same method on the same route, with no ring, batch or flag.
[[nodiscard]] Case untuned(Case spec);

}  // namespace interopbench::harness
