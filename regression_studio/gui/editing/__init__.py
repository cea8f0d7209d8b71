"""The commands and dialogs that open, change and save the data."""
