"""Where files lie, and what their places say: folders, archives, addresses and uploads."""
