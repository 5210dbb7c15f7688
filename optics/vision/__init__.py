"""Finds text, images and fields in a screenshot. Everything here is measured in the picture's own pixels."""
