"""The parts that the fit and cost plots are stacked from."""
