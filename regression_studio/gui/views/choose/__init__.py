"""Views that help to choose a model."""
