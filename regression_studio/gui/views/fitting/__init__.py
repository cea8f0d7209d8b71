"""The two plots that are always on show: the fit and the cost."""
