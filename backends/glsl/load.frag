// Stands for a user's shading: the arithmetic of harness/kernels/load.hpp, SEED times for each pixel.

layout(location = 0) out TEXEL colour;

void main() {
  vec4 value = fract(gl_FragCoord.xyxy * vec4(0.6180, 0.7549, 0.5698, 0.4142));
  // The limit is max_load_iterations.
  uint iterations = min(SEED, 65536u);
  for (uint i = 0u; i < iterations; ++i) value = value * value - 1.9;
  // Never true. Without it, a tiling renderer would skip each draw that the next one covers.
  if (value.x > 4.0) discard;
  colour = TEXEL(abs(value));
}
