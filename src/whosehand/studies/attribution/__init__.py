"""Sets candidates against each other, by what separates their own works."""
