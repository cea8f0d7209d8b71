"""Views of how much a fit owes to chance."""
