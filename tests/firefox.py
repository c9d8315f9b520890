"""Debian's Firefox, driven by its own Marionette protocol. Playwright needs a build of its own."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack

from processes import wait_for

_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
}
# A drag as the desktop starts it, so that Firefox itself gives the page the folder.
_DROP = """
const [path, x, y] = arguments;
const folder = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
folder.initWithPath(path);
const carried = new DataTransfer();
carried.mozSetDataAt("application/x-moz-file", folder, 0);
const dragging = Cc["@mozilla.org/widget/dragservice;1"].getService(Ci.nsIDragService);
dragging.startDragSessionForTests(window, dragging.DRAGDROP_ACTION_COPY);
const [session, tab] = [dragging.getCurrentSession(window), gBrowser.selectedBrowser];
Object.assign(session, { dataTransfer: carried, dragAction: dragging.DRAGDROP_ACTION_COPY });
const box = tab.getBoundingClientRect();
const at = [tab.screenX + x, tab.screenY + y, box.x + x, box.y + y];
return (async () => {
  for (const type of ["dragenter", "dragover", "dragover", "drop"]) {
    const event = document.createEvent("DragEvent");
    const keys = [false, false, false, false];
    event.initDragEvent(type, true, true, window, 0, ...at, ...keys, 0, null, carried);
    session.canDrop = true;
    windowUtils.dispatchDOMEventViaPresShellForTesting(tab, event);
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
  session.endDragSession(true);
})();
"""
_MIDDLE = """
const box = document.querySelector(arguments[0]).getBoundingClientRect();
return [box.x + 8, box.y + box.height / 2];
"""


class Firefox:
    """Without a display it has no dragging, so it gets a virtual one."""

    def __init__(self, program, profile):
        profile.mkdir()
        lines = (f'user_pref("{key}", {json.dumps(each)});' for key, each in _PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines))
        options = "--marionette", "--remote-allow-system-access", "--no-remote", "--profile"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = "xvfb-run", "--auto-servernum", program, *options, profile
        self._process = subprocess.Popen(command, start_new_session=True, **quiet)
        self._port = profile / "MarionetteActivePort"

    def __enter__(self):
        with ExitStack() as stack:
            stack.callback(self._process.wait, 60)
            stack.callback(os.killpg, self._process.pid, signal.SIGTERM)
            wait_for(lambda: self._port.exists() and self._port.read_text())
            address = "127.0.0.1", int(self._port.read_text())
            self._socket = stack.enter_context(socket.create_connection(address, 120))
            self._stream = stack.enter_context(self._socket.makefile("rb"))
            self._receive()
            self("NewSession", timeouts={"implicit": 30_000})
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure):
        self._stack.close()

    def drop(self, folder, selector):
        """On an element that is in sight without scrolling."""
        place = self("ExecuteScript", script=_MIDDLE, args=[selector])
        self("SetContext", "Marionette", value="chrome")
        self("ExecuteScript", script=_DROP, args=[str(folder), *place])
        self("SetContext", "Marionette", value="content")

    def __call__(self, command, family="WebDriver", **parameters):
        message = json.dumps([0, 1, f"{family}:{command}", parameters]).encode()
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
