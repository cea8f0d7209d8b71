"""From a table's columns to the terms of a model, and back to original units."""
