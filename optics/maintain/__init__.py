"""Self-maintenance: re-authoring a test whose flow has changed, and the versions that come of it."""
