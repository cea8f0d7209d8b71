"""The manual, the list of shortcuts, and About."""
