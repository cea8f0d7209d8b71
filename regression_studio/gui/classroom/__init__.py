"""The sample gallery, the data generator and the homework check."""
