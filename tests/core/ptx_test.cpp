#include "src/ptx.hpp"

#include <gtest/gtest.h>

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

TEST(PtxIndex, TellsNamesakesFromTheSameKernel) {
  const PtxIndex first(".entry step() { bra $L__BB0_2; add.u32 %r1, %r1, 1; }");
  EXPECT_TRUE(
      first.has_same_code("step", PtxIndex(".entry step() {\nbra $L__BB7_2; add.u32 %r1, %r1, 1; }")));
  EXPECT_FALSE(
      first.has_same_code("step", PtxIndex(".entry step() { bra $L__BB0_2; add.u32 %r1, %r1, 2; }")));
}

}  // namespace
}  // namespace interopbench
