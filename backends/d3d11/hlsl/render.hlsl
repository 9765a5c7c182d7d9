// Pixel shader: draws the pattern. VARIANT: 0 colour, 1 sRGB colour, 2 depth.

#if VARIANT == 2
float main(float4 position : SV_Position) : SV_Depth {
#else
TEXEL main(float4 position : SV_Position) : SV_Target {
#endif
  uint4 codes = pattern_codes(uint3((uint2)position.xy, 0));
#if VARIANT == 2
  return (float)codes.x * code_step.x;
#elif INTEGER
  return (TEXEL)codes;
#else
  float4 colour = (float4)codes * code_step;
#if VARIANT == 1
  colour.rgb = srgb_to_linear(colour.rgb);
#endif
  return colour;
#endif
}
