// Vertex shader: one triangle that covers the target.

float4 main(uint index : SV_VertexID) : SV_Position {
  return float4((float)(index & 1) * 4.0 - 1.0, 1.0 - (float)(index & 2) * 2.0, 0.0, 1.0);
}
