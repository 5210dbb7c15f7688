"""The history of earlier runs on this machine, and statistics from it."""
