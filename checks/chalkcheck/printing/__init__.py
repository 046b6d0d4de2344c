"""Terms as LaTeX, as a person would write them and as the reader reads them back."""

from functools import lru_cache

from ..terms import Term
from ..theories import merged
from .printer import Printer, letter
from .symbols import PRINTED

__all__ = ["latex", "letter"]


@lru_cache(maxsize=1 << 10)
def latex(term: Term) -> str:
    return Printer(PRINTED, merged("notation", "PRINTED")).text(term)
