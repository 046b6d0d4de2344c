"""Headless Firefox, driven by WebDriver BiDi. Playwright drives only its own build of Firefox."""

import json
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from shutil import which

from websockets.sync.client import connect

PROGRAM = which("firefox-esr") or which("firefox")


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self.socket.recv(timeout=300))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, path, width):
        self.send("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": 800})
        self.send("browsingContext.navigate", context=self.tab, url=path.as_uri(), wait="complete")
        return self

    def evaluate(self, expression):
        as_json = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        answer = self.send("script.evaluate", expression=as_json, target={"context": self.tab}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def pdf(self):
        return b64decode(self.send("browsingContext.print", context=self.tab, background=True)["data"])


@contextmanager
def launch(profile, *, dark=False):
    (profile / "user.js").write_text(f'user_pref("ui.systemUsesDarkTheme", {int(dark)});')
    command = [PROGRAM, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=300) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
