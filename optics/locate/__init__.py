"""Finds the element that a step's locators name, and waits under one deadline until it is ready."""
