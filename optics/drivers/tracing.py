"""Traces and videos of what a driver does."""


class Tracer:
    """This base class is for a driver that makes neither."""
