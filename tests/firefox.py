"""Debian's Firefox, driven by its own Marionette protocol. Playwright needs a build of its own."""

import json
import socket
import subprocess

from processes import wait_for

_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "dom.file.createInChild": True,
    "dom.filesystem.pathcheck.disabled": True,  # a real drop would grant the folder to the page
}


class Firefox:
    def __init__(self, program, profile):
        profile.mkdir()
        lines = (f'user_pref("{key}", {json.dumps(each)});' for key, each in _PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        command.append("--remote-allow-system-access")
        self._process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
        )
        self._port = profile / "MarionetteActivePort"

    def __enter__(self):
        try:
            wait_for(lambda: self._port.exists() and self._port.read_text())
            self._socket = socket.create_connection(("127.0.0.1", int(self._port.read_text())), 120)
            self._stream = self._socket.makefile("rb")
            self._receive()
            self("NewSession", timeouts={"implicit": 30_000})
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *failure):
        self._stream.close()
        self._socket.close()
        self._process.terminate()
        self._process.wait(60)

    def __call__(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def find(self, selector):
        """The id of an element, once it is there."""
        (id,) = self("FindElement", using="css selector", value=selector).values()
        return id

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))
