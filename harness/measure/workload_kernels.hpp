#pragma once

#include <memory>
#include <optional>

#include "interopbench/convert_kernels.hpp"
#include "kernels/all.hpp"

namespace interopbench::harness {

enum class Copier : std::uint8_t { memcpy, kernel };

/// How a check of CUDA's differs from "all of it is this pattern, exactly".
struct CudaExpectation {
  bool packed_from_half = false;
  std::uint32_t tolerance = 0;
  DepthWords depth = DepthWords::none;
};

/// The workloads' kernels on one Compute. Launches may overlap unless `barrier` stands between them.
class WorkloadKernels {
 public:
  explicit WorkloadKernels(Compute& compute);

  /// What follows sees all that came before.
  void barrier() noexcept { order_ = Order::after_previous; }

  /// For a baseline, whose data is stale: checks read as usual, but counting each wrong texel would slow
  /// them.
  void ignore_mismatches(bool ignoring) noexcept { ignoring_mismatches_ = ignoring; }

  /// `mask` limits the bits of each code.
  void fill(const View& to, Format format, std::uint32_t seed, std::uint32_t mask = ~0U);
  void check(const View& from, Format format, std::uint32_t seed, bool every_texel,
             CudaExpectation expectation = {});
  void filter(const View& to, const View& from, Format format, bool blur);
  void fetch_volume(const View& to, unsigned long long texture, Format format);
  /// About 200 microseconds.
  void spin();
  /// Leaves the view as it is, but wrong for longer than a time slice, after all earlier work.
  void write_slowly(const View& view);
  /// One launch of a load, over that many rows of `memory`.
  void load(const View& memory, std::uint32_t rows, std::uint32_t iterations);
  /// Stores the clock in the 64-bit word `index` of `memory`, after all earlier work and before all later.
  void timestamp(const View& memory, std::uint32_t index);
  /// A kernel also converts between packed RGB and four channels.
  void copy(Copier copier, const View& to, const View& from);
  void pack(const View& to, Format format, const View& from);

  /// Before the first conversion of packed RGB or a tensor. Most cases have none, and loading takes a while.
  void load_conversions();
  /// `format` is that of the image, whose pattern the planes hold.
  void fill_tensor(const View& planes, Format format, std::uint32_t seed);
  void check_tensor(const View& planes, Format format, std::uint32_t seed, bool every_texel);
  void to_tensor(const View& planes, const View& image, Format format);
  void from_tensor(const View& image, Format format, const View& planes);

  /// Runs a tiny kernel and waits for it.
  void round_trip();

  /// What the checks found since the last call; they have finished.
  [[nodiscard]] CheckCounters take_counters();
  [[nodiscard]] std::uint32_t checks_launched() const noexcept { return checks_launched_; }
  [[nodiscard]] bool wide_access_works() const noexcept { return copies_.wide_access_works(); }

 private:
  Order next_order() noexcept;

  Compute& compute_;
  CopyKernels copies_;
  std::optional<ConvertKernels> conversions_;
  std::unique_ptr<Module> module_;
  Kernel<FillArguments> fill_;
  Kernel<FillWordsArguments> fill_words_;
  Kernel<CheckArguments> check_;
  Kernel<FilterArguments> filter_;
  Kernel<FetchArguments> fetch_;
  Kernel<SpinArguments> spin_;
  Kernel<SlowWriteArguments> slow_write_;
  Kernel<LoadArguments> load_;
  Kernel<TensorPatternArguments> tensor_pattern_;
  Kernel<TimestampArguments> timestamp_;
  std::unique_ptr<Storage> counters_;
  std::unique_ptr<Storage> host_counters_;
  std::unique_ptr<Storage> zero_counters_;
  std::uint32_t checks_launched_ = 0;
  Order order_ = Order::after_previous;
  bool ignoring_mismatches_ = false;
};

}  // namespace interopbench::harness
