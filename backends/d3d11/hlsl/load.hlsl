// Pixel shader: stands for a user's shading, with the arithmetic of harness/kernels/load.hpp `seed` times for
// each pixel.

float4 main(float4 position : SV_Position) : SV_Target {
  float4 value = frac(position.xyxy * float4(0.6180, 0.7549, 0.5698, 0.4142));
  // GLSL's compilers fuse and unroll this by themselves. Left to DXVK, the same work takes far longer.
  [loop] for (uint i = 0; i < seed / 16; ++i) {
    [unroll] for (uint j = 0; j < 16; ++j) value = mad(value, value, -1.9);
  }
  [loop] for (uint k = 0; k < seed % 16; ++k) value = mad(value, value, -1.9);
  // Never true. Without it, a tiling renderer would skip each draw that the next one covers.
  if (value.x > 4.0) discard;
  return abs(value);
}
