"""From readings to ranked phrases, in NumPy alone."""
