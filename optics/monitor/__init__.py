"""Watching production: supervised runs, changes of state, and alerts."""
