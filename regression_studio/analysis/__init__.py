"""What can be learnt from a fit."""
