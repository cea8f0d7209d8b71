"""A model's cost on some data, and where that is least."""
