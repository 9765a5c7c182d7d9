#pragma once

#include "watch/tracer/gl/context.hpp"

/// GPU timestamps in the program's context. Each gives the stamp's number, or zero where it could take none,
/// and none waits for the GPU.
namespace interopbench::tracer::gl {

/// The end of graphics' turn. The first in a context makes its queries.
[[nodiscard]] std::uint64_t stamp_before_map(const Context& context);

/// For a context that has had a map.
[[nodiscard]] std::uint64_t stamp(const Context& context);

/// Records the stamps that the GPU has taken. It follows a map or an unregistration, since asking for a query
/// that has not been flushed would flush it.
void collect_stamps(const Context& context);

}  // namespace interopbench::tracer::gl
