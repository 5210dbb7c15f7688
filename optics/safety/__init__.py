"""What may be done to an app that the user did not write: one gate, and the guards behind it."""
