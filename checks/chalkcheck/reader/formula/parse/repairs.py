"""A bracket too many or too few, where one reading is plain."""

from dataclasses import replace

from ..lex.spellings import ends_operand
from ..syntax import Token
from .brackets import is_relation, is_sign

_CLOSER_OF = {"(": ")", "[": "]"}
_OPENERS_OF = {
    ")": ("(",), "]": ("[",), "}": ("{",), r"\}": (r"\{",), r"\rangle": (r"\langle",), r"\rVert": (r"\lVert",),
    r"\rvert": (r"\lvert",), r"\rfloor": (r"\lfloor",), r"\rceil": (r"\lceil",),
}  # fmt: skip
_OPENERS = frozenset(opener for openers in _OPENERS_OF.values() for opener in openers)
_HOLDING_STATEMENTS = ("P", r"\Pr", r"\mathbbm{1}", "1", "I", "p", r"\mathrm{P}", r"\mathbf{1}")
_MAX_REPAIRS = 2  # in one side


def balanced(tokens: list[Token]) -> list[Token] | None:
    """Each side closes what it left open, and loses what closes nothing. None if that is not enough."""
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        side, slips, end = _side(tokens, at)
        if len(slips) > _MAX_REPAIRS or None in slips:
            return None
        guess = " and ".join(dict.fromkeys(filter(None, slips)))
        result += [replace(token, guess=guess) for token in side] if guess else side
        result += tokens[end : end + 1]
        at = end + 1
    return result


def _side(tokens: list[Token], start: int) -> tuple[list[Token], list[str | None], int]:
    """The mended side from `start`, what was done to it (None where nothing helps), and where it ends."""
    side: list[Token] = []
    slips: list[str | None] = []
    opened: list[int] = []

    def close() -> None:
        opener = tokens[opened.pop()]
        closer = _CLOSER_OF.get(opener.value) if opener.kind == "sign" and side[-1] is not opener else None
        slips.append(closer and f"a `{opener.value}` that is never closed read as closed")
        side.append(replace(side[-1], kind="sign", value=closer or "", reasons=()))

    at = start
    while at < len(tokens) and not _ends_side(tokens, at, opened):
        token = tokens[at]
        wanted = _OPENERS_OF.get(token.value, ()) if token.kind == "sign" else ()
        if is_sign(token, r"\|") and side and ends_operand(side[-1]) and any(tokens[n].value == r"\|" for n in opened):
            wanted = (r"\|",)
        matching = [
            n for n in opened if tokens[n].value in wanted or (tokens[n].kind, token.value) == ("begin", r"\end")
        ]
        if opened and not matching and token.value in ")]" and is_sign(tokens[opened[-1]], r"\{"):
            slips.append(f"a `{token.value}` read as closing a brace")
            token, matching = replace(token, value=r"\}"), opened[-1:]
        if opened and _closes_interval(tokens, opened[-1], at):
            matching = opened[-1:]
        # Braces are TeX's own, so no bracket reaches out of them.
        if matching and not any(tokens[n].value == "{" for n in opened[opened.index(matching[-1]) + 1 :]):
            while opened[-1] != matching[-1]:
                close()
            side.append(token)
            opened.pop()
        elif wanted:
            is_stray = token.value in ")]" and any(one.kind != "sign" for one in side)
            slips.append(f"a `{token.value}` that closes nothing read as a slip" if is_stray else None)
        else:
            side.append(token)
            opened += [at] * (token.kind == "begin" or is_sign(token, *_OPENERS) or _opens_norm(token, side[:-1]))
        at += 1
    spare = []
    while opened and is_sign(side[-1], "&", ",", ".", r"\quad"):
        spare.append(side.pop())
    while opened:
        close()
    return side + spare[::-1], slips, at


def _opens_norm(token: Token, side: list[Token]) -> bool:
    return is_sign(token, r"\|") and not (side and ends_operand(side[-1]))


def _closes_interval(tokens: list[Token], start: int, end: int) -> bool:
    inside = [token.value for token in tokens[start + 1 : end]]
    is_flat = not {"(", "["}.intersection(inside) and inside.count(",") == 1
    return is_flat and tokens[start].value + tokens[end].value in ("(]", "[)")


def _ends_side(tokens: list[Token], at: int, opened: list[int]) -> bool:
    """At a relation, unless it stands in a bracket that may hold a statement; and at a row that starts with one."""
    if any(tokens[n].value not in _CLOSER_OF for n in opened):
        return False
    if is_sign(tokens[at], r"\\"):
        return not opened or any(map(is_relation, tokens[at + 1 : at + 3]))
    return is_relation(tokens[at]) and not any(_holds_statements(tokens, n, at) for n in opened)


def _holds_statements(tokens: list[Token], bracket: int, at: int) -> bool:
    is_conditioned = any(is_sign(token, "|", r"\mid") for token in tokens[bracket:at])
    return is_conditioned or (bracket > 0 and tokens[bracket - 1].value in (*_HOLDING_STATEMENTS, r"\quad"))
