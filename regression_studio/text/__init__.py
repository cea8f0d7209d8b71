"""Phrases and number formats that every part shares."""
