"""The protocol's side: what the editor asks, and what it is told."""

from __future__ import annotations

import asyncio
import os
import re
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from ..findings import Finding
from ..lettering import in_sentence, lettered
from .buffers import Buffer
from .checker import Answer, Checker, Finished, Job, Judged, Loaded
from .lines import Lines, with_the_editors_lines

if TYPE_CHECKING:
    from .fixes import Fix, Fixer

_PAUSE = 0.05  # seconds without a keystroke before a check starts
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class EditorSession:
    def __init__(self, server: LanguageServer, context: str | None) -> None:
        self._server = server
        self._context = context
        self._buffers: dict[str, Buffer] = {}  # by URI
        self._waiting: list[Buffer] = []  # to be checked, the most urgent first; the first may be under way
        self._numbers = count()
        self._running: int | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._checker: Checker | None = None
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._told: set[str] = set()
        self._fixer: Fixer | None = None
        self._fixing = ThreadPoolExecutor(1)

    # The editor's text

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = _path_of(item.uri, item.language_id)
        if path.suffix.lower() not in (".ipynb", ".zip") and not path.is_dir():
            self._buffers[item.uri] = Buffer(item.uri, path, with_the_editors_lines(item.text), item.version)
            self._changed(path)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if buffer := self._buffers.get(params.text_document.uri):
            buffer.change(with_the_editors_lines(params.content_changes[-1].text), params.text_document.version)
            self._changed(buffer.path)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        if buffer := self._buffers.get(params.text_document.uri):
            buffer.edited = range(0)
            self._changed(buffer.path)

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        if buffer := self._buffers.pop(params.text_document.uri, None):
            self._waiting = [other for other in self._waiting if other is not buffer]
            self._changed(buffer.path)
            self._publish()

    def files_changed(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            path = _path_of(change.uri)
            if change.uri not in self._buffers and any(buffer.depends_on(path) for buffer in self._buffers.values()):
                self._changed(path)

    def stop(self) -> None:
        if checker := self._checker:
            self._checker, self._running = None, None
            checker.stop()

    # Checking

    def _changed(self, path: Path) -> None:
        own = [buffer for buffer in self._buffers.values() if buffer.path == path]
        dependent = [buffer for buffer in self._buffers.values() if buffer.depends_on(path)]
        self._waiting = list({buffer.uri: buffer for buffer in (*own, *self._waiting, *dependent)}.values())
        self._running = None
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self._start_next)

    def _job(self, buffer: Buffer) -> Job:
        unsaved = {other.path: other.text for other in self._buffers.values()}
        return Job(next(self._numbers), buffer.path, unsaved, self._context, max(buffer.edited, default=0))

    def _start_next(self) -> None:
        if not self._waiting:
            return
        if not self._checker:
            loop = asyncio.get_running_loop()
            self._checker = Checker(lambda answer: loop.call_soon_threadsafe(self._receive, answer))
        job = self._job(self._waiting[0])
        self._running = job.number
        self._checker.start(job)

    def _receive(self, answer: Answer | None) -> None:
        if answer is None:
            self.stop()
            if self._waiting:
                self._tell(
                    "the checking process ended, perhaps for want of memory. It starts again at the next change."
                )
            return
        if answer.number != self._running:
            return
        buffer = self._waiting[0]
        match answer:
            case Loaded():
                buffer.loaded = answer
            case Judged(finding=finding):
                buffer.add(finding)
                # Until the check has come to the edit, a mark that is gone may well come back.
                if finding.severity != "note" or finding.step.place.end_line >= buffer.edited.start > 0:
                    self._publish()
            case Finished():
                buffer.findings, buffer.notes = {}, answer.notes
                for finding in answer.findings:
                    buffer.add(finding)
                for fault in answer.faults:
                    self._tell(fault)
                self._publish(always=buffer.uri)
                self._waiting, self._running = self._waiting[1:], None
                self._start_next()

    def _tell(self, fault: str) -> None:
        if fault not in self._told:
            self._told.add(fault)
            self._server.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"chalkcheck: {fault}"))

    # Diagnostics

    def _lines(self, text: str) -> Lines:
        return Lines(text, self._server.workspace.position_codec)

    def _publish(self, always: str = "") -> None:
        """An open file has the marks of its own check, and any other those of the files that include it."""
        marks: dict[str, list[types.Diagnostic]] = {uri: [] for uri in (*self._published, always) if uri}
        open_paths = {buffer.path for buffer in self._buffers.values()}
        for buffer in self._buffers.values():
            found = sorted(buffer.to_mark(), key=lambda one: one.step.place)
            buffer.shown = {(one.label, one.step.source) for one in found}
            included = buffer.loaded.sources if buffer.loaded else ()
            texts = {Path(source.path): source.text for source in included if Path(source.path) not in open_paths}
            for path, text in {**texts, buffer.path: buffer.text}.items():
                if own := [one for one in found if Path(one.step.place.path) == path]:
                    uri, lines = buffer.uri if path == buffer.path else from_fs_path(str(path)), self._lines(text)
                    marks[uri or ""] = [_diagnostic(one, lines) for one in own]
        for uri, diagnostics in marks.items():
            if uri == always or diagnostics != self._published.get(uri, []):
                number = self._buffers[uri].version if uri in self._buffers else None
                self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, number))
        self._published = {uri: diagnostics for uri, diagnostics in marks.items() if diagnostics}

    # Requests

    def _at(self, uri: str, asked: types.Range) -> list[Finding]:
        if not (buffer := self._buffers.get(uri)):
            return []
        lines = self._lines(buffer.text)
        own = (one for one in buffer.findings.values() if Path(one.step.place.path) == buffer.path)
        return [one for one in own if lines.touches(one.step.place, asked)]

    def hover(self, params: types.HoverParams) -> types.Hover | None:
        uri = params.text_document.uri
        if not (found := self._at(uri, types.Range(params.position, params.position))):
            return None
        contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(map(_explained, found)))
        return types.Hover(contents, self._lines(self._buffers[uri].text).range(found[0].step.place))

    async def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, kinds = params.text_document.uri, params.context.only
        found = [one for one in self._at(uri, params.range) if one.step.verdict != "proved"]
        if not found or (kinds and types.CodeActionKind.QuickFix not in kinds):
            return []
        buffer = self._buffers[uri]
        job, lines, asked_at = self._job(buffer), self._lines(buffer.text), buffer.version
        actions: dict[str, types.CodeAction] = {}
        for one in sorted(found, key=lambda one: one.severity == "note"):
            loop = asyncio.get_running_loop()
            for fix in await loop.run_in_executor(self._fixing, self._fixes, job, one, buffer):
                edits = [types.TextEdit(lines.range(place), text) for place, text in fix.edits]
                actions[fix.title] = types.CodeAction(
                    fix.title,
                    types.CodeActionKind.QuickFix,
                    diagnostics=[_diagnostic(one, lines)] if one.severity != "note" else None,
                    is_preferred=fix.preferred,
                    edit=types.WorkspaceEdit({uri: edits}),
                )
        return list(actions.values()) if buffer.version == asked_at else []

    def _fixes(self, job: Job, finding: Finding, buffer: Buffer) -> list[Fix]:
        from .fixes import Fixer

        if not self._fixer or (self._fixer.job.path, self._fixer.job.unsaved) != (job.path, job.unsaved):
            self._fixer = Fixer(job)
        return self._fixer.fixes(finding.step, buffer.notes)


def _path_of(uri: str, language: str = "") -> Path:
    if uri.startswith("file:") and (path := to_fs_path(uri)):
        return Path(os.path.normpath(path))
    name = re.sub(r"\W+", "-", uri)[-100:]  # a text that was never saved
    return Path.cwd() / f"{name}{'.tex' if 'tex' in language.removesuffix('text') else '.md'}"


def _diagnostic(finding: Finding, lines: Lines) -> types.Diagnostic:
    return types.Diagnostic(
        lines.range(finding.step.place),
        finding.message,
        _SEVERITIES[finding.severity],
        code=finding.label,
        source="chalkcheck",
    )


def _explained(finding: Finding) -> str:
    step = finding.step
    verdict = finding.label if finding.label.endswith(step.verdict) else f"{step.verdict} ({finding.label})"
    parts = [f"Read as: {lettered(step.reading)}" if step.reading else "", finding.message]
    if step.by:
        parts.append(f"By {in_sentence(', '.join(step.by))}.")
    # The document's text stays text: it makes no link or picture.
    plain = (re.sub(r"[\\`*_\[\]<>#|~$&]", r"\\\g<0>", " ".join(part.split())) for part in parts if part)
    return "\n\n".join([f"**{verdict}**", *plain])


def serve(context: str | None) -> None:
    server = LanguageServer("chalkcheck", version("chalkcheck"), types.TextDocumentSyncKind.Full)
    session = EditorSession(server, context)
    for method, handler in {
        types.TEXT_DOCUMENT_DID_OPEN: lambda params: session.open(params),
        types.TEXT_DOCUMENT_DID_CHANGE: lambda params: session.change(params),
        types.TEXT_DOCUMENT_DID_SAVE: lambda params: session.save(params),
        types.TEXT_DOCUMENT_DID_CLOSE: lambda params: session.close(params),
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda params: session.files_changed(params),
        types.TEXT_DOCUMENT_HOVER: lambda params: session.hover(params),
    }.items():
        server.feature(method)(handler)  # pygls marks what it is given, which a bound method does not allow

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        return await session.code_actions(params)

    try:
        server.start_io()
    finally:
        session.stop()
