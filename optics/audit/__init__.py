"""`optics audit`: running each test again with one fault, to find the checks that cannot fail."""
