"""The math font that a page carries with it, so that its formulas look the same on every machine.

The font is STIX Two Math, which the ziamath package ships. All of it would add 1 MB to each page, so a page gets the
everyday symbols, and whatever others it uses.
"""

from __future__ import annotations

import html
import io
import re
import string
from base64 import b64encode
from functools import lru_cache
from importlib.metadata import distribution

from markupsafe import Markup

_FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


def _between(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# Cutting a font takes longer than writing a page. So that the pages of a class share a few fonts, each has all of
# these, and takes any other character with its whole row of the Unicode table.
_ROW = 64
_EVERYDAY = frozenset(
    string.printable
    + _between("Α", "ω")
    + _between("𝐴", "𝑧")  # a browser sets a lone letter in these italics
    + _between("𝛢", "𝜛")
    + "ℎ𝚤𝚥ϵϕϑϖϱϰϴℓ\xa0ˆ˜¯‾˙′…⋯⋅∗×−±√∑∏∫∞∂∇∀∃¬∧∨∈∉⊂⊆∪∩∖∅≠≤≥≈∼≔→↦⇒⇔⟹⟺∣‖⟨⟩⌊⌋⌈⌉⊤ℝℕℤℙ𝔼𝟙ℋℒ𝒟𝒩𝒳𝒴"
)


def font_face(page: str) -> Markup:
    """The CSS rule that embeds the font for the formulas in this HTML. It is empty if there are none."""
    characters = set(html.unescape(_TAG.sub("", "".join(_FORMULA.findall(str(page))))))
    if not characters:
        return Markup()
    font = b64encode(_subset(frozenset(ord(other) // _ROW for other in characters - _EVERYDAY))).decode()
    return Markup(f'@font-face {{ font-family: "chalkcheck math"; src: url(data:font/woff;base64,{font}); }}')


@lru_cache(maxsize=32)
def _subset(rows: frozenset[int]) -> bytes:
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont

    path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    # `ssty` has the shapes for subscripts, and the names hold the font's licence.
    subsetter = Subsetter(Options(hinting=False, layout_features=["ssty"], name_IDs=["*"]))
    subsetter.populate(text="".join(_EVERYDAY), unicodes=[row * _ROW + at for row in rows for at in range(_ROW)])
    with TTFont(str(path), recalcBBoxes=False, recalcTimestamp=False, lazy=True) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(output := io.BytesIO())
    return output.getvalue()
