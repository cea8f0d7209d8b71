"""The fixed parts of the window, around the views."""
