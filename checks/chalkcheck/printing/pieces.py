"""Printed text, with the brackets and braces that it needs."""

from __future__ import annotations

import re
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

TALL = re.compile(r"\\(frac|sum|prod|binom|begin|left|big)")


class Level(IntEnum):
    """How tightly a printed term holds together. It gets brackets where a higher level is needed."""

    QUANTIFIED = auto()
    IMPLICATION = auto()
    CONNECTIVE = auto()
    RELATION = auto()
    SETS = auto()
    SUM = auto()
    OPEN = auto()  # ends in a `\sum` or the like, which would swallow what follows
    PRODUCT = auto()
    FACTOR = auto()  # takes no script without brackets
    ATOM = auto()


class Piece(NamedTuple):
    text: str
    level: Level = Level.ATOM


def wrapped(opening: str, inner: str, closing: str) -> str:
    if TALL.search(inner) or ("|" in opening and "|" in inner):
        inner = f" {inner} " if opening == "|" and "|" in (inner[0], inner[-1]) else inner  # two bars are a norm
        return rf"\left{opening}{inner}\right{closing.strip()}"
    return opening + inner + closing


def braced(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def marks(text: str) -> str:
    """The scripts and primes at the end of a printed atom."""
    while (bare := re.sub(r"(?<!\\)\{(?:[^{}]|\\[{}])*(?<!\\)\}", "G", text)) != text:
        text = bare
    found = re.search(r"(?:[_^](?:\\[A-Za-z]+|.)|')*$", text)
    return found[0].replace("'", "^") if found else ""


def number(value: Fraction) -> Piece:
    size = abs(value)
    places = next((places for places in range(21) if 10**places % size.denominator == 0), None)
    if places is None:  # `Decimal` prints integers that are too long for `str`
        piece = Piece(rf"\frac{{{Decimal(size.numerator)}}}{{{Decimal(size.denominator)}}}", Level.FACTOR)
    else:
        digits = str(Decimal(int(size * 10**places))).rjust(places + 1, "0")
        piece = Piece(f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return Piece(f"-{piece.text}", Level.SUM) if value < 0 else piece
