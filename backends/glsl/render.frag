// Draws the pattern. VARIANT: 0 colour, 1 sRGB colour, 2 depth.

#if VARIANT != 2
layout(location = 0) out TEXEL colour;
#endif

void main() {
  uvec4 codes = pattern_codes(uvec3(gl_FragCoord.xy, 0u));
#if VARIANT == 2
  gl_FragDepth = float(codes.x) * STEP.x;
#elif INTEGER
  colour = TEXEL(codes);
#else
  colour = vec4(codes) * STEP;
#if VARIANT == 1
  colour.rgb = srgb_to_linear(colour.rgb);
#endif
#endif
}
