"""Words in a formula that name a quantity or an event."""

import re
from dataclasses import replace

from ..syntax import Token
from . import spellings as known
from .spellings import ends_operand, upright

_JOINING = frozenset((*known.RELATIONS.values(), "+", "-", r"\cdot", r"\times", "/"))
_EDGES = ("(", "[", ")", "]", "|", r"\mid", ",", r"\cap", r"\cup", r"\land", r"\lor", r"\lnot")
_PROBABILITIES = ("P", r"\Pr", r"\mathrm{P}", r"\mathbf{P}")
_IN_A_LIST = ((",", "}"), (r"\{", ","), (",", r"\}"))
_COUNT = re.compile(r"\(?(?:the |total )*(?:\\?#|(?:no\.|(?:number|sum|size|count|area|length) )\s*of )[^=<>]+", re.I)


def words_as_symbols(tokens: list[Token]) -> list[Token]:
    """`\\text{MSE}` is a symbol where an operand must stand, or where it takes an argument."""
    for index, token in enumerate(tokens):
        following = tokens[index + 1].value if index + 1 < len(tokens) else "&"
        if token.value == r"\mathrm{Var}" and following in (*_JOINING, "&", r"\\", ")", ".", ","):
            tokens[index] = replace(token, kind="symbol", value=upright("variance"))
        if token.kind == "text" and index > 1 and tokens[index - 2].value == "^" and following == "}":
            token = replace(token, value=token.value.strip("()"))
        if token.kind != "text" or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9/,-]*( [A-Za-z]+){0,2}", token.value):
            continue
        near = [other.value for other in tokens[max(index - 2, 0) : index] if other.value != "&"]
        ahead = [other.value for other in tokens[index + 1 : index + 3] if other.value != "&"]
        before, after = near[-1] if near else r"\\", ahead[0] if ahead else r"\\"
        script = near in (["_", "{"], ["^", "{"]) or (before, after) in _IN_A_LIST
        operand = before in (*_JOINING, r"\partial", r"\nabla") or before + after in ("()", "[]")
        operand = operand or (after == "}" and near in ([r"\frac", "{"], ["}", "{"], [r"\sqrt", "{"]))
        starts = after in _JOINING and not (index and ends_operand(tokens[index - 1]))
        applied = (
            after in ("(", "[", "_", "^")
            and " " not in token.value
            and not tokens[min(index + 1, len(tokens) - 1)].spaced
        )
        if script or ((operand or starts or applied) and known.PROSE.isdisjoint(token.value.lower().split())):
            name = r"\top" if near == ["^", "{"] and token.value == "T" else upright(token.value)
            tokens[index] = replace(token, kind="name" if name in known.NAMES else "symbol", value=name)
    return tokens


def worded_quantities(tokens: list[Token]) -> list[Token]:
    """`\\text{number of errors}` is an unknown where an operand must stand."""
    for index, token in enumerate(tokens):
        if token.kind != "text" or not _COUNT.fullmatch(token.value):
            continue
        before = next((one.value for one in reversed(tokens[:index]) if one.value not in ("&", r"\quad")), r"\\")
        after = next((one.value for one in tokens[index + 1 :] if one.value not in ("&", r"\quad")), r"\\")
        is_operand = before in (*_JOINING, "{", "[") or (before == r"\\" and after in _JOINING - {"="})
        is_described = index == 2 and before == "=" and after not in _JOINING  # `X = \text{number of heads}`
        if is_operand and not is_described and after in (*_JOINING, "}", "]", r"\\", ".", ","):
            name = upright(" ".join(re.findall(r"\w+", token.value.replace("#", " number "))))
            tokens[index] = replace(token, kind="symbol", value=name, guess=f"“{token.value}” read as one unknown")
    return tokens


def worded_events(tokens: list[Token]) -> list[Token]:
    """In `P(\\text{it rains} | +)`, the words and the sign name events."""
    measured: list[bool] = []
    for index, token in enumerate(tokens[1:-1], 1):
        before, after = tokens[index - 1].value, tokens[index + 1].value
        if token.value in ("(", "["):
            measured.append(before in _PROBABILITIES)
        elif token.value in (")", "]"):
            del measured[-1:]
        elif measured[-1:] == [True] and before in _EDGES and after in _EDGES and before not in ")]":
            words = " ".join(token.value.split())
            if words in ("+", "-") or (token.kind == "text" and re.fullmatch(r"[\w ,'-]+", words)):
                named = after not in "([" and words not in known.PROSE
                tokens[index] = replace(token, kind="symbol", value=upright(words)) if named else token
    return tokens


def spelled_events(tokens: list[Token]) -> list[Token]:
    """In `P(fair \\; coin)`, bare words with printed spaces between them are one event."""
    result: list[Token] = []
    start = 0  # of the stretch after the last edge, within a probability
    for token in tokens:
        if start and token.value in _EDGES:
            if _are_words(run := result[start:]):
                words = " ".join(re.findall(r"\w+", run[0].origin.value[run[0].start : run[-1].end]))
                guess = f"“{words}” read as the name of an event"
                result[start:] = [replace(run[0], kind="symbol", value=upright(words), end=run[-1].end, guess=guess)]
            start = 0 if token.value in "()[]" else len(result) + 1
        if token.value in ("(", "[") and result and result[-1].value in _PROBABILITIES:
            start = len(result) + 1
        result.append(token)
    return result


def _are_words(run: list[Token]) -> bool:
    if not any(token.spaced == 2 for token in run[1:]):
        return False
    is_bare = re.fullmatch(r"(?:[A-Za-z0-9\s~]|\\[,;: ])+", run[0].origin.value[run[0].start : run[-1].end])
    return bool(is_bare) and any(token.kind == "symbol" and token.value.startswith(r"\mathrm") for token in run)
