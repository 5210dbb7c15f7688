"""The Selenium driver: a browser on this machine, or one behind a grid."""
