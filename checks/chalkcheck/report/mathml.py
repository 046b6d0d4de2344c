"""LaTeX to MathML that is safe to show and that browsers set well.

latex2mathml writes MathML 3 and escapes nothing. So its tree is mended to fit MathML Core, which is what browsers
draw, then serialised with escaping, then passed through a list of allowed tags and attributes.
"""

from __future__ import annotations

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from ..limits import MAX_NESTING

LONGEST = 4000  # characters of LaTeX; nobody reads more as one formula

_TOKENS = {"mi", "mn", "mo", "mtext"}
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_ROWS = {"math", "mrow", "mstyle", "msqrt", "mtd", "mpadded", "mphantom", "menclose"}
_SANITISER = nh3.Cleaner(
    tags=_TOKENS | _SCRIPTS | _ROWS | {"mfrac", "mroot", "mspace", "mtable", "mtr"},
    attributes={
        "*": set(),
        "math": {"displaystyle"},
        "mi": {"mathvariant"},
        "mo": {"form", "stretchy", "symmetric", "movablelimits", "lspace", "rspace", "minsize", "maxsize"},
        "mover": {"accent"},
        "mfrac": {"linethickness"},
        "mpadded": {"depth"},
        "mspace": {"width"},
        "mstyle": {"displaystyle"},
        "mtd": {"columnalign"},
    },
)

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
# Spellings that latex2mathml does not know or gets wrong, and commands that print nothing.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:label|color|textcolor|href|vspace\*?)\s*\{[^{}]*\}", ""),
        (r"\\(?:nonumber|notag|qedhere|qed|allowbreak|nolimits|ensuremath|mathord|mathrel|mathbin)(?![a-zA-Z])", " "),
        (r"\\tag\*?\s*" + _GROUP, r"\\quad\\text{(\1)}"),
        (r"\\(?:eqref|ref|cref|Cref|autoref)\s*\{([^{}]*)\}", r"(\1)"),
        (r"\\(?:mathbbm|mathds|mathbold)(?![a-zA-Z])", r"\\mathbb"),
        (r"\\(?:textnormal|textup|textsc|emph|mbox|hbox|intertext)(?![a-zA-Z])", r"\\text"),
        (r"\\mathbb\s*(?:1|\{\s*1\s*\})", "{𝟙}"),
        (r"\\operatorname\*?\s*\{\s*arg(?:\\[,;!]|\s)*(min|max)\s*\}|\\arg(?:\\[,;!]|\s)*\\(min|max)", r"\\arg\1\2"),
        (r"\\big[lr]?(?![a-zA-Z])\.?", " "),  # browsers pad a stretched bracket by more than this size adds
        (r"\\operatorname\*", r"\\operatorname"),
        (r"(?<![\\a-zA-Z])(ln|log|exp|min|max|sup|inf)(?![a-zA-Z])(?=\s*[(_\\])", r"\\\1"),
        (r"\\Aboxed(?![a-zA-Z])", " "),
        (r"\\infin(?![a-zA-Z])", r"\\infty"),
        (r"(?<!\\)\\\n", r"\\ "),
        (r":=", r"\\coloneqq "),
        (r"<=", r"\\le "),
        (r">=", r"\\ge "),
        (r"\\not\s*=", r"\\ne "),
        (r"\\not\s*\\in(?![a-zA-Z])", r"\\notin "),
        (r"\\begin\s*\{(?:aligned|split|align\*?)\}", r"\\begin{array}{rlrlrl}"),
        (r"\\begin\s*\{gathered\}", r"\\begin{array}{c}"),
        (r"\\end\s*\{(?:aligned|split|align\*?|gathered)\}", r"\\end{array}"),
        (r"\{dcases\*?\}", "{cases}"),
    )
]
_WORDS = re.compile(r"\\text\s*" + _GROUP)
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")
_MODEST_LENGTH = re.compile(r"0|-0?\.[0-2]\d*em|[0-4]?(\.\d+)?em")  # a wider or backward space could hide a verdict

_FUNCTIONS = re.compile(r"[A-Za-z][A-Za-z\s]+")
_WITH_LIMITS = re.compile(r"(arg\s?)?(min|max)|sup|inf|lim.*|Pr|[∑∏⋃⋂⋀⋁]")
_AS_OPERATORS = {"~": "∼", ":": ":", ";": ";", "!": "!", "<": "<", ">": ">", "·": "⋅", "'": "′", "⧵": "∖"}
_ACCENTS = {"^": "\u02c6", "~": "\u02dc", "¯": "\u00af", "―": "\u203e"}
_OPENING, _CLOSING, _BARS = "([{⟨⌊⌈", ")]}⟩⌋⌉", "|‖"
_DESCENDING = set("gjpqyQβγζημξρφχψ")
_LARGE = set("∑∏⋃⋂∫")
_FONTS = {
    "bold": "BOLD",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "fraktur": "FRAKTUR",
    "monospace": "MONOSPACE",
    "sans-serif": "SANS-SERIF",
    "script": "SCRIPT",
}


@lru_cache(maxsize=4096)
def to_mathml(latex: str, display: bool = False) -> Markup | None:
    """One `<math>` element, or None if the formula cannot be typeset."""
    if len(latex) > LONGEST or not _balanced(latex):
        return None
    try:
        root = convert_to_element(respell(latex))
        _mend(root)
        root.attrib = {"displaystyle": "true"} if display else {}
        return Markup(_SANITISER.clean(tostring(root, encoding="unicode", short_empty_elements=False)))
    except Exception:  # latex2mathml's errors share no base class, and it lets StopIteration and IndexError out too
        return None


def as_source(latex: str) -> Markup:
    shown = latex.strip()
    return Markup('<code class="tex">{}</code>').format(shown if len(shown) <= LONGEST else shown[:LONGEST] + " …")


def respell(latex: str) -> str:
    """The same formula in the spellings that typesetters other than LaTeX know."""
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    return _WORDS.sub(_lift_formulas, latex)


def _lift_formulas(words: re.Match[str]) -> str:
    r"""`\text{if $x$}` becomes `\text{if }{x}`."""
    parts = re.split(r"(?<!\\)\$|\\[()]", words[1])
    return "".join(f"{{{part}}}" if at % 2 else f"\\text{{{part}}}" for at, part in enumerate(parts) if part)


def _balanced(latex: str) -> bool:
    depth = 0
    for token in re.findall(r"\\.|[{}]", latex, re.DOTALL):
        depth += (token == "{") - (token == "}")
        if not 0 <= depth <= MAX_NESTING:
            return False
    return depth == 0


def _mend(element: Element) -> None:
    if element.tag in _TOKENS and len(element):
        element.tag, element.attrib = "mrow", {}
    for child in element:
        _mend(child)
    for name in ("width", "depth", "minsize", "maxsize", "linethickness", "lspace", "rspace"):
        if not _MODEST_LENGTH.fullmatch(element.get(name, "0")):
            element.set(name, "1em" if name == "width" else "")
    if element.tag in _TOKENS:
        _mend_token(element)
    elif element.tag in _SCRIPTS:
        _mend_scripts(element)
    elif element.tag in _ROWS:
        _mend_row(element)


def _mend_token(token: Element) -> None:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), token.text or "")
    if token.tag != "mtext" and text.startswith("\\") and len(text) > 1:
        raise ValueError(f"unknown command {text}")
    if token.tag == "mtext":
        text = re.sub(r"\\([%&_#$])", r"\1", text)
    elif font := _FONTS.get(token.get("mathvariant", "")):
        text = "".join(_in_font(letter, font) for letter in text)
        del token.attrib["mathvariant"]
    if token.tag == "mi" and (text in _AS_OPERATORS or _is_operator(text)):
        token.tag, text = "mo", _AS_OPERATORS.get(text, text)
    if token.tag == "mo" and _FUNCTIONS.fullmatch(text) and not _WITH_LIMITS.fullmatch(text):
        token.tag, token.attrib = "mi", {}
    elif token.tag == "mo" and text in ("∞", "∅", "∇", "∂", "⊤", "∀", "∃"):
        token.tag, token.attrib = "mi", {"mathvariant": "normal"}
    elif token.tag == "mo" and (text in _BARS + "/.′…" or _FUNCTIONS.fullmatch(text)):
        token.attrib.update(lspace="0", rspace="0")
        if text in _BARS:
            token.attrib.setdefault("stretchy", "true" if "minsize" in token.attrib else "false")
    elif token.tag == "mo" and text == ":":
        token.attrib.update(lspace="0.22em", rspace="0.22em")
    elif token.tag == "mo" and text in _OPENING + _CLOSING:
        token.attrib.update(lspace="0", rspace="0")
        if "minsize" in token.attrib:
            token.attrib.update(stretchy="true", symmetric="true", form="prefix" if text in _OPENING else "postfix")
        elif text in "⟨⟩⌊⌋⌈⌉":
            token.attrib.setdefault("stretchy", "false")
    token.text = "∗" if token.tag == "mo" and text == "*" else text


def _is_operator(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) in ("Sm", "Ps", "Pe")


def _in_font(letter: str, font: str) -> str:
    """Browsers ignore `mathvariant`, so a letter's font has to be in the character itself."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    for candidate in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _mend_scripts(element: Element) -> None:
    base, script = element[0], element[-1]
    for operator in (operator for part in element[1:] for operator in part.iter("mo")):
        operator.attrib.update(lspace="0", rspace="0.1em" if operator.text == "," else "0")
    if element.tag in ("msub", "msubsup") and base.tag == "mo" and _WITH_LIMITS.fullmatch(base.text or ""):
        element.tag = "munder" if element.tag == "msub" else "munderover"
        base.set("movablelimits", "true")
    elif element.tag == "msub" and base.tag == "mi" and base.text in _DESCENDING:
        element[0] = Element("mpadded", depth="0")  # or its subscript would hang lower than those beside it
        element[0].append(base)
    elif element.tag == "mover" and script.tag == "mo" and script.text in _ACCENTS:
        script.attrib = {"stretchy": "true" if script.text == "―" else "false"}
        script.text = _ACCENTS[script.text]
        element.set("accent", "true")


def _mend_row(row: Element) -> None:
    """Space a row as TeX would: a sign hugs its operand, a function's name stands apart, and `||` is one bar."""
    if len(row) > 1 and row[0].get("fence") == row[-1].get("fence") == "true" and not _is_tall(row):
        row[0].attrib["stretchy"] = row[-1].attrib["stretchy"] = "false"  # Chromium pads any fence that may stretch
    mended: list[Element] = []
    for item in row:
        before = mended[-1] if mended else None
        if before is not None and before.text == item.text == "|":
            before.text = "‖"
            continue
        if before is not None and before.text == "|" and item.tag in _SCRIPTS and item[0].text == "|":
            item[0].text = "‖"
            mended.pop()
        elif item.tag == "mo" and item.text in ("−", "+", "±") and _expects_operand(before):
            item.attrib.update(form="prefix", lspace="0", rspace="0")
        elif before is not None and _stand_apart(before, item):
            mended.append(Element("mspace", width="0.17em"))
        mended.append(item)
    row[:] = mended


def _is_tall(row: Element) -> bool:
    return any(part.tag in ("mfrac", "mtable", "munder", "munderover") or part.text in _LARGE for part in row.iter())


def _expects_operand(before: Element | None) -> bool:
    return before is None or before.tag == "mo" and (before.text or "") not in _CLOSING + _BARS + "!′"


def _stand_apart(before: Element, item: Element) -> bool:
    if _is_function(before):
        return item.tag != "mspace" and _edge(item) not in _OPENING + _CLOSING + ",="
    return _is_function(item) and (before.tag not in ("mo", "mspace") or (before.text or "") in _CLOSING + _BARS)


def _is_function(element: Element) -> bool:
    while element.tag in _SCRIPTS:
        element = element[0]
    return element.tag in ("mi", "mo") and _FUNCTIONS.fullmatch(element.text or "") is not None


def _edge(element: Element) -> str:
    """The first character that the element shows."""
    return next(element.itertext(), " ")[:1]
