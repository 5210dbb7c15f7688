"""`optics live`: try a step, see it work, keep it."""
