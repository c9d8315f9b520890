"""A corpus at a glance: distances, trees, maps, and what sets authors apart."""
