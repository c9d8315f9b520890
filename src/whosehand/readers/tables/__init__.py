"""Spreadsheets and their like: tables of texts, and tables about texts."""
