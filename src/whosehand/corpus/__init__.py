"""Texts as a collection: passages, copies, pools and trials."""
