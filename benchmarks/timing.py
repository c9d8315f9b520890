"""What the benchmarks share: clocks, the command line, and the shape of a result."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

Row = dict[str, Any]

WHOSEHAND = Path(sys.executable).with_name("whosehand")
IMPORTS = "import numpy, scipy.sparse, sqlalchemy.orm, typer, rich"


def row(job: str, ours: float, against: str, theirs: float) -> Row:
    return {"job": job, "ours": ours, "against": against, "theirs": theirs}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Wall-clock time: the best of some tries."""
    tries = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        tries.append(time.perf_counter() - started)
    return min(tries)


def call(*command: object, **options: Any) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def command(database: Path | str, *arguments: object, **options: Any) -> float:
    """The seconds that one whosehand command takes, start-up included."""
    return seconds(lambda: call(WHOSEHAND, "--db", database, *arguments, **options))


def command_with_memory(database: Path | str, *arguments: object) -> tuple[float, float]:
    """Its seconds, and its peak memory in megabytes."""
    # Through a small parent: Linux starts a child's peak at its parent's size.
    probe = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)"
    )
    started = time.perf_counter()
    peak = call(sys.executable, "-S", "-c", probe, WHOSEHAND, "--db", database, *arguments)
    return time.perf_counter() - started, float(peak)


@cache
def python(code: str) -> float:
    return seconds(lambda: call(sys.executable, "-c", code), 7)


def peer(peer_python: Path, script: str, *arguments: object) -> Any:
    return json.loads(call(peer_python, Path(__file__).with_name("peers") / script, *arguments))


def on_one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
