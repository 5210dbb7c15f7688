"""Which tests a run has: by name, tag, row of data and last verdict."""
