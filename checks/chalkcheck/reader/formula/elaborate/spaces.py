"""The element types of sets that the text says nothing more about."""

from ....terms import sort
from ..shapes import Shape


def abstract_element(name: str) -> Shape:
    """Sets named by plain letters share a type, so that `A \\cup B` has a meaning; each script letter has its own."""
    if not name.startswith((r"\mathcal", r"\mathscr")):
        return Shape("element", sort=sort("point"))
    letter = name.partition("{")[2][:1]
    return Shape("element", sort=sort("hypothesis" if letter in "FGH" else rf"\mathcal{{{letter}}}"))
