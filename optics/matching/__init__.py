"""The matcher, which finds a remembered element again after the app has changed. Pure functions over `Screen`."""
