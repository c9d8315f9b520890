"""Audits, problems, impostors and the papers."""
