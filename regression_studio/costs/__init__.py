"""The functions that solvers minimise."""
