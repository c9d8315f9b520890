"""Finds the markers that tests put in texts and names, wherever a database may hold them."""

import re
from pathlib import Path

from postgres import query

MARKER = re.compile(r"secret[a-z]+")


def traces(database):
    """The markers in a file's bytes, or in a server's tables and statistics."""
    if "://" not in database:
        files = Path(database).parent.glob(f"*{Path(database).name}*")
        return set(MARKER.findall("".join(file.read_text("latin-1") for file in files)))
    here = "WHERE schemaname = current_schema"
    views = [
        f"pg_stats {here}",
        *(t for (t,) in query(database, f"SELECT tablename FROM pg_tables {here}")),
    ]
    return set(MARKER.findall(str([query(database, f"SELECT * FROM {view}") for view in views])))
