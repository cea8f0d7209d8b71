"""Measurements of speed, memory and accuracy. The test suite does not run them."""
