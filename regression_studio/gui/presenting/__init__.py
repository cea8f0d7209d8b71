"""Projector mode, and the other aids to a lecture."""
