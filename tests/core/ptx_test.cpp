#include "src/capture/ptx.hpp"

#include <gtest/gtest.h>

#include "src/capture/ptx_arguments.hpp"

namespace interopbench {
namespace {

TEST(PlainName, DropsNamespacesTemplateArgumentsAndParameters) {
  EXPECT_EQ(plain_name("invert"), "invert");
  EXPECT_EQ(plain_name("_Z5shadePf"), "shade");
  EXPECT_EQ(plain_name("_ZL5shadePf"), "shade");
  EXPECT_EQ(plain_name("_Z4blurIfLi3EEvPT_"), "blur");
  EXPECT_EQ(plain_name("_ZN3cub6detail18DeviceReduceKernelIN6policy3SumEEEvPj"), "DeviceReduceKernel");
  EXPECT_EQ(plain_name("_Z99short"), "_Z99short");
}

constexpr std::string_view sample_ptx = R"(
// .entry commented_out() { }
.version 9.0
.file 1 "a;{b.cu"
.extern .func (.param .b32 result) vprintf(.param .b64 format);
.func (.param .b32 result) helper();
.global .align 4 .u32 _ZN3app7counterE = 42;
.const .align 4 .b8 weights[8] = {1, 2};
.global .align 4 .b8 __cudart_i2opi_f[4] = {65, 144, 67, 60};
.extern .shared .align 16 .b8 tile[];
.visible .entry clean(.param .u64 weights_param) { { mov.u64 %rd1, __cudart_i2opi_f; } mov.u32 %r1, tile; /* weights */ }
.entry through_helper() { call.uni (r), helper, (); }
.entry with_constant() .maxntid 256, 1, 1 { ld.const.u32 %r1, [weights+4]; }
.entry printing() { call.uni (r), vprintf, (p); }
.func (.param .b32 result) helper() { call.uni (r), helper, (); ld.global.u32 %r1, [_ZN3app7counterE]; }
)";

TEST(PtxIndex, FindsKernelsAndWhatTiesThemToCuda) {
  const PtxIndex index(sample_ptx);
  EXPECT_TRUE(index.has_kernel("clean"));
  EXPECT_FALSE(index.has_kernel("helper"));
  EXPECT_FALSE(index.has_kernel("commented_out"));
  EXPECT_EQ(index.why_tied_to_cuda("clean"), std::nullopt);
  EXPECT_TRUE(index.why_tied_to_cuda("through_helper")
                  .value_or("")
                  .starts_with("it uses the global variable counter,"));
  EXPECT_TRUE(index.why_tied_to_cuda("with_constant")
                  .value_or("")
                  .starts_with("it uses the global variable weights,"));
  EXPECT_TRUE(index.why_tied_to_cuda("printing").value_or("").starts_with("it calls vprintf,"));
}

TEST(PtxIndex, SharesOnlyKernelsThatNoOtherFileCanHaveAnotherOf) {
  constexpr std::string_view kernels =
      ".entry _Z3ownv() { } .visible .entry _Z5plainv() { } .visible .entry _Z4blurIfEvv() { }";
  const std::string marked_text = std::string(kernels) + ".global .u8 interopbench_file_1f;";
  const PtxIndex marked(marked_text);
  EXPECT_EQ(marked.marker(), "interopbench_file_1f");
  EXPECT_FALSE(marked.has_shared_kernel("_Z3ownv"));
  EXPECT_FALSE(marked.has_shared_kernel("_Z5plainv"));
  EXPECT_TRUE(marked.has_shared_kernel("_Z4blurIfEvv"));
  const PtxIndex unmarked(kernels);
  EXPECT_EQ(unmarked.marker(), "");
  EXPECT_FALSE(unmarked.has_shared_kernel("_Z3ownv"));
  EXPECT_TRUE(unmarked.has_shared_kernel("_Z5plainv"));
}

TEST(PtxArguments, AreFollowedThroughRegistersAndCalls) {
  const PtxIndex index(R"(
.func (.param .b32 func_retval0) fetch(.param .b32 fetch_param_0, .param .b64 fetch_param_1) {
  ld.param.u64 %rd1, [fetch_param_1];
  tex.2d.v4.f32.f32 {%f3, %f4, %f5, %f6}, [%rd1, {%f2, %f2}];
  call.uni (retval0), fetch, (param0, param1);
}
.visible .entry k(.param .align 8 .b8 k_param_0[64], .param .u64 k_param_1, .param .u64 k_param_2) {
  .reg .b64 %rd<20>;
  .loc 1 7 3
  mov.b64 %rd1, k_param_0;
  add.s64 %rd2, %rd1, 16;
  ld.param.v2.u64 {%rd3, %rd4}, [%rd2+16];
  add.s64 %rd5, %rd1, %rd19;
  ld.param.u64 %rd6, [%rd5];
  ld.param.u64 %rd7, [k_param_1];
  ld.param.u64 %rd10, [k_param_2];
  cvta.to.global.u64 %rd8, %rd7;
  add.s64 %rd9, %rd8, 128;
$L__BB0_1:
  @!%p1 ld.global.L1::no_allocate.f32 %f1, [%rd9+4];
  st.global.u64 [%rd9], %rd10;
  { .param .b64 param1; st.param.b64 [param1+0], %rd3; call.uni (retval0), fetch, (param0, param1); }
  suld.b.2d.b32.trap {%r1}, [%rd6, {%r3, %r3}];
  sust.b.2d.b32.trap [%rd4, {%r3, %r3}], {%r1};
})");
  using enum WordUse::As;
  EXPECT_EQ(uses_of_arguments(index, "k"),
            (std::set<WordUse>{{0, 32, texture}, {0, 40, surface}, {1, 0, address}}));
}

}  // namespace
}  // namespace interopbench
