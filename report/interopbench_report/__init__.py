"""Turns interopbench's result files into a comparison, and checks two of them for regressions."""
