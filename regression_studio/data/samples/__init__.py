"""The tables that come with the app, and those it makes to order."""
