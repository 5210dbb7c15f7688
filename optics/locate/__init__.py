"""From a step's values to one element that is ready, under one deadline."""
