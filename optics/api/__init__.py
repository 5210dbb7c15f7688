"""The Python API, which is also the Robot Framework library, and its pytest fixture."""
