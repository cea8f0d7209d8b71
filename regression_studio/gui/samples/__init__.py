"""The gallery of samples, and the data generator."""
