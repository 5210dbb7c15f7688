"""The runs that are made on a pair, one to a file."""
