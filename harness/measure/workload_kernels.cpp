#include "measure/workload_kernels.hpp"

#include <cstring>
#include <interopbench/embedded/workload_kernels.hpp>
#include <utility>

namespace interopbench::harness {
namespace {

constexpr SurfaceDesc counters_desc{Resource::buffer, Format::rg32ui};

/// Refuses a surface whose texels, as CUDA sees them, are not the size that the kernel will assume.
PatternLayout layout_of(const View& view, Format format) {
  view.require_texel_bytes(info(format).texel_bytes);
  return pattern_layout(format);
}

bool texel_is_pattern_word(const PatternLayout& layout) {
  for (int c = 0; c < 4; ++c) {
    if (layout.mask[c] != 0xff || layout.offset[c] != 8 * c) return false;
  }
  return true;
}

Tensor tensor_in(const View& planes) {
  return {planes, {tensor_scale, tensor_scale, tensor_scale}, {tensor_bias, tensor_bias, tensor_bias}};
}

}  // namespace

WorkloadKernels::WorkloadKernels(Compute& compute)
    : compute_(compute),
      copies_(compute),
      module_(compute.load(
          {embedded::workload_kernels_fatbin(), embedded::workload_kernels_ptx(), workload_twins()})),
      fill_(module_->kernel<FillArguments>()),
      fill_words_(module_->kernel<FillWordsArguments>()),
      check_(module_->kernel<CheckArguments>()),
      filter_(module_->kernel<FilterArguments>()),
      fetch_(module_->kernel<FetchArguments>()),
      spin_(module_->kernel<SpinArguments>()),
      slow_write_(module_->kernel<SlowWriteArguments>()),
      load_(module_->kernel<LoadArguments>()),
      tensor_pattern_(module_->kernel<TensorPatternArguments>()),
      timestamp_(module_->kernel<TimestampArguments>()),
      counters_(compute.allocate(counters_desc)),
      host_counters_(compute.allocate_host(counters_desc)),
      zero_counters_(compute.allocate_host(counters_desc)) {
  std::memset(zero_counters_->host(), 0, sizeof(CheckCounters));
  static_cast<void>(take_counters());
}

Order WorkloadKernels::next_order() noexcept { return std::exchange(order_, Order::independent); }

void WorkloadKernels::fill(const View& to, Format format, std::uint32_t seed, std::uint32_t mask) {
  PatternLayout layout = layout_of(to, format);
  for (std::uint32_t& channel : layout.mask) channel &= mask;
  if (texel_is_pattern_word(layout)) {
    compute_.launch(fill_words_, {chunk_threads(to), next_order()},
                    FillWordsArguments{copies_.widened(to), seed});
  } else {
    compute_.launch(fill_, {to.extent, next_order()}, FillArguments{to, layout, seed});
  }
}

void WorkloadKernels::check(const View& from, Format format, std::uint32_t seed, bool every_texel,
                            CudaExpectation expectation) {
  compute_.launch(
      check_, {every_texel ? from.extent : Extent{spot_texels}, next_order()},
      CheckArguments{from, layout_of(from, format), seed, ignoring_mismatches_ ? ~0U : expectation.tolerance,
                     every_texel, expectation.packed_from_half, counters_->view().handle, expectation.depth});
  ++checks_launched_;
}

void WorkloadKernels::filter(const View& to, const View& from, Format format, bool blur) {
  require_same_shape(to, from);
  compute_.launch(filter_, {to.extent, next_order()}, FilterArguments{to, from, layout_of(to, format), blur});
}

void WorkloadKernels::fetch_volume(const View& to, unsigned long long texture, Format format) {
  compute_.launch(fetch_, {to.extent, next_order()}, FetchArguments{to, texture, layout_of(to, format)});
}

void WorkloadKernels::spin() { compute_.launch(spin_, {.block = {}}, SpinArguments{400'000}); }

void WorkloadKernels::write_slowly(const View& view) {
  compute_.launch(slow_write_, {.block = {}}, SlowWriteArguments{view, {6'000'000}});
  barrier();
}

void WorkloadKernels::load(const View& memory, std::uint32_t rows, std::uint32_t iterations) {
  compute_.launch(load_, {.threads = {load_row_threads, rows}, .block = {load_row_threads}},
                  LoadArguments{memory.handle, iterations});
  barrier();
}

void WorkloadKernels::timestamp(const View& memory, std::uint32_t index) {
  compute_.launch(timestamp_, {.block = {}},
                  TimestampArguments{memory.handle + index * sizeof(std::uint64_t)});
  barrier();
}

void WorkloadKernels::copy(Copier copier, const View& to, const View& from) {
  if (copier == Copier::kernel && to.texel_bytes > from.texel_bytes) {
    conversions_.value().add_alpha(to, from, next_order());
  } else if (copier == Copier::kernel && to.texel_bytes < from.texel_bytes) {
    conversions_.value().drop_alpha(to, from, next_order());
  } else if (copier == Copier::kernel) {
    copies_.copy(to, from, next_order());
  } else {
    compute_.copy(to, from);
  }
}

void WorkloadKernels::pack(const View& to, Format format, const View& from) {
  copies_.pack(to, format, from, next_order());
}

void WorkloadKernels::load_conversions() {
  if (!conversions_) conversions_.emplace(compute_, copies_);
}

void WorkloadKernels::fill_tensor(const View& planes, Format format, std::uint32_t seed) {
  compute_.launch(tensor_pattern_, {planes.extent, next_order()},
                  TensorPatternArguments{{planes, pattern_layout(format), seed}, true});
}

void WorkloadKernels::check_tensor(const View& planes, Format format, std::uint32_t seed, bool every_texel) {
  const CheckArguments check{
      planes, pattern_layout(format),  seed, ignoring_mismatches_ ? ~0U : 0, every_texel,
      false,  counters_->view().handle};
  compute_.launch(tensor_pattern_, {every_texel ? planes.extent : Extent{spot_texels}, next_order()},
                  TensorPatternArguments{check, false});
  ++checks_launched_;
}

void WorkloadKernels::to_tensor(const View& planes, const View& image, Format format) {
  conversions_.value().to_tensor(tensor_in(planes), image, format, next_order());
}

void WorkloadKernels::from_tensor(const View& image, Format format, const View& planes) {
  conversions_.value().from_tensor(image, format, tensor_in(planes), next_order());
}

void WorkloadKernels::round_trip() {
  compute_.run_now([this] { copies_.copy(host_counters_->view(), counters_->view()); });
  barrier();
}

CheckCounters WorkloadKernels::take_counters() {
  compute_.run_now([this] {
    copies_.copy(host_counters_->view(), counters_->view());
    copies_.copy(counters_->view(), zero_counters_->view());
  });
  barrier();
  checks_launched_ = 0;
  CheckCounters counters;
  std::memcpy(&counters, host_counters_->host(), sizeof counters);
  return counters;
}

}  // namespace interopbench::harness
