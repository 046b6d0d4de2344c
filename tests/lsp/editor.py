"""As much of an editor as it takes to drive `chalkcheck lsp` over its standard input and output."""

import json
import os
import re
import subprocess
import sys
from itertools import count
from queue import Queue
from threading import Thread

PATIENCE = 120  # seconds, so that a server that hangs fails its test


class Editor:
    def __init__(self, *options, encoding="utf-16", cache=None):
        command = [sys.executable, "-m", "chalkcheck", "lsp", *options]
        environment = cache and {**os.environ, "CHALKCHECK_CACHE": cache}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.codec, self.unit = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}[encoding]
        self.texts, self.versions, self.notifications = {}, {}, []
        self._messages, self._numbers = Queue(), count()
        Thread(target=self._listen, daemon=True).start()
        capabilities = {"general": {"positionEncodings": [encoding]}}
        self.capabilities = self.request("initialize", processId=None, capabilities=capabilities)["capabilities"]
        self.notify("initialized")

    def _listen(self):
        output = self.process.stdout
        while header := b"".join(iter(lambda: output.readline().strip(), b"")):
            self._messages.put(json.loads(output.read(int(re.search(rb"Content-Length: (\d+)", header)[1]))))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._numbers)
        self._send(id=number, method=method, **({"params": params} if params else {}))
        while (message := self._messages.get(timeout=PATIENCE)).get("id") != number:
            self.notifications.append(message)
        assert "error" not in message, message
        return message["result"]

    def notification(self, method, wanted=lambda _: True):
        while True:
            message = self.notifications.pop(0) if self.notifications else self._messages.get(timeout=PATIENCE)
            if message.get("method") == method and wanted(message["params"]):
                return message["params"]

    def open(self, uri, text, language="latex"):
        self.texts[uri], self.versions[uri] = text, 1
        self.notify(
            "textDocument/didOpen", textDocument={"uri": uri, "languageId": language, "version": 1, "text": text}
        )

    def type(self, uri, text):
        self.texts[uri], self.versions[uri] = text, self.versions[uri] + 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def marks(self, uri, wanted=lambda _: True):
        """The next diagnostics on the text as it now is."""

        def is_current(params):
            return (params["uri"], params.get("version")) == (uri, self.versions.get(uri)) and wanted(
                params["diagnostics"]
            )

        return self.notification("textDocument/publishDiagnostics", is_current)["diagnostics"]

    def offset(self, uri, position):
        lines = re.findall(r"[^\n]*\n?", self.texts[uri])
        before = lines[position["line"]].encode(self.codec)[: self.unit * position["character"]].decode(self.codec)
        return len("".join(lines[: position["line"]]) + before)

    def marked(self, uri, mark):
        return self.texts[uri][self.offset(uri, mark["range"]["start"]) : self.offset(uri, mark["range"]["end"])]

    def hover(self, uri, line, character):
        found = self.request(
            "textDocument/hover", textDocument={"uri": uri}, position={"line": line, "character": character}
        )
        return found and found["contents"]["value"]

    def fixes(self, uri, where):
        return self.request(
            "textDocument/codeAction", textDocument={"uri": uri}, range=where, context={"diagnostics": []}
        )

    def apply(self, uri, action):
        text = self.texts[uri]
        for edit in reversed(action["edit"]["changes"][uri]):
            start, end = (self.offset(uri, edit["range"][edge]) for edge in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        self.type(uri, text)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.request("shutdown")
            self.notify("exit")
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
