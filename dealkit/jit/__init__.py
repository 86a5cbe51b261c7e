"""Compiling kernels with numba, and the tools that work inside them."""
