"""Installs the wheel outside the checkout, in a Python whose network is off."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import numpy
from support import ROOT

# Python runs this at start-up. It exits at once, so that no library can catch the refusal.
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event.startswith(("socket.connect", "socket.send", "socket.getaddr", "socket.gethostby")):
        os.write(2, f"The network is off: {event}".encode())
        os._exit(1)

sys.addaudithook(refuse)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(folder):
    """Gives its Python, its site-packages, and the environment to run it in."""
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    venv.create(folder / "env")
    python, (wheel,) = folder / "env/bin/python", folder.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # The libraries are borrowed from this environment; its link to the checkout is not followed.
    (site,) = folder.glob("env/lib/*/site-packages")
    (site / "no_network.py").write_text(NO_NETWORK)
    (site / "libraries.pth").write_text(f"{Path(numpy.__file__).parents[1]}\nimport no_network\n")
    # An empty home holds no model that an earlier run could have downloaded.
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    return python, site, environment
