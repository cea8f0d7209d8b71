"""Turns views into pictures for exports, and runs exports without holding up the window."""
