"""Checks a student's θ or cost history against a study, and names the slip that explains it."""
