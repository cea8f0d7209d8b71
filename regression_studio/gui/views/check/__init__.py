"""Views that check a fit and its data."""
