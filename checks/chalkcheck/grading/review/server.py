"""The review page's server. It answers only this computer, and only to the address that holds its token."""

from __future__ import annotations

import hmac
import io
import json
import secrets
import socket
import threading
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path, PurePosixPath

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from ...errors import InputError, internal_error
from ..marks.classroom import Student, full_answers
from ..model import GradeResult
from ..output.pages import feedback_page
from ..output.publishing import publish
from . import views
from .actions import Outdated, act
from .desk import Desk
from .files import file_content

HOST = "127.0.0.1"

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:; "
    "connect-src 'self'; frame-src 'self'; object-src 'self'; frame-ancestors 'self'; base-uri 'none'; "
    "form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def serve(folder: Path, port: int, ready: Callable[[str], None]) -> GradeResult:
    """Serve until interrupted, then write the folder's files a last time. `ready` is given the page's address."""
    desk, token = Desk(folder), secrets.token_urlsafe(24)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"port {port} cannot be used; leave out --port to get a free one") from error
    stopped = threading.Event()
    with listener:
        port = listener.getsockname()[1]
        app = make_app(desk, token, port)
        server = make_server(HOST, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno())
        writing = threading.Thread(target=desk.writer.keep_up, args=(stopped,), daemon=True)
        writing.start()
        try:
            ready(f"http://{HOST}:{port}/{token}/")
            server.serve_forever()  # returns at a KeyboardInterrupt
        finally:
            stopped.set()
    writing.join()
    return publish(folder)


class _Quiet(WSGIRequestHandler):
    """A log of requests would bury the address, and repeat its token."""

    def log(self, type: str, message: str, *args: object) -> None:
        pass


def make_app(desk: Desk, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 1_000_000
    app.before_request(partial(_admit, token, port))
    app.after_request(_secured)
    app.register_error_handler(Exception, _explained)
    routes: dict[str, Callable[..., Response | str]] = {
        "": _page,
        "static/<name>": _static,
        "font.css": _font,
        "state": _state,
        "answer": _answer,
        "file": _file,
        "feedback": _feedback,
        "download/<name>": _download,
    }
    for path, view in routes.items():
        app.add_url_rule(f"/{token}/{path}", view.__name__, partial(view, desk))
    app.add_url_rule(f"/{token}/click", "click", partial(_click, desk), methods=["POST"])
    return app


def _admit(token: str, port: int) -> None:
    """Another site can reach loopback through the browser, under its own name or ours. Neither is let in."""
    host = request.headers.get("Host", "")
    if host not in (f"{HOST}:{port}", f"localhost:{port}"):
        abort(403, "This page answers only to its own address.")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "Another site may not use this page.")
    if not hmac.compare_digest(request.path.split("/")[1].encode(), token.encode()):
        abort(403, "Open the whole address that chalkcheck review printed. It is new at each start.")


def _secured(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _explained(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    if isinstance(error, InputError):
        return Response(str(error), 409 if isinstance(error, Outdated) else 400, mimetype="text/plain")
    return Response(f"That failed with {internal_error(error)}.", 500, mimetype="text/plain")


def _student(desk: Desk) -> Student:
    return desk.students.get(request.args.get("student", "")) or abort(404)


def _page(desk: Desk) -> str:
    return views.page(desk)


def _static(desk: Desk, name: str) -> Response:
    own = {file.name: file for file in (files(__package__) / "static").iterdir()}
    if name not in own:
        abort(404)
    return Response(own[name].read_bytes(), mimetype=_STATIC_TYPES[PurePosixPath(name).suffix])


def _font(desk: Desk) -> Response:
    return Response(views.font(desk), mimetype="text/css")


def _state(desk: Desk) -> Response:
    with desk.current():
        if request.args.get("after") == views.revision(desk):
            return Response(status=204)
        return Response(json.dumps(views.state(desk)), mimetype="application/json")


def _click(desk: Desk) -> Response:
    click = request.get_json()
    if not isinstance(click, dict):
        abort(400)
    with desk.current():
        act(desk, click)
    return _state(desk)


def _answer(desk: Desk) -> Response:
    desk.writer.hold_back()
    student, problem = _student(desk), request.args.get("problem", "")
    if problem not in student.answers:
        abort(404)
    return Response(views.answer(desk, student, problem).encode(errors="replace"), mimetype="text/html")


def _file(desk: Desk) -> Response:
    name = request.args.get("name", "")
    content, kind = file_content(desk.folder, _student(desk), name) or abort(404)
    response = send_file(
        io.BytesIO(content),
        as_attachment=kind == "application/octet-stream",
        download_name="".join(filter(str.isprintable, PurePosixPath(name).name)),
        mimetype=kind,
    )
    response.content_type = kind
    return response


def _feedback(desk: Desk) -> Response:
    with desk.current():
        student, marks, totals = _student(desk), desk.marks, desk.totals
    total = next(total for total in totals if total.student == student.name)
    return Response(feedback_page(marks, student, total, full_answers(desk.folder, student)), mimetype="text/html")


def _download(desk: Desk, name: str) -> Response:
    if name not in views.downloads(desk):
        abort(404)
    publish(desk.folder)
    return send_file(io.BytesIO((desk.folder / name).read_bytes()), as_attachment=True, download_name=name)
