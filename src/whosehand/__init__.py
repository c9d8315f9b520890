"""Authorship verification: did the author of these known texts write this questioned one?"""

__version__ = "0.1.0"
