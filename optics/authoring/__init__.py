"""Self-maintenance: the strategies that re-author a test whose flow has changed."""
