"""Optics: keyword tests for web and mobile apps."""
