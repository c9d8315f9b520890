"""The habits that a report shows beside a ratio."""
