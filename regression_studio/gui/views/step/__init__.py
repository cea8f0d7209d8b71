"""Views of one step of a method."""
