"""Learning a background from many authors."""
