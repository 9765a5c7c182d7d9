// Pixel shader: stands for a user's shading, with the arithmetic of harness/kernels/load.hpp `seed` times for
// each pixel.

float4 main(float4 position : SV_Position) : SV_Target {
  float4 value = frac(position.xyxy * float4(0.6180, 0.7549, 0.5698, 0.4142));
  [loop] for (uint i = 0; i < seed; ++i) value = value * value - 1.9;
  // Never true. Without it, a tiling renderer would skip each draw that the next one covers.
  if (value.x > 4.0) discard;
  return abs(value);
}
