#include <cstdlib>

#include "conformance/conformance.hpp"

namespace interopbench::conformance {
namespace {

using harness::Case;
using harness::Status;

Extent odd_size(Resource resource) {
  if (resource == Resource::cube) return {35, 35, 6};
  return {67, 35, resource == Resource::texture3d || resource == Resource::array ? 5U : 1U};
}

TEST_P(Route, EveryWorkloadAndMethodIsRight) {
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    for (const std::string_view method : workload.methods) expect_conforms(make_case(workload.name, method));
  }
}

TEST_P(Route, RingsAndBatchesAreRight) {
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    for (const std::string_view method : workload.methods) {
      if (!harness::contains(workload.axes, "batch")) continue;
      Case spec = make_case(workload.name, method);
      spec.in_flight = 3;
      spec.batch = 2;
      spec.count = harness::contains(workload.axes, "count") ? 2 : 1;
      expect_conforms(spec);
    }
  }
}

TEST_P(Route, OtherFormatsAreRightInTheWorkloadsThatComputeOnThem) {
  const auto expect_with = [&](std::string_view workload, std::string_view method, Format format) {
    Case spec = make_case(workload, method);
    spec.format = format;
    expect_conforms(spec);
  };
  for (const Format format : {Format::r8, Format::rgba16f, Format::rgba32f, Format::rgba8ui}) {
    expect_with("postprocess", "pixel-buffer", format);
    expect_with("postprocess-blur", "surface", format);
    for (const char* method : {"texel-buffer", "vertex-buffer"}) expect_with("display", method, format);
    if (format != Format::rgba8ui) expect_with("slices", "texture3d", format);
  }
  expect_with("display", "texel-buffer", Format::rgba8_snorm);
  for (const char* method : {"surface", "memcpy"}) expect_with("video", method, Format::p010);
  for (const char* method : {"api-convert", "cuda-convert", "direct"})
    expect_with("readback", method, Format::rgba8);
}

TEST_P(Route, PackedRgbCrossesByAKernelOrThroughABuffer) {
  for (const Format format : {Format::rgb8_packed, Format::rgb32f}) {
    for (Case spec : {make_case("produce", "kernel-copy"), make_case("produce", "upload"),
                      make_case("consume", "kernel-copy"), make_case("consume", "download"),
                      make_case("copy", "kernel-copy"), make_case("display", "upload")}) {
      spec.format = format;
      expect_conforms(spec);
    }
  }
}

TEST_P(Route, APointCloudOfThreeFloatsIsDrawnFromTheSharedBuffer) {
  Case spec = make_case("display", "vertex-buffer");
  // Both draw into four floats, so each must keep a pipeline of its own.
  for (const Format format : {Format::rgba32f, Format::rgb32f}) {
    spec.format = format;
    expect_conforms(spec);
  }
}

TEST_P(Route, TensorsAndVideoAreRightInBothDirections) {
  for (const std::string_view direction : harness::direction_names) {
    for (const char* workload : {"tensor", "video"}) {
      for (const std::string_view method : harness::workload_named(workload).methods) {
        Case spec = make_case(workload, method);
        spec.direction = direction;
        spec.count = 2;
        expect_conforms(spec);
        spec.format = spec.workload == "video" ? Format::p010 : Format::rgba16f;
        if (spec.workload == "tensor") spec.element = "half";
        expect_conforms(spec);
      }
    }
  }
}

TEST_P(Route, DepthWithAStencilIsRightInSeveralViews) {
  for (const std::string_view method : harness::workload_named("depth").methods) {
    Case spec = make_case("depth", method);
    spec.format = Format::d24s8;
    spec.count = 2;
    expect_conforms(spec);
  }
}

TEST_P(Route, PageableStagingIsRight) {
  if (!harness::route_named(GetParam()).is_staged()) GTEST_SKIP() << "nothing goes through the host";
  for (const Resource resource : all_resources) {
    for (const char* workload : {"produce", "consume"}) {
      Case spec = make_case(workload, "surface");
      spec.resource = resource;
      spec.size = odd_size(resource);
      spec.levels = resource == Resource::texture2d ? 3 : 1;
      spec.staging = "pageable";
      expect_conforms(spec);
    }
  }
}

TEST_P(Route, OnlyALifecycleHasGrowth) {
  const harness::RoundOptions brief{.min_time = 0.001, .max_time = 0.01};
  EXPECT_TRUE(runner().run(make_case("lifecycle", "resize"), brief).growth);
  EXPECT_FALSE(runner().run(make_case("produce", "surface"), brief).growth);
}

TEST_P(Route, EveryResourceIsRightWithMipLevelsAndAtOneTexel) {
  for (const Resource resource : all_resources) {
    for (const char* workload : {"produce", "consume"}) {
      for (const char* method : {"surface", "memcpy", "kernel-copy"}) {
        Case spec = make_case(workload, method);
        spec.resource = resource;
        spec.size = {1, 1, resource == Resource::cube ? 6U : 1U};
        expect_conforms(spec);
        spec.size = odd_size(resource);
        spec.levels = resource == Resource::buffer || resource == Resource::renderbuffer ? 1 : 6;
        expect_conforms(spec);
        spec.levels = std::min(spec.levels, 2U);
        expect_conforms(spec);
      }
    }
  }
}

TEST_P(Route, LayersAndSlicesCrossThroughABuffer) {
  for (const Resource resource : {Resource::texture3d, Resource::array, Resource::cube}) {
    for (Case spec : {make_case("produce", "upload"), make_case("consume", "download")}) {
      spec.resource = resource;
      spec.size = odd_size(resource);
      expect_conforms(spec);
    }
  }
}

TEST_P(Route, EveryFormatKeepsItsBitsOrIsRefused) {
  for (const FormatInfo& format : all_formats()) {
    for (const Resource resource : all_resources) {
      if (format.kind == ChannelKind::planar) continue;
      const harness::FormatProbe probe = probe_format(runner(), GetParam(), resource, format.format);
      const Case spec{"produce", "surface", GetParam(), resource, format.format, odd_size(resource)};
      if (is_limit(spec)) {
        EXPECT_EQ(name(probe.status), "unsupported") << case_id(spec) << stale_limit;
        continue;
      }
      EXPECT_EQ(name(probe.status), "ok") << case_id(spec) << ": " << probe.reason;
      if (format.format == Format::rgb8 && resource != Resource::buffer) EXPECT_EQ(probe.cuda_channels, 4);
    }
  }
}

TEST_P(Route, EveryAccessFlagIsRight) {
  for (const std::string_view access : harness::access_names) {
    for (const char* method : {"surface", "pixel-buffer"}) {
      Case spec = make_case("postprocess", method);
      spec.access = access;
      expect_conforms(spec);
    }
  }
  Case spec = make_case("handoff", "empty");
  spec.access = "read-only";
  expect_conforms(spec);
}

TEST_P(Route, EveryRegionIsCopiedInBothDirections) {
  for (const std::string_view direction : harness::direction_names) {
    for (const std::string_view region : harness::region_names) {
      for (const char* method : {"memcpy", "kernel-copy"}) {
        Case spec = make_case("copy", method);
        spec.direction = direction;
        spec.region = region;
        expect_conforms(spec);
      }
    }
  }
}

TEST_P(Route, TheWindowShowsTheRightPixels) {
  for (const std::string_view method : harness::workload_named("display").methods) {
    Case spec = make_case("display", method);
    spec.size = {203, 157};
    spec.window = true;
    const harness::Round round = runner().verify(spec);
    const bool must_work = !cuda_device() && std::getenv("DISPLAY") != nullptr;
    if (round.status == Status::unavailable && !must_work) GTEST_SKIP() << round.reason;
    expect_conforms(spec);
  }
}

TEST_P(Route, ARoundHasItsMetricsAndNoOthers) {
  const harness::RoundOptions brief{.min_time = 0.001, .max_time = 0.01};
  const auto metrics = [&](const Case& spec) {
    const harness::Round round = runner().run(spec, brief);
    EXPECT_EQ(name(round.status), "ok") << round.reason;
    EXPECT_GE(round.verified_frames, 3U);
    std::string names;
    for (const auto& [metric, samples] : round.samples) {
      EXPECT_FALSE(samples.empty()) << metric;
      // Which of the gaps there are depends on the driver's clocks; real_frames_test.cpp has them.
      if (!metric.starts_with("to_") && metric != "gaps_us") names += metric + " ";
    }
    return names;
  };
  const std::string frame =
      "cpu_us cuda_only_us cuda_span_us frame_us graphics_only_us graphics_span_us latency_us map_us "
      "unmap_us ";
  Case ring = make_case("postprocess", "surface");
  ring.in_flight = 2;
  EXPECT_EQ(metrics(ring), frame);
  EXPECT_EQ(metrics(make_case("produce", "surface")), frame);
  EXPECT_EQ(metrics(make_case("copy", "kernel-copy")), "copy_us " + frame);
  EXPECT_EQ(metrics(make_case("lifecycle", "resize")),
            "cpu_us frame_us latency_us map_us register_us unmap_us ");
}

TEST_P(Route, AnUnknownNameIsNeverMeasuredAsAnother) {
  EXPECT_ANY_THROW(
      static_cast<void>(backend().open({std::string(backend().name()) + "/new", cuda_device()})));
  for (const harness::WorkloadInfo& workload : harness::workloads()) {
    const harness::Round round = runner().verify(make_case(workload.name, "new"));
    EXPECT_EQ(name(round.status), "error") << workload.name;
    EXPECT_NE(round.reason.find("'new' is none of"), std::string::npos) << round.reason;
  }
}

TEST_P(Route, EachCaseTakesItsOwnBaselines) {
  const Case spec = make_case("produce", "surface");
  const harness::RoundOptions brief{.min_time = 0.001, .max_time = 0.01};
  const harness::Round first = runner().run(spec, brief);
  const harness::Round second = runner().run(spec, brief);
  for (const char* metric : {"cuda_only_us", "graphics_only_us"})
    EXPECT_NE(first.samples.at(metric), second.samples.at(metric)) << metric;
}

TEST_P(Route, WhatCannotBeDoneIsUnsupportedAndSaysWhy) {
  const auto reason = [&](const Case& spec) {
    const harness::Round round = runner().run(spec, {});
    EXPECT_EQ(name(round.status), "unsupported") << case_id(spec) << ": " << round.reason;
    EXPECT_TRUE(round.samples.empty());
    return round.reason;
  };
  Case spec = make_case("produce", "surface");
  spec.size = {65536, 65536};
  EXPECT_NE(reason(spec), "");
  spec.size = {4096, 4096};
  spec.count = 65536;
  EXPECT_NE(reason(spec).find("MB are free"), std::string::npos);

  spec = make_case("produce", "surface");
  spec.access = "read-only";
  EXPECT_NE(reason(spec).find("false promise"), std::string::npos);
  spec = make_case("depth", "shader-copy");
  spec.batch = 2;
  EXPECT_NE(reason(spec).find("--batch"), std::string::npos);
}

}  // namespace
}  // namespace interopbench::conformance
