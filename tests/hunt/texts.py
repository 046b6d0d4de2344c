"""The statements as text: printing and reading gives a term back, and no verdict depends on letters or spelling."""

import re
from random import Random

from chalkcheck import reader
from chalkcheck.judge import judge
from chalkcheck.printing import latex
from chalkcheck.reader.source import load_text
from chalkcheck.reader.statements import Derivation
from chalkcheck.terms import Term

from .duel import Disagreement
from .statements import Statement

_SPELLINGS = {
    r"\\le(?![a-z])": (r"\\leq", "≤", r"\\leqslant"),
    r"\\ge(?![a-z])": (r"\\geq", "≥"),
    r"\\frac": (r"\\dfrac", r"\\tfrac"),
    r"\\(log|ln)(?![a-z_])": (r"\\ln", r"\\log"),
    r"\\cdot(?![a-z])": ("*", r"\\times"),
    r"\^\{?\\top\}?": ("^T ", r"^{\\mathsf{T}}"),
    r"\\mathbb\{E\}": (r"\\mathbf{E}", r"\\operatorname{E}"),
    r"\\Pr(?![a-z])|\\mathbb\{P\}": (r"\\Pr", r"\\mathbb{P}"),
    r"\\sum_": (r"\\sum\\limits_", r"\\displaystyle\\sum_"),
    r"\\dots": (r"\\ldots", "..."),
    r" \+ ": ("+", r" \\, + \\; "),
}


def document(drawn: Statement, claim: Term | None = None) -> str:
    sentences = [declaration.sentence for declaration in drawn.declarations]
    sentences += [f"Assume that ${latex(assumption)}$." for assumption in drawn.assumptions]
    return "\n".join([*sentences, f"We have $${latex(claim or drawn.claim)}.$$"])


def respelt(text: str, random: Random) -> str:
    for pattern, spellings in _SPELLINGS.items():
        text = re.sub(pattern, random.choice(spellings), text)
    return text


def _read(text: str) -> Derivation:
    derivation = reader.read(load_text(text))
    if len(derivation.steps) != 1 or not derivation.steps[0].readings:
        raise Disagreement(f"not read as one step: {[step.message for step in derivation.steps]}\n{text}")
    return derivation


def round_trip(drawn: Statement) -> str:
    """The reader may choose its own form for a statement, but then printing and reading must keep that form."""
    text = document(drawn)
    first = _read(text).steps[0].readings[0].term
    second = _read(document(drawn, first)).steps[0].readings[0].term
    if second is not first:
        raise Disagreement(f"read as {first}, then as {second}\n{text}")
    return "the same term" if first is drawn.claim else "the reader's own form"


def verdict(text: str) -> str:
    return judge(_read(text)).rulings[0].result.verdict
