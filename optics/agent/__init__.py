"""Showing a screen to a model and taking one guarded action."""
