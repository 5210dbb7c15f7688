"""What earlier runs found, kept on this machine."""
