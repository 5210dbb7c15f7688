"""`optics record`: writing a test from what a person does in the browser."""
