"""The command line in processes of its own, for tests that kill, limit or race them."""

import subprocess
import sys
import time

import whosehand

COMMAND = [sys.executable, "-m", "whosehand"]


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes, **options)


def finish(process, status=0):
    """Its standard output and error, once it has ended with this status."""
    out, err = process.communicate(timeout=240)
    assert process.returncode == status and "Traceback" not in err, err
    return out, err


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def rows(database, table):
    with whosehand.open(database) as workspace:
        return {each.table: each.rows for each in workspace.info().tables}[table]
