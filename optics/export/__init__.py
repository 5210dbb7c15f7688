"""A suite as pytest or Robot Framework code that stands on the Python API."""
