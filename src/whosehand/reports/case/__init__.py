"""A case for its readers: in words, on the terminal, and as one HTML file."""
