"""A themed pyqtgraph plot and the items drawn on it."""
