"""Text to counts: symbol streams, n-gram keys, vocabularies and the library that caches them."""
