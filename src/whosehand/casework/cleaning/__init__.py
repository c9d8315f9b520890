"""Decides which words a case is judged on, and says what was left out."""
