"""Text to counts: symbol streams, n-gram keys, vocabularies and the count cache."""
