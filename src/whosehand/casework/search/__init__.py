"""The search among thousands of writers."""
