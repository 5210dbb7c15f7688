"""Exporting a suite as pytest or Robot Framework code that calls the Python API."""
