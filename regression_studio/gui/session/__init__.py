"""The state that every part of the window shares, and the workers that keep it current."""
