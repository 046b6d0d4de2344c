"""A sheet's model solutions, which must be neither a student's context nor shown to one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...reader.document import Boundary, Document, Heading, Macro, Piece, Prose, Source
from ..excerpts import RELATION
from ..intake.labels import NAMED

_KIN = r"(?:solution|soln?|answer|ans|l(?:ö|oe?)sung|corrig[eé]|rubric|mark(?:ing)?[ _-]?scheme|grading)s?"
_NAME = (  # of an environment, a macro or a switch
    r"(?:(?:my|the|hw|our|model|sample|staff|show|print|with|include|is|short|long|[qp])?"
    rf"{_KIN}(?:or[a-z]+|box|text|key|only|env|mode)?|[a-z]*solution[a-z]*|instructor[a-z]*|teacher[a-z]*)\*?"
)
_ENVIRONMENT = re.compile(_NAME, re.IGNORECASE)
_MACRO = re.compile(rf"\\(?:if)?{_NAME}|(?:begin|end)\{{{_NAME}\}}", re.IGNORECASE)
_CALL = re.compile(
    rf"\\(?:{_NAME}(?![a-z])(?:\s*\[[^\]]*\])?|(?:iftoggle|ifbool|ifthenelse)\s*\{{[^{{}}]*(?:\{{\s*)?\\?{_NAME}\W[^\n]*?(?<=\}}))"
    r"\s*(?=\{)",
    re.IGNORECASE,
)
_SWITCH = re.compile(rf"\\if(?:(?:defined|def|num|x)\s*\\)?{_NAME}(?![a-z])", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\\(?:(if(?!f\b|thenelse|toggle|bool)[a-zA-Z@]*)|else\b|fi\b)")
_FENCED = re.compile(
    rf"\\begin\s*\{{(?P<name>{_NAME})\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)"
    rf"|(?-i:BEGIN)[ _-]{_KIN}\b.*?(?:(?-i:END)[ _-]{_KIN}|\Z)"
    rf"|<details[^>]*>\s*<summary[^>]*>(?:(?!</summary>).)*?\b{_KIN}\b.*?(?:</details>|\Z)"
    rf"|<div[^>]*\b{_KIN}\b[^>]*>.*?(?:</div>|\Z)"
    rf"|^(?P<colons>:{{3,}})[^\n]*\b{_KIN}\b.*?(?:^(?P=colons)[ \t]*$|\Z)"
    rf"|^>[ \t]*\[!\w+\][^\n]*\b{_KIN}\b[^\n]*(?:\n>[^\n]*)*",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_WORDS = (
    rf"(?:(?:model|sample|suggested|official|worked|example|our|final)\s+)?(?:{_KIN}|proof)(?:\s+(?:sketch|key|guide))?"
)
_LEAD = re.compile(rf"(?:^|(?<=[.?!]) )[ \t]*[(\[]?(?P<words>{_WORDS})\s*(?:\([^()]*\)\s*)?(?:[.:]|$)", re.I | re.M)
_TITLE = re.compile(rf"{_WORDS}(?:\s*(?:[.:(]|$)|\s+(?:to|of|for)\b|\s+[0-9])", re.IGNORECASE)


def without_solutions(document: Document) -> Document:
    """Without those whose end is marked: environments, macros, switches and folded blocks."""
    spans = {key: list(_spans(source)) for key, source in document.sources.items()}
    pieces = [part for piece in _outside_environments(document.pieces) for part in _outside(piece, spans)]
    shown = " ".join(piece.text.original() for piece in pieces)
    macros = {name: macro for name, macro in document.macros.items() if name in shown or _is_notation(macro)}
    # One that hides the sheet's solutions must not hide a student's.
    macros = {name: macro for name, macro in macros.items() if not _MACRO.fullmatch(name)}
    return replace(document, pieces=tuple(_before_an_appendix(pieces)), macros=macros)


def before_solution(pieces: Sequence[Piece], *, answers: bool = False) -> list[Piece]:
    """One problem's or part's text, up to "Solution." or the like. With `answers`, "Answer:" is no such thing."""
    kept: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Heading) and _TITLE.match(piece.text.value.strip()):
            return kept
        if isinstance(piece, Boundary) and piece.kind == "begin" and piece.name == "proof":
            return kept
        for lead in _LEAD.finditer(piece.text.value) if isinstance(piece, Prose) else ():
            is_a_label = lead["words"][0].isupper() and (lead[0][-1] in ".:" or lead.end() > lead.start("words"))
            if is_a_label and not (answers and lead["words"].lower().startswith("answer")):
                return [*kept, Prose(piece.text.slice(0, lead.start()))] if lead.start() else kept
        kept.append(piece)
    return kept


def is_solution_title(title: str) -> bool:
    return bool(_TITLE.match(title.strip()))


def _is_notation(macro: Macro) -> bool:
    return not (RELATION.search(macro.body) and re.search(r"\$|\\\[|\\\(|\\begin", macro.body))


def _outside_environments(pieces: Sequence[Piece]) -> Iterator[Piece]:
    depth = 0
    for piece in pieces:
        if isinstance(piece, Boundary) and piece.kind in ("begin", "end") and _ENVIRONMENT.fullmatch(piece.name):
            depth = depth + 1 if piece.kind == "begin" else max(depth - 1, 0)
            yield Boundary("paragraph", piece.text.slice(0, 0))
        elif not depth:
            yield piece


def _before_an_appendix(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """Up to a heading "Solutions" after the problems, under which they all come again."""
    for at, piece in enumerate(pieces):
        is_plural = isinstance(piece, Heading) and re.fullmatch(rf"(?i){_WORDS}(?<=[sy])\b.*", piece.text.value.strip())
        if is_plural and any(
            NAMED.match(one.text.value.strip()) or RELATION.search(one.text.value) for one in pieces[:at]
        ):
            return pieces[:at]
    return pieces


def _spans(source: Source) -> Iterator[tuple[int, int]]:
    # Comments hide what they hold, and a definition of such an environment or macro is none of its uses.
    text = source.text
    if source.path.lower().endswith(("tex", ".ltx", ".sty", ".cls")):
        text = re.sub(r"(?<!\\)%(?![ %=#]*(?:BEGIN|END)).*", lambda comment: " " * len(comment[0]), text)
    text = re.sub(r"\\(?:newif|def|let)\s*\\[a-zA-Z]+", lambda definition: " " * len(definition[0]), text)
    yield from (found.span() for found in _FENCED.finditer(text))
    yield from ((call.start(), _end_of_group(text, call.end())) for call in _CALL.finditer(text))
    yield from ((switch.start(), _end_of_branch(text, switch.end())) for switch in _SWITCH.finditer(text))


def _end_of_group(text: str, start: int) -> int:
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", text[start:], re.DOTALL):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return start + brace.end()
    return len(text)


def _end_of_branch(text: str, start: int) -> int:
    depth = 0
    for word in _CONDITIONAL.finditer(text, start):
        if not word[1] and not depth:
            return word.start()
        depth += 1 if word[1] else -(word[0] == "\\fi")
    return len(text)


def _outside(piece: Piece, spans: dict[tuple[str, int], list[tuple[int, int]]]) -> Iterator[Piece]:
    text = piece.text
    first, last = text.span()
    near = [span for span in spans.get((text.source.path, text.source.cell), ()) if span[0] <= last and first < span[1]]
    hidden = [any(start <= origin < end for start, end in near) for origin in (text.starts or [first])] if near else []
    if not any(hidden):
        yield piece
    elif isinstance(piece, Prose):
        for run in re.finditer("0+", "".join("01"[one] for one in hidden)):
            yield Prose(text.slice(*run.span()))
