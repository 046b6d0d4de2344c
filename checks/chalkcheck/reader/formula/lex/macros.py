"""Commands that nothing defines, which are told apart by where they stand."""

from collections import Counter
from dataclasses import replace

from ..syntax import Token
from .spellings import CLOSERS

_ENDS = (*CLOSERS, "!", "'", "|", r"\|")
_STARTS = ("[", "{", r"\{", r"\frac", r"\sqrt", "|", r"\|", r"\lvert", r"\lVert", r"\langle")
_OPERANDS = ("number", "symbol", "name", "macro")


def unknown_macros(tokens: list[Token]) -> list[Token]:
    """`\\lp … \\rp` are brackets, and one that only ever stands between two operands may be any sign."""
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
        elif name in operands:
            tokens[at] = replace(token, kind="symbol")
        else:
            tokens[at] = replace(token, kind="sign", value=name)
    return tokens


def _command(token: Token) -> str:
    return "\\" + token.value.partition("\\mathrm{")[2].partition("}")[0]


def _is_between(tokens: list[Token], at: int) -> bool:
    if not 0 < at < len(tokens) - 1 or not tokens[at].value.endswith(f"{{{_command(tokens[at])[1:]}}}"):
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    if before.value == after.value in ("|", r"\|"):
        return False
    starts = after.kind in _OPERANDS or after.value in _STARTS or (after.value == "(" and after.spaced > 0)
    return starts and (before.kind in _OPERANDS or before.value in _ENDS)
