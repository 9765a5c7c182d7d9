// One triangle that covers the target.

void main() { gl_Position = vec4((VERTEX_INDEX & 1) * 4 - 1, (VERTEX_INDEX & 2) * 2 - 1, 0.0, 1.0); }
