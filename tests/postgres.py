"""A real, throwaway PostgreSQL server on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "s3cret-word"


def find_binaries():
    """The server's folder: on PATH, or where Debian keeps it."""
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return next((initdb.parent for initdb in sorted(found, reverse=True)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def query(url, statement):
    """The statement's rows, if it has any."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


class Server:
    def __init__(self, binaries, durable=False):
        self._binaries, self._numbers = binaries, itertools.count()
        self._folder, self.port = Path(tempfile.mkdtemp(prefix="whosehand-pg-")), free_port()
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        (self._folder / "password").write_text(PASSWORD)
        login = "-U", "tester", "-A", "password", "--pwfile", "password"
        self._call("initdb", "-D", "data", "-E", "UTF8", "--no-locale", "--no-sync", *login)
        with (self._folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write(f"unix_socket_directories = ''\nfsync = {durable}\n")
        self.control("start")

    def control(self, *action):
        self._call("pg_ctl", "-D", "data", "-l", "log", "-w", *action)

    def url(self):
        return f"postgresql://tester:{PASSWORD}@127.0.0.1:{self.port}/postgres"

    def execute(self, statement):
        query(self.url(), statement)

    def new_database(self):
        """The URL of an empty schema, which is far quicker to make than a database."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE SCHEMA {name}; GRANT USAGE ON SCHEMA {name} TO PUBLIC")
        return f"{self.url()}?options=-csearch_path%3D{name}"

    def close(self):
        self.control("stop", "-m", "immediate")
        shutil.rmtree(self._folder)

    def _call(self, program, *arguments):
        command = [self._binaries / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)
