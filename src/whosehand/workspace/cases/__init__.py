"""The way of a case into and out of the store."""
