"""Casework: from documents to findings. Only `records` is loaded at start-up."""
