"""Downloads, search services and polite fetching."""
