"""Recognising an element again after the app has changed. Pure functions over `Screen`."""
