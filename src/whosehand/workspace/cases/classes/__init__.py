"""A class that is kept over a term."""
