"""A picture in, boxes out. Everything here is measured in the picture's own pixels."""
