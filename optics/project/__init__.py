"""Finding, reading and rewriting the user's files."""
