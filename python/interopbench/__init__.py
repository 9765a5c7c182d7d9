"""Shares OpenGL's textures and buffers with PyTorch, CuPy, JAX and NumPy: `from interopbench import gl`."""
