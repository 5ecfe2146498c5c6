"""Numerical kernels. The mathematics is in docs/solver.md."""
