"""Sessions, steps, tests and hooks."""
