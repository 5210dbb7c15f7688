"""Reading a phone's page source into a Screen. Nothing here talks to a device."""
