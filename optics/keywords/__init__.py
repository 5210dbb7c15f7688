"""The keywords, each one typed function in one registry."""
