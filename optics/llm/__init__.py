"""Models behind one method, with retries, a budget and usage."""
