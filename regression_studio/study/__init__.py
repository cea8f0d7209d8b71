"""A table with its settings, and the run that fits it."""
