"""Runs put into words and formulas."""
