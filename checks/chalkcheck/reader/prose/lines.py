"""Every link of the text and every displayed expression, read as numbers, whatever the words make of it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache

from ...scalar import Line
from ..formula import Link, Mark, Node
from ..formula.scalar import read_as_numbers
from ..statements import Written
from .sentences import ROW, Math, Sentence, text_of
from .softening import CURVATURE
from .state import State
from .templates import parsed
from .vocabulary import CUES

_CHOOSING = ("let", "choose", "define")  # what follows such a word is the author's choice, and no result
# What these letters mean unless the text says otherwise.
_CUSTOMARY = (
    r"\sigma(z) = \frac{1}{1 + e^{-z}}",
    r"\Gamma(z) = (z - 1)!",
    r"\mathrm{sigmoid}(z) = \frac{1}{1 + e^{-z}}",
    r"\mathrm{logit}(p) = \ln \frac{p}{1 - p}",
    r"\Phi(z) = \frac{1}{2} + \frac{1}{2} \mathrm{erf}(\frac{z}{\sqrt{2}})",
    r"\mathcal{N}(x \mid m, v) = \frac{1}{\sqrt{2 \pi v}} e^{-\frac{(x - m)^2}{2 v}}",
    r"N(x \mid m, v) = \frac{1}{\sqrt{2 \pi v}} e^{-\frac{(x - m)^2}{2 v}}",
    r"\phi(z) = \frac{1}{\sqrt{2 \pi}} e^{-z^2 / 2}",
    r"\mathrm{Po}(k, r) = \frac{r^k e^{-r}}{k!}",
    r"\mathrm{Poisson}(k \mid r) = \frac{r^k e^{-r}}{k!}",
    r"B(a, b) = \frac{(a - 1)! (b - 1)!}{(a + b - 1)!}",
)


@cache
def customary() -> list[Line]:
    return [
        Line(tuple(read_as_numbers(parsed(text), ())), at - len(_CUSTOMARY), -1) for at, text in enumerate(_CUSTOMARY)
    ]


def note_lines(state: State, sentence: Sentence, called: Collection[str]) -> None:
    section = next(block.first_line for block in reversed(state.blocks.stack) if block.kind == "section")
    state.last_curvature = [state.last_curvature, *CURVATURE.findall(sentence.outline)][-1]
    absurd = state.block.absurd or state.seeks_contradiction
    for before, math in zip([None, *sentence.atoms], sentence.atoms, strict=False):
        if not isinstance(math, Math):
            continue
        chain = state.lines[-1].line.chain if math.heard and state.lines else len(state.lines)
        is_drawn = math.display or isinstance(before, Mark) or (before is not None and text_of(before) == ROW)
        is_chosen = before is not None and CUES.get((text_of(before),)) in _CHOOSING and len(math.links) == 1
        for node, link in _formulas(math):
            with suppress(RecursionError):
                if readings := read_as_numbers(node, called):
                    line = Line(tuple(readings), chain, section, is_drawn, state.last_curvature == "convex")
                    place = node.span.place
                    at = link.sign.place.line if link else place.line
                    state.lines.append(Written(line, place, at, node.span.source, state.sentence, absurd or is_chosen))


def _formulas(math: Math) -> Iterator[tuple[Node, Link | None]]:
    yield from ((link.node, link) for link in math.links if link.relation and len(link.node.args) == 3)
    if not math.statement.links and math.node.kind in ("sum", "product", "term") and math.display:
        yield math.node, None
