"""Impostor sets: selected from a stored collection, or harvested from the web."""
