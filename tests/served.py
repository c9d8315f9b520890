"""`whosehand serve` in a process of its own, with a temporary folder and a log of its own."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
from processes import COMMAND


class Served:
    def __init__(self, folder, *options, command=COMMAND, environment=os.environ, **variables):
        self.folder, self.temporary, self.log = folder, folder / "temporary", folder / "log"
        self.temporary.mkdir(parents=True)
        options = options if "BROWSER" in variables else ("--no-browser", *options)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *map(str, options)],
                cwd=folder,
                env={**environment, "TMPDIR": str(self.temporary), **variables},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                # A shell's background job, as CI may be, would pass on its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.log.read_text()
        self.origin, self.token = self.address.split("/?token=")
        self.client = self.visitor(headers={"Authorization": f"Bearer {self.token}"})

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.client.close()
        self.process.send_signal(signal.SIGINT)
        try:
            rest = self.process.communicate(timeout=30)[0]
        finally:
            self.process.kill()
        log = self.log.read_text()
        assert not rest and log.count("\n") == 1 and self.token not in log, log
        assert self.process.returncode in (0, -signal.SIGKILL)

    def visitor(self, **options):
        return httpx.Client(base_url=self.origin, timeout=120, trust_env=False, **options)

    def call(self, method, path, status=None, **options):
        response = self.client.request(method, f"/api{path}", **options)
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.content else None

    def job(self, call, /, wait=100, **body):
        return self.call("POST", f"/{call}?wait={wait}", json=body)

    def result(self, call, /, **body):
        job = self.job(call, **body)
        assert job["status"] == "done", job
        return job["result"]

    def upload(self, job, role, name, content, status=None):
        path = f"/jobs/{job['id']}/texts/{role}"
        return self.call("POST", path, status, params={"name": name}, content=content)

    def on_disk(self):
        """All that is in its temporary folder, whether or not it has a name there."""
        found = [path.read_bytes() for path in self.temporary.rglob("*") if path.is_file()]
        for link in Path(f"/proc/{self.process.pid}/fd").glob("*"):
            with suppress(FileNotFoundError):
                if str(link.readlink()).startswith(str(self.temporary)):
                    found.append(link.read_bytes())
        return b"".join(found)


def texts_in(folder):
    """As the JSON routes take them."""
    paths = sorted(folder.rglob("*.txt")) if folder.is_dir() else [folder]
    return [{"name": str(p.relative_to(folder.parent)), "text": p.read_text()} for p in paths]
