"""Results written out for use elsewhere."""
