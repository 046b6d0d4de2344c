"""Tokens whose meaning shows only from their neighbours: words that are symbols, `<` as a bracket, missing commas."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, takewhile

from ..syntax import Token
from . import spellings as known
from .macros import unknown_macros
from .spellings import CLOSERS, ends_operand
from .words import spelled_events, worded_events, worded_quantities, words_as_symbols

_OPENERS = ("(", "[", "{", r"\{")

_ABBREVIATIONS, _IN_ABBREVIATIONS = (
    ("st", "ie", "eg", "wp", "as"),
    ("ii", "id", "wr", "rt", "ae", "ow", "wl", "lo", "og"),
)
_CASE_WORDS = re.compile(r"\W*(otherwise|else|o\.?w)\b", re.IGNORECASE)
_WORDED_MODULUS = re.compile(r"\(?\s*mod(?:ulo)?\.? +([0-9]+|[A-Za-z])\s*\)?")


def disambiguated(tokens: list[Token]) -> list[Token]:
    for rewrite in (
        unknown_macros,
        _without_item_label,
        _leading_denial,
        _comments_on_cases,
        _empty_slots,
        _spaced_entries,
        _random_members,
        _moduli,
        _equivalences,
        _unlabelled_samples,
        _evaluation_bars,
        _brackets_of_words,
        spelled_events,
        worded_events,
        words_as_symbols,
        worded_quantities,
        _angle_brackets,
        _doubled_signs,
        _commas_round_dots,
        _decimal_commas,
        _low_dots,
        _programmers_signs,
    ):
        tokens = rewrite(tokens)
    return tokens


def _angle_brackets(tokens: list[Token]) -> list[Token]:
    """`<w, x>` is an inner product when its signs could not be relations."""
    opened, commas = -1, 0
    for index, token in enumerate(tokens):
        if token.value == ">" and opened >= 0 and commas:
            after = tokens[index + 1] if index + 1 < len(tokens) else None
            nothing_after = after is None or after.value in (
                *known.RELATIONS,
                *CLOSERS,
                "^",
                "+",
                "&",
                r"\\",
                ".",
                ",",
                "|",
            )
            if nothing_after or opened == 0 or not ends_operand(tokens[opened - 1]):
                tokens[opened], tokens[index] = (
                    replace(tokens[opened], value=r"\langle"),
                    replace(token, value=r"\rangle"),
                )
        if token.value in known.RELATIONS or token.value == r"\\":
            opened, commas = index if token.value == "<" else -1, 0
        commas += token.value == ","
    return tokens


def _doubled_signs(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        if result and token.value in ("<", ">") and result[-1].value == token.value:
            result[-1] = replace(result[-1], value=r"\ll" if token.value == "<" else r"\gg", end=token.end)
        else:
            result.append(token)
    return result


def _commas_round_dots(tokens: list[Token]) -> list[Token]:
    """`1, 2 \\ldots n` and `x_1, \\dots x_n` are lists."""
    result: list[Token] = []
    for index, token in enumerate(tokens):
        if token.value != r"\dots" or not result or index + 1 == len(tokens):
            result.append(token)
            continue
        before, after, comma = result[-1], tokens[index + 1], replace(token, value=",")
        item = 4 if before.value == "}" else 0  # a letter with a subscript of one token
        if (plus := _missing_plus(before, token, after)) and result[-1].value != ",":
            result += plus
            continue
        listed = "," in (before.value, after.value) or [other.value for other in result[-2 - item : -1 - item]] == [","]
        starts = after.kind in ("number", "symbol") or after.value == "("
        result += [comma] * (listed and ends_operand(before)) + [token] + [comma] * (listed and starts)
    return result


def _missing_plus(before: Token, dots: Token, after: Token) -> list[Token]:
    """`x_1 + \\dots x_n` is a sum."""
    if before.value == "+" and (after.kind in ("number", "symbol") or after.value in ("(", r"\frac")):
        return [dots, replace(dots, value="+")]
    return [replace(dots, value="+"), dots] if after.value == "+" and before.value in ("}", ")") else []


def _decimal_commas(tokens: list[Token]) -> list[Token]:
    """Outside brackets, `0,5` may be one number or the end of one statement and the start of another."""
    depth = 0
    for index, token in enumerate(tokens):
        depth += token.kind == "begin" or token.value in ("(", "[", "{", r"\{", r"\langle", r"\lfloor", r"\lceil")
        depth -= token.value in CLOSERS and "ert" not in token.value
        if depth or token.value != "," or not 0 < index < len(tokens) - 1:
            continue
        before, after = tokens[index - 1], tokens[index + 1]
        around = [other.value for other in (*tokens[max(index - 2, 0) : index], *tokens[index + 2 : index + 3])]
        counts = index == 3 == len(tokens) - 2 and (before.value, after.value) in (("0", "1"), ("1", "2"))
        if before.kind == after.kind == "number" and not after.spaced and "," not in around and not counts:
            tokens[index] = replace(token, kind="error", value="a comma between digits may be a decimal point")
    return _with_commas_in_numbers(_with_commas_in_fractions(tokens))


def _with_commas_in_fractions(tokens: list[Token]) -> list[Token]:
    """`\\frac{9,999}{2}` holds no list."""
    for at in reversed(range(1, len(tokens) - 4)):
        before, opener, first, comma, second, closer = tokens[at - 1 : at + 5]
        is_operand = before.value in (r"\frac", "}", r"\sqrt") and opener.value + comma.value + closer.value == "{,}"
        if is_operand and first.value.isdigit() and second.value.isdigit() and not second.spaced:
            tokens[at + 1 : at + 4] = [_with_comma(first, second)]
    return tokens


def _with_comma(first: Token, second: Token) -> Token:
    mark = "," if re.fullmatch("[1-9][0-9]{0,2}", first.value) and len(second.value) == 3 else "."
    return replace(first, value=first.value + mark + second.value, end=second.end)


def _with_commas_in_numbers(tokens: list[Token]) -> list[Token]:
    """In a calculation without letters, one such comma shows that all are parts of numbers."""
    if not any(token.kind == "error" for token in tokens) or any(token.kind in ("symbol", "begin") for token in tokens):
        return tokens
    result: list[Token] = []
    for token in tokens:
        first, comma = result[-2:] if len(result) > 1 else (token, token)
        digits = first is not token and first.value.isdigit() and token.value.isdigit()
        if digits and comma.origin.value[comma.start : comma.end] == "," and not (comma.spaced or token.spaced):
            result[-2:] = [_with_comma(first, token)]
        else:
            result.append(token)
    return result


def _low_dots(tokens: list[Token]) -> list[Token]:
    """A full stop between two operands multiplies them, unless it parts two statements or abbreviates (`w.p.`)."""
    for index, token in enumerate(tokens[1:-1], 1):
        before, after = tokens[index - 1], tokens[index + 1]
        starts = after.kind in ("number", "symbol", "name") or after.value in (*_OPENERS, r"\frac", r"\sqrt", r"\binom")
        if token.value != "." or token.kind != "sign" or not (starts and ends_operand(before)):
            continue
        behind, ahead = (
            _stretch(reversed(tokens[max(index - 200, 0) : index])),
            _stretch(tokens[index + 1 : index + 200]),
        )
        dotted = "." in ahead[1:2] or "." in behind[1:2]
        abbreviated = before.kind == after.kind == "symbol" and (
            before.value + after.value in _ABBREVIATIONS or (dotted and before.value + after.value in _IN_ABBREVIATIONS)
        )
        is_stated, goes_on = (not known.RELATIONS.keys().isdisjoint(side) for side in (behind, ahead))
        is_label = after.spaced and after.value == "(" and ahead[2:] == [")"]
        like_a_stop = after.spaced and not token.spaced and (goes_on or not is_stated or after.spaced == 2)
        binds = not {r"\forall", r"\exists"}.isdisjoint(behind)
        if not (abbreviated or is_label or like_a_stop or binds):
            tokens[index] = replace(token, value=r"\cdot")
    return tokens


def _stretch(tokens: Iterable[Token]) -> list[str]:
    """Their spellings, up to the end of the row or the next words."""
    return [token.value for token in takewhile(lambda token: token.kind != "text" and token.value != r"\\", tokens)]


def _moduli(tokens: list[Token]) -> list[Token]:
    """`(\\text{mod } n)` and `\\text{ (mod 5)}` are `\\pmod`, and so is a bare "mod" after `\\equiv`."""
    result: list[Token] = []
    closers: list[bool] = []  # for each open bracket, whether it only holds a modulus
    for token in tokens:
        worded = _WORDED_MODULUS.fullmatch(token.value) if token.kind == "text" else None
        bracketed = token.value == r"\bmod" and bool(result) and result[-1].value == "("
        if bracketed:
            result.pop()
            closers[-1] = True
        congruent = token.value == r"\bmod" and r"\equiv" in _stretch(reversed(result[-200:]))
        if worded or bracketed or congruent or token.value == r"\pmod":
            while result and result[-1].value in (r"\quad", "&", ","):
                result.pop()
            result.append(replace(token, kind="sign", value=r"\pmod"))
            if worded:
                result.append(replace(token, kind="number" if worded[1].isdigit() else "symbol", value=worded[1]))
        elif token.value != ")" or not closers or not closers.pop():
            closers += [False] * (token.value == "(")
            result.append(token)
    return result


def _equivalences(tokens: list[Token]) -> list[Token]:
    """Beside "and", "or" and "not", `\\equiv` joins statements."""
    values = {token.value for token in tokens if token.kind == "sign"}
    if values.isdisjoint((r"\land", r"\lor", r"\lnot")) or r"\pmod" in values:
        return tokens
    return [replace(token, value=r"\iff") if token.value == r"\equiv" else token for token in tokens]


def _programmers_signs(tokens: list[Token]) -> list[Token]:
    """`a != b` prints as a factorial, and `7 \\% 3` as a percentage."""
    for index, (token, following) in enumerate(pairwise(tokens)):
        is_apart = token.spaced and not following.spaced and any(one.spaced for one in tokens[index + 2 : index + 3])
        if token.value + following.value == "!=" and is_apart:
            tokens[index] = replace(token, kind="error", value=r"`!=` may follow a factorial or stand for `\ne`")
        elif token.value == r"\%" and following.kind in ("number", "symbol") and token.spaced:
            tokens[index] = replace(token, kind="error", value="remainders are not read")
    return tokens


def _brackets_of_words(tokens: list[Token]) -> list[Token]:
    """A bracket that `\\text{ (since }` opens is closed in words too."""
    worded: list[bool] = []
    for index, token in enumerate(tokens):
        if token.kind == "text":
            surplus = token.value.count("(") - token.value.count(")")
            if surplus > 0:
                worded.append(True)
            elif surplus < 0 and worded and not worded.pop():
                worded.append(False)
        elif token.value in ("(", "["):
            worded.append(False)
        elif token.value in (")", "]") and worded and worded.pop():
            tokens[index] = replace(token, kind="text")
    return tokens


def _comments_on_cases(tokens: list[Token]) -> list[Token]:
    """Words in a third column of `cases` are a reason."""
    result: list[Token] = []
    columns: list[int | None] = []  # for each open environment that is `cases`, the `&` so far in its row
    for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        if token.kind == "begin":
            columns.append(0 if token.value.endswith("cases") else None)
        elif token.value == r"\end":
            del columns[-1:]
        elif columns and (count := columns[-1]) is not None:
            columns[-1] = 0 if token.value == r"\\" else count + (token.value == "&")
            is_third = count == 2 and result[-1].value == "&" and following.value in (r"\\", r"\end")
            if is_third and token.kind == "text" and not _CASE_WORDS.match(token.value):
                result[-1] = replace(result[-1], reasons=(token.value,))
                continue
        result.append(token)
    return result


def _empty_slots(tokens: list[Token]) -> list[Token]:
    """The dot in `f(\\cdot)` and `\\|\\cdot\\|` stands for any argument."""
    edges = ("(", ")", ",", ";", "|", r"\|", r"\mid", r"\lVert", r"\rVert", r"\langle", r"\rangle")
    for index, token in enumerate(tokens[1:-1], 1):
        before, after = tokens[index - 1].value, tokens[index + 1].value
        between_bars = before in ("|", r"\|") and index > 1 and ends_operand(tokens[index - 2]) and after != ")"
        opens = before in edges and before not in (")", r"\rVert", r"\rangle") and not between_bars
        if token.value == r"\cdot" and opens and after in edges and after not in ("(", r"\lVert", r"\langle"):
            tokens[index] = replace(token, kind="symbol", guess="the dot read as any one argument")
    return tokens


def _random_members(tokens: list[Token]) -> list[Token]:
    """`x \\in_R S` draws `x` from `S`."""
    for at in reversed(range(len(tokens) - 4)):
        if tokens[at].value == r"\in" and "".join(token.value for token in tokens[at + 1 : at + 5]).lower() == "_{r}":
            tokens[at : at + 5] = [replace(tokens[at], value=r"\sim")]
    return tokens


def _without_item_label(tokens: list[Token]) -> list[Token]:
    """`1)` and `(ii)` before a formula number it."""
    end = next((at for at, token in enumerate(tokens[:6]) if token.value == ")"), 0)
    label = "".join(token.value for token in tokens[:end])
    is_apart = end + 1 < len(tokens) and tokens[end + 1].spaced
    return tokens[end + 1 :] if is_apart and re.fullmatch(r"[0-9]+|[a-h]|\(?(ii+|iv|vi+)", label) else tokens


def _spaced_entries(tokens: list[Token]) -> list[Token]:
    """`[-1 \\quad 2]` is a row."""
    start = 0
    for at, token in enumerate(tokens):
        if token.value == "[":
            start = at + 1
        elif token.value == "]" and start and all(_is_entry_part(part) for part in tokens[start:at]):
            for gap in range(start + 1, at - 1):
                tokens[gap] = replace(tokens[gap], value=",") if tokens[gap].value == r"\quad" else tokens[gap]
    return tokens


def _is_entry_part(token: Token) -> bool:
    return token.kind == "number" or token.value in ("-", r"\quad")


def _leading_denial(tokens: list[Token]) -> list[Token]:
    denies = len(tokens) > 1 and tokens[0].kind == "text" and tokens[0].value.lower() == "not"
    return [replace(tokens[0], kind="sign", value=r"\lnot"), *tokens[1:]] if denies else tokens


def _unlabelled_samples(tokens: list[Token]) -> list[Token]:
    """`\\{S|_x : …\\}` is a set of samples `S`, whose labels the points decide."""
    values = [token.value for token in tokens]
    starts = [at for at, value in enumerate(values) if value == r"\{" and values[at + 1 : at + 8] == [*"S|_{x}:"]]
    return [token for at, token in enumerate(tokens) if not any(start + 2 <= at < start + 7 for start in starts)]


def _side_start(tokens: list[Token]) -> int:
    """Where the last side or open bracket starts; -1 if it is empty or has a bar that a later one may close."""
    depth, at = 0, len(tokens)
    while at and (depth or tokens[at - 1].value not in (*known.RELATIONS, *_OPENERS, "&", r"\\")):
        at -= 1
        if (not depth and tokens[at].value in ("|", r"\|", r"\mid", r"\lvert", r"\lVert")) or tokens[at].kind == "text":
            return -1
        depth += (tokens[at].value in (")", "]", "}", r"\}")) - (tokens[at].value in _OPENERS)
    return at if at < len(tokens) and not _may_have_an_open_bar(tokens[:at]) else -1


def _may_have_an_open_bar(tokens: list[Token]) -> bool:
    """One in a bracket that has closed, as in `p(z | x)`, is open no more."""
    levels = [False]
    for token in tokens:
        if token.value == "(":
            levels.append(False)
        elif token.value == ")" and levels[1:]:
            levels.pop()
        levels[-1] |= token.value in ("|", r"\lvert")
    return any(levels)


def _evaluation_bars(tokens: list[Token]) -> list[Token]:
    """`\\left. f \\right|_{x=a}` is the bracket `(f)_{x=a}`, marked as evaluated."""
    result: list[Token] = []
    opened: list[tuple[int, Token]] = []
    for token, following in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        if token.value == r"\left.":
            opened.append((len(result), token))
        elif opened and token.value == r"\rvert" and following.value in ("_", "^"):
            at, opener = opened.pop()
            result[at:at] = [replace(opener, kind="name", value=r"\evaluated"), replace(opener, value="(")]
            result.append(replace(token, value=")"))
        elif (
            token.value in ("|", r"\mid", r"\rvert")
            and following.value in ("_", "^")
            and (at := _side_start(result)) >= 0
        ):
            result[at:at] = [replace(token, kind="name", value=r"\evaluated"), replace(token, value="(")]
            result.append(replace(token, value=")"))
        else:
            result.append(token)
    return result
