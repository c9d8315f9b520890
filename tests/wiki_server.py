"""A real MediaWiki on loopback: Debian's package, SQLite and PHP's built-in server."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

HOME = Path("/usr/share/mediawiki")
INSTALLED = bool(HOME.exists() and shutil.which("php"))


@contextmanager
def wiki(folder, articles):
    """Yield the address of a wiki that holds {title: text}, with its files in `folder`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, settings = f"http://127.0.0.1:{port}", folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", HOME / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", f"--server={address}"),
        *("--scriptpath=", "--pass=only-for-this-test", "--skins=Vector", "News", "admin"),
    )
    with settings.open("a") as file:
        file.write(f"$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}/cache';\n")
    for title, text in articles.items():
        (folder / f"{title}.wiki").write_text(text, "utf-8")
    maintain("importTextFiles.php", *(f"{title}.wiki" for title in articles))
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", HOME]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **quiet) as server:
        try:
            while server.poll() is None and not _listens(port):
                time.sleep(0.02)
            yield address
        finally:
            server.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
