"""A case, from its texts to its findings."""
