"""Mending a step whose element cannot be found."""
