"""Views that set runs side by side."""
