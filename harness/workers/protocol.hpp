#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/case.hpp"
#include "graphics/backend.hpp"
#include "measure/outcome.hpp"
#include "system/nvml.hpp"

/// The supervisor sends a line of JSON and waits for a line in reply, so it is idle while a worker measures.
namespace interopbench::harness {

inline constexpr std::string_view worker_flag = "--worker";
/// Starts each line that a worker sends: libraries may print to its standard output before main does.
inline constexpr std::string_view reply_mark = "@interopbench ";

enum class RequestKind : std::uint8_t { query_cuda, read_nvml, survey, measure, verify, probe };

struct Request {
  RequestKind kind = RequestKind::measure;
  std::optional<int> device = {};  ///< The CUDA device's ordinal; with none the CPU runs the kernels.
  Case spec = {};
  RoundOptions options = {};
};

/// Every request sets the status and reason of `round`, and each fills in what else is its own.
struct Reply {
  Round round;
  std::optional<Adapter> adapter;
  std::optional<FormatProbe> probe;
  std::optional<AdapterList> survey;
  std::optional<CudaSystem> cuda;
  std::optional<NvmlReading> nvml;
};

[[nodiscard]] Reply failed_reply(Status status, std::string reason);

/// A worker's first line, which shows that it started and is of the supervisor's version.
[[nodiscard]] std::string greeting();

/// One line, with no newline.
[[nodiscard]] std::string encode(const Request& request);
[[nodiscard]] std::string encode(const Reply& reply);
/// These throw on a malformed line.
[[nodiscard]] Request decode_request(std::string_view line);
[[nodiscard]] Reply decode_reply(std::string_view line);

}  // namespace interopbench::harness
