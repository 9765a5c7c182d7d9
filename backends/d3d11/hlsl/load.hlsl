// Pixel shader: stands for a user's shading, with the arithmetic of harness/kernels/load.hpp `seed` times for
// each pixel.

float4 one_step(float4 value) { return mad(value, value, -1.9); }

float4 four_steps(float4 value) { return one_step(one_step(one_step(one_step(value)))); }

float4 main(float4 position : SV_Position) : SV_Target {
  float4 value = frac(position.xyxy * float4(0.6180, 0.7549, 0.5698, 0.4142));
  // The limit is max_load_iterations.
  uint iterations = min(seed, 65536u);
  // GLSL's compilers fuse and unroll this by themselves. Left to DXVK, the same work takes far longer, and
  // Wine 10's compiler refuses [unroll] within another loop.
  [loop] for (uint i = 0; i < iterations / 16; ++i) value = four_steps(four_steps(four_steps(four_steps(value))));
  [loop] for (uint k = 0; k < iterations % 16; ++k) value = one_step(value);
  // Never true. Without it, a tiling renderer would skip each draw that the next one covers.
  if (value.x > 4.0) discard;
  return abs(value);
}
