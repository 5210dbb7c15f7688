"""The versions of a test: their store, their differences, and approving one into the user's files."""
