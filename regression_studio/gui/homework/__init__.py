"""The homework check, in the window."""
