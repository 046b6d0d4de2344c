"""Printed LaTeX as a line of Unicode, for places that cannot typeset. A command that is not known stays as it is."""

import re
import unicodedata
from collections import deque
from string import ascii_lowercase, ascii_uppercase

from .reader.formula.lex.spellings import GREEK

_TABLE = r"""
\le:≤ \ge:≥ \ne:≠ \in:∈ \notin:∉ \subseteq:⊆ \cup:∪ \cap:∩ \bigcup:⋃ \bigcap:⋂ \setminus:∖ \emptyset:∅ \land:∧
\lor:∨ \lnot:¬ \implies:⟹ \iff:⟺ \forall:∀ \exists:∃ \sum:Σ \prod:Π \cdot:· \times:× \to:→ \mapsto:↦ \sim:~
\perp:⊥ \mid:| \|:‖ \{:{ \}:} \langle:⟨ \rangle:⟩ \lceil:⌈ \rceil:⌉ \lfloor:⌊ \rfloor:⌋ \nabla:∇ \partial:∂
\approx:≈ \subset:⊂ \pm:± \coth:coth \preceq:⪯
\infty:∞ \succ:≻ \succeq:⪰ \dots:… \top:T \ell:ℓ \Pr:P \ln:ln \log:log \exp:exp \max:max \min:min \sup:sup
\inf:inf \arg:arg \left: \right: \left.: \,: \\:; &:,
"""
_SYMBOLS = dict(pair.split(":") for pair in _TABLE.split())
_SYMBOLS |= {command: letter for letter, command in reversed(GREEK.items()) if re.fullmatch("[Α-Ωα-ω]", letter)}
_FONTS = {
    r"\mathbb": str.maketrans("RZNQ1", "ℝℤℕℚ𝟙"),
    r"\mathcal": str.maketrans(ascii_uppercase, "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"),
    r"\mathbf": {ord(letter): 0x1D400 + at for at, letter in enumerate(ascii_uppercase + ascii_lowercase)},
}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303"}
_SCRIPTS = {
    "^": dict(zip("0123456789-T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", strict=True)),
    "_": dict(zip("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ", strict=True)),
}
_TOKEN = re.compile(r"\\left\.|\\[A-Za-z]+|\\.|.", re.DOTALL)
_LETTER = "[a-zA-Zα-ω]"
_SPACE_IN_PRODUCT = re.compile(rf"([⁰¹²³⁴-⁹ᵀ₀-₉ᵢⱼ]|(?<![a-zA-Z^_√])(?:\d|{_LETTER})) (?={_LETTER}(?![a-zA-Z]))")
_DEEPEST = 60


def in_sentence(text: str) -> str:
    """The sentence, with each formula between dollar signs lettered."""
    return re.sub(r"\$([^$]+)\$", lambda formula: lettered(formula[1]), text)


def lettered(latex: str) -> str:
    line = " ".join(_group(deque(_TOKEN.findall(latex)), 0).split())
    line = re.sub(r"(?<=[⟨⌈⌊∇∂¬]) | (?=[⟩⌉⌋,;])", "", line)
    return unicodedata.normalize("NFC", line if r"\text" in latex else _SPACE_IN_PRODUCT.sub(r"\1", line))


def _group(tokens: deque[str], depth: int) -> str:
    """All up to the closing brace."""
    parts: list[str] = []
    while tokens and tokens[0] != "}":
        fraction = tokens[0] == r"\frac"
        part = _item(tokens, depth)
        before, after = "".join(parts).rstrip()[-1:], next((token for token in tokens if token != " "), "")
        after = _SYMBOLS.get(after, after)[:1]
        # A slash binds loosely, so a fraction that is a factor needs brackets.
        is_factor = before.isalnum() or before in tuple(")]·") or after.isalnum() or after in tuple("\\([^‖Σ·")
        parts.append(f"({part})" if fraction and is_factor else part)
    if tokens:
        tokens.popleft()
    return "".join(parts)


def _item(tokens: deque[str], depth: int) -> str:
    token = tokens.popleft() if tokens else ""
    if depth > _DEEPEST:
        return token

    def argument() -> str:
        return _item(tokens, depth + 1).strip()

    match token:
        case "{":
            return _group(tokens, depth + 1)
        case "^" | "_":
            script = argument()
            if all(letter in _SCRIPTS[token] for letter in script):
                return "".join(_SCRIPTS[token][letter] for letter in script)
            return token + _unit(script)
        case r"\frac":
            above, below = argument(), argument()
            return f"{above if re.fullmatch('[^ /]*', _outside_brackets(above)) else f'({above})'}/{_unit(below)}"
        case r"\sqrt":
            return f"√{_unit(argument())}"
        case r"\binom":
            return f"C({argument()}, {argument()})"
        case _ if token in _FONTS:
            return argument().translate(_FONTS[token])
        case r"\mathrm":
            return argument()
        case r"\text":
            return _item(tokens, depth + 1)
        case r"\begin" | r"\end":
            argument()
            return "[" if token == r"\begin" else "]"
        case _ if token in _ACCENTS:
            return argument() + _ACCENTS[token]
        case _ if token not in _SYMBOLS and token[1:].isalpha() and tokens and tokens[0] == "{":
            return f"{token}{{{argument()}}}"
    return _SYMBOLS.get(token, token)


def _outside_brackets(text: str) -> str:
    while (bare := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "B", text)) != text:
        text = bare
    return text


def _unit(text: str) -> str:
    """The text, in brackets unless it is one number, one symbol or one bracket."""
    return text if re.fullmatch(r"[\d.]+|\|.\||√?.[⁰¹²³⁴-⁹₀-₉ᵢⱼ]*", _outside_brackets(text)) else f"({text})"
