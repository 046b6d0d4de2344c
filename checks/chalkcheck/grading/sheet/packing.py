"""A loaded sheet as JSON, for an autograder. Model solutions and comments are not in it, as they are in no `Sheet`."""

import json
from dataclasses import asdict
from pathlib import Path

from ...reader.document import Macro, Parameter
from ...report import stored_text
from ..excerpts import document_of
from ..intake.labels import Label
from .problems import Problem, Sheet

FORMAT = 1
_TEXTS = ("shared", "own", "key_shared", "key_own")


def pack(sheet: Sheet) -> str:
    pieces = {id(piece): piece for one in sheet.problems for name in _TEXTS for piece in getattr(one, name)}
    places = {key: place for place, key in enumerate(pieces)}
    problems = [
        {
            "number": one.number,
            "label": one.label,
            "points": one.points,
            "unfit": one.unfit,
            "incomplete": one.incomplete,
            "is_open": one.is_open,
        }
        | {name: [places[id(piece)] for piece in getattr(one, name)] for name in _TEXTS}
        for one in sheet.problems
    ]
    return json.dumps(
        {
            "format": FORMAT,
            "name": sheet.path.name,
            "title": sheet.title,
            "key": sheet.key and sheet.key.name,
            "text": stored_text.pack(document_of(sheet.path.name, list(pieces.values()))),
            "problems": problems,
            "titles": list(sheet.titles.items()),
            "macros": {name: asdict(macro) for name, macro in sheet.macros.items()},
        }
    )


def unpack(packed: str) -> Sheet:
    data = json.loads(packed)
    pieces = stored_text.unpack(data["text"]).pieces
    problems = [
        Problem(**one | {"label": _label(*one["label"])} | {name: [pieces[at] for at in one[name]] for name in _TEXTS})
        for one in data["problems"]
    ]
    macros = {
        name: Macro(**macro | {"parameters": tuple(Parameter(**one) for one in macro["parameters"])})
        for name, macro in data["macros"].items()
    }
    titles = {_label(*label): title for label, title in data["titles"]}
    return Sheet(Path(data["name"]), data["title"], problems, titles, macros, key=data["key"] and Path(data["key"]))


def _label(name: str, series: str, path: list[int]) -> Label:
    return Label(name, series, tuple(path))
