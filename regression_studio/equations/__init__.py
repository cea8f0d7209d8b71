"""Typed equations: their derivatives, and the search for their parameters."""
