"""Suites written on one release of an app, and run on the next major one. README.md has the method."""
