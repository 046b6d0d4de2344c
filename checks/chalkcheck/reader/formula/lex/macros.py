"""Commands that nothing defines, which are told apart by where they stand."""

import re
from collections import Counter
from dataclasses import replace

from ..syntax import Token
from .spellings import CLOSERS, GREEK

_ENDS = (*CLOSERS, "!", "'", "|", r"\|")
_STARTS = ("[", "{", r"\{", r"\frac", r"\sqrt", "|", r"\|", r"\lvert", r"\lVert", r"\langle")
_NO_NUMBER = re.compile(r"\\(?:nn|non|nonum|nnb)")
_INDICATOR = re.compile(r"\\(?:[Ii]nd(?:ic|icator)?|[Oo]ne)")
# `\mbW`, `\vx`, `\Xb` and `\btheta` are letters in a font.
_FONT, _GREEK = (
    "(?:[bcmv]|mb|bf|bb|bm|cal|vec|mat|hat|bar)",
    "|".join(name[1:] for name in set(GREEK.values()) if name[1:]),
)
_NAMES_A_LETTER = re.compile(rf"\\(?:{_FONT}?[A-Z]|(?:[bv]|mb|bf|bm|vec)[a-z]|[A-Z]{_FONT}|{_FONT}(?:{_GREEK}))")
_OPERANDS = ("number", "symbol", "name", "macro")


def unknown_macros(tokens: list[Token]) -> list[Token]:
    """`\\lp … \\rp` are brackets, and one that only ever stands between two operands may be any sign."""
    tokens = _without_row_marks(tokens)
    counts = Counter(_command(token) for token in tokens if token.kind == "macro")
    operands = {
        _command(token) for at, token in enumerate(tokens) if token.kind == "macro" and not _is_between(tokens, at)
    }
    for at, token in enumerate(tokens):
        if token.kind != "macro":
            continue
        name = _command(token)
        twin = {"l": "r", "r": "l"}.get(name[1], "")
        if twin and name[2:] and counts[name] == counts[f"\\{twin}{name[2:]}"]:
            tokens[at] = replace(token, kind="sign", value="(" if twin == "r" else ")")
            guess = f"`\\l{name[2:]}` and `\\r{name[2:]}`, which nothing defines, read as brackets"
            inside = at + (1 if twin == "r" else -1)
            if 0 <= inside < len(tokens) and tokens[inside].kind != "macro":
                tokens[inside] = replace(tokens[inside], guess=guess)
        elif _INDICATOR.fullmatch(name) and tokens[at + 1 : at + 2] and tokens[at + 1].value in ("(", "[", r"\{"):
            guess = f"`{name}`, which nothing defines, read as an indicator"
            tokens[at] = replace(token, kind="name", value=r"\mathbbm{1}", guess=guess)
        elif name in operands:
            tokens[at] = replace(token, kind="symbol")
        else:
            tokens[at] = replace(token, kind="sign", value=name)
    return tokens


def _without_row_marks(tokens: list[Token]) -> list[Token]:
    """One that is named like `\\nonumber` and ends its row prints nothing."""
    result: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        ends_row = following is None or following.value in (r"\\", r"\end")
        if token.kind == "macro" and result and ends_row and _NO_NUMBER.fullmatch(_command(token)):
            at = next((at for at in reversed(range(len(result))) if result[at].kind in _OPERANDS[:3]), -1)
            result[at] = replace(result[at], guess=f"`{_command(token)}`, which nothing defines, left out")
        else:
            result.append(token)
    return result


def _command(token: Token) -> str:
    return "\\" + token.value.partition("\\mathrm{")[2].partition("}")[0]


def _is_between(tokens: list[Token], at: int) -> bool:
    if not 0 < at < len(tokens) - 1 or not tokens[at].value.endswith(f"{{{_command(tokens[at])[1:]}}}"):
        return False
    if _NAMES_A_LETTER.fullmatch(_command(tokens[at])):
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    if before.value == after.value in ("|", r"\|"):
        return False
    starts = after.kind in _OPERANDS or after.value in _STARTS or (after.value == "(" and after.spaced > 0)
    return starts and (before.kind in _OPERANDS or before.value in _ENDS)
