"""What an action made the app do: its requests, where it led, and what came up. Pure functions and plain data."""
