"""Making a trace for Playwright's viewer, with no secret in it, and a video, from what a driver has gathered."""
