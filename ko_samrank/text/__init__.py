"""Cleaning, with a map back to the caller's offsets, and phrase identity."""
