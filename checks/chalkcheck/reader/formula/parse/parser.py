"""A tree of brackets to a syntax tree. Each level of precedence splits its items at its own signs."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ....limits import MAX_NESTING
from ..syntax import Node, Span, Token, Unread, branch, predicate
from .brackets import (
    Bracketed,
    Item,
    Items,
    cut,
    is_relation,
    is_sign,
    pair_bars,
    span_of,
)
from .labels import conditioned, label_in, letter_of, marked, summed_out, under_policy
from .numerals import linear, numeral
from .quantifiers import CONNECTIVES, QUANTIFIERS, pattern_end
from .recovery import TOO_DEEP, leaf, or_error, spelled_error, unreadable
from .summands import (
    ADDING,
    MULTIPLYING,
    between_events,
    bracket_integrands,
    ends_term,
    marks_terms,
    without_underbraces,
)

_WORDS = {
    "and": r"\land", "or": r"\lor", "not": r"\lnot", "implies": r"\implies", "iff": r"\iff", "s.t.": ":", "s.t": ":",
    "st": ":", "such that": ":", "with": ":", "for": r"\forall", "for all": r"\forall", "for every": r"\forall",
    "for each": r"\forall", "for any": r"\forall", "for some": r"\exists", "exists": r"\exists",
    "there exists": r"\exists", "there is": r"\exists", "given": r"\mid",
}  # fmt: skip
_DIFFERENCES = (r"\setminus", r"\triangle")
_OF_SETS = (r"\cup", r"\cap", *_DIFFERENCES)
_MATRICES = ("matrix", "pmatrix", "bmatrix", "smallmatrix")
_MAX_OPERANDS = 5 * MAX_NESTING
_OPTIMA = {r"\min": r"\argmin", r"\inf": r"\argmin", r"\max": r"\argmax", r"\sup": r"\argmax"}
_MARKS = ("*", "**", "+", "++", "-", r"\dagger", r"\circ", r"\perp", r"\land", r"\lor", r"\in", r"\pm", r"\|")


def parse(items: Items, around: Span) -> Node:
    """The node for some items, or an `error` node that keeps the symbols which they mention."""
    try:
        node = _formula(pair_bars(items), around)
    except Unread as error:
        return unreadable(str(error), items, around)
    except RecursionError:
        return unreadable(TOO_DEEP, items, around)
    return unreadable(TOO_DEEP, items, around) if _depth(node) > 3 * MAX_NESTING else node


def _depth(node: Node) -> int:
    """A level of brackets is up to three levels of nodes."""
    depth, level = 0, [node]
    while level:
        depth, level = depth + 1, [arg for part in level for arg in part.args]
    return depth


def _inside(group: Bracketed) -> Node:
    items: list[Item] = []
    for item in group.items:
        if isinstance(item, Token) and item.kind == "text" and item.value.strip(" ,") in _WORDS:
            if items and is_sign(items[-1], ",") and _WORDS[item.value.strip(" ,")] == r"\land":
                items.pop()
            items.append(replace(item, kind="sign", value=_WORDS[item.value.strip(" ,")]))
        elif isinstance(item, Token) and item.kind == "text" and item.value in ("but not", "and not"):
            items += [replace(item, kind="sign", value=sign) for sign in (r"\land", r"\lnot")]
        elif item.kind not in ("label", "tag") and not is_sign(item, "&", r"\\", r"\quad"):
            items.append(item)
    return _formula(between_events(pair_bars(items)), group.span)


def _formula(items: Items, around: Span) -> Node:
    if not items:
        raise Unread("something is missing", around)
    around = span_of(items)
    if len(items) == 1 and items[0].kind != "text":
        return _product(items, around)
    signs = [item.value if item.kind == "sign" else "" for item in items]
    for sign, command in ((r"\over", r"\frac"), (r"\choose", r"\binom")):
        if sign in signs:
            at = signs.index(sign)
            return Node("apply", command, (_formula(items[:at], around), _formula(items[at + 1 :], around)), around)
    if signs[0] in QUANTIFIERS:
        end = 1 + pattern_end(items[1:], leading=True)
        body = items[end + (end < len(items) and signs[end] in (":", ",", ".", ";")) :]
        if not body:
            return Node("quantified", signs[0], (_formula(items[1:end], around),), around)
        return Node("quantified", signs[0], (_formula(items[1:end], around), _formula(body, around)), around)
    first = next((at for at, sign in enumerate(signs) if sign in QUANTIFIERS), len(items))
    for sign in (r"\mid", ":"):
        if sign in signs[:first] and not (sign == ":" and r"\to" in signs and signs.count(":") == 1):
            return _infix(items, signs.index(sign), _formula, _formula)
    if first < len(items) and signs[first - 1] not in (*CONNECTIVES, r"\lnot"):
        body = items[: first - (signs[first - 1] == ",")]
        return Node("quantified", signs[first], (_formula(items[first + 1 :], around), _formula(body, around)), around)
    if "," in signs[:first] or ";" in signs[:first]:
        chunks, _ = cut(items[: len(items) - (signs[-1] == "," in signs[:-1])], lambda item: is_sign(item, ",", ";"))
        return Node("list", ";" * (";" in signs), tuple(_formula(chunk, around) for chunk in chunks), around)
    for sign in (r"\mapsto", *CONNECTIVES):
        if sign in signs[:first]:
            return _infix(items, signs.index(sign), _formula, _formula)
    if signs[0] == r"\lnot":
        return _denial(items, around)
    if any(item.kind == "text" for item in items):
        return _phrase(items)
    sides, relations = cut(items, lambda item: is_relation(item) or is_sign(item, ":"))
    return _alternating("chain", sides, relations, _sets, around)


def _denial(items: Items, around: Span) -> Node:
    """`\\neg A \\cap B` denies one event. With the word "not", or in `\\neg AB`, the whole may be denied."""
    rest = _formula(items[1:], around)
    whole = Node("apply", r"\lnot", (branch("group", "()", rest),), around)
    if rest.kind == "product" and all(map(letter_of, rest.args)):
        first = replace(rest, args=(branch("apply", r"\lnot", rest.args[0]), *rest.args[1:]))
        return Node("either", "“not”", (first, whole), around)
    if not rest.is_("infix", *_OF_SETS) and rest.kind != "either":
        return Node("apply", r"\lnot", (rest,), around)
    first = _sets(items, around)
    in_words = re.search(r"\bnot\b", span_of(items[:1]).source, re.IGNORECASE)
    return Node("either", "“not”", (first, whole), around) if in_words else first


def _phrase(items: Items) -> Node:
    """Words with formulas among them, which may name an event."""
    pieces, words = cut(items, lambda item: item.kind == "text")
    gaps = [" … " if piece else " " for piece in pieces]
    text = gaps[0] + "".join(word.value + gap for word, gap in zip(words, gaps[1:], strict=True))
    try:
        formulas = tuple(_formula(piece, span_of(piece)) for piece in pieces if piece)
    except Unread:
        raise Unread(f"the words “{words[0].value}” stand inside it", span_of(words[:1])) from None
    if parity := re.fullmatch(r" … (?:is )?(even|odd) ", text):
        return predicate(parity[1], formulas[0])
    return Node("phrase", " ".join(text.split()), formulas, span_of(items))


def _infix(items: Items, at: int, left: Callable[[Items, Span], Node], right: Callable[[Items, Span], Node]) -> Node:
    around = span_of(items)
    return Node("infix", items[at].value, (left(items[:at], around), right(items[at + 1 :], around)), around)


def _alternating(
    kind: str, parts: list[Items], signs: Items, read: Callable[[Items, Span], Node], around: Span
) -> Node:
    args = [read(parts[0], around)]
    for sign, part in zip(signs, parts[1:], strict=True):
        args += [leaf(sign), read(part, span_of([sign]))]
    return branch(kind, "", *args) if signs else args[0]


def _sets(items: Items, around: Span) -> Node:
    signs = [item.value if item.kind == "sign" else "" for item in items]
    if r"\to" in signs and signs[-1] in ("+", "-") and len(items) > 2:  # `h \to 0+`
        limit = _sets(items[:-1], around)
        return replace(limit, args=(limit.args[0], marked(limit.args[1], "^" + signs[-1], around)))
    if r"\to" in signs:
        return _infix(items, signs.index(r"\to"), _sets, _sets)
    joints = [at for at, sign in enumerate(signs) if sign in _OF_SETS and at]
    if len({signs[at] for at in joints}) > 1 and any(signs[at] in _DIFFERENCES for at in joints):
        return _either_bracketing(items, joints)
    for level in ((r"\cup", *_DIFFERENCES), (r"\cap",)):
        if places := [at for at, sign in enumerate(signs) if sign in level and at]:
            return _infix(items, places[-1], _sets, _sets)
    if signs[:1] == [r"\lnot"]:
        return Node("apply", r"\lnot", (_sets(items[1:], around),), span_of(items))
    return _sum(items, around)


def _either_bracketing(items: Items, joints: list[int]) -> Node:
    """No rule says whether a difference binds more tightly than a union or an intersection."""
    if len(joints) > 2:
        raise Unread("brackets would show which sets the difference is of", span_of(items))

    def bracketed(part: Items, around: Span) -> Node:
        node = _sets(part, around)
        return branch("group", "()", node) if node.kind == "infix" else node

    ways = tuple(_infix(items, at, bracketed, bracketed) for at in reversed(joints))
    return Node("either", "the brackets that are left out", ways, span_of(items))


def _sum(items: Items, around: Span) -> Node:
    if not items:
        raise Unread("a side or an operand is missing", around)
    if any(marks_terms(items, at) for at in range(len(items) - 1)):
        printed, meant = (_sum(without_underbraces(items, as_brackets), around) for as_brackets in (False, True))
        return Node("either", "a brace under several terms", (meant, printed), around) if meant != printed else meant
    items = bracket_integrands(items)
    starts = [at for at, item in enumerate(items) if is_sign(item, *ADDING) and (not at or ends_term(items, at))]
    if not starts:
        return _term(items, around)
    if len(starts) > _MAX_OPERANDS:
        raise Unread(f"a sum has more than {_MAX_OPERANDS:,} terms", around)
    term = partial(or_error, _term)
    args = [Node("sign", "+", (), span_of(items[:1])), term(items[: starts[0]], around)] if starts[0] else []
    for start, end in zip(starts, [*starts[1:], len(items)], strict=True):
        args += [leaf(items[start]), _signed(items[start + 1 : end], span_of([items[start]]), term)]
    return branch("sum", "", *args)


def _signed(items: Items, around: Span, read: Callable[[Items, Span], Node]) -> Node:
    """An operand that may have a sign of its own: `a \\cdot -b`."""
    if items and is_sign(items[0], *ADDING):
        if len(items) > MAX_NESTING and all(is_sign(item, *ADDING) for item in items[:MAX_NESTING]):
            raise Unread(TOO_DEEP, around)
        return branch("group", "()", branch("sum", "", leaf(items[0]), _signed(items[1:], around, read)))
    return read(items, around)


def _term(items: Items, around: Span) -> Node:
    if len(items) > _MAX_OPERANDS:
        raise Unread(f"a product has more than {_MAX_OPERANDS:,} parts", around)
    parts, signs = cut(items, lambda item: is_sign(item, *MULTIPLYING))
    return _alternating("term", parts, signs, lambda part, span: _signed(part, span, _product), around)


def _product(items: Items, around: Span) -> Node:
    if not items:
        raise Unread("an operand is missing", around)
    factors: list[Node] = []
    at = 0
    while at < len(items):
        if is_sign(items[at], "-", "+"):
            factors.append(branch("group", r"\underbrace", _sum(items[at:], around)))
            break
        start, (factor, at) = at, _atom(items, at)
        if factors and _is_entry(factors[-1], factor):
            factor = branch("sub", "", factors.pop(), replace(factor.args[0], span=factor.span))
        elif factors and _is_square_argument(factors[-1], factor):
            factor = replace(factor, text="()")
        try:
            factor, at = _scripted(factor, items, at)
        except Unread as error:
            while at + 1 < len(items) and is_sign(items[at], "^", "_"):
                at += 2
            factor = spelled_error(error, items[start:at], around)
        if at == len(items) and factor.kind == "sup" and factor.args[0].is_("name", r"\exp"):  # a slip for `e^{…}`
            factor = replace(factor, args=(replace(factor.args[0], text=r"\mathrm{e}"), factor.args[1]))
        factors.append(factor)
    return branch("product", "", *factors) if len(factors) > 1 else factors[0]


def _is_entry(head: Node, group: Node) -> bool:
    """`A[i, j]` is `A_{ij}`."""
    indices = group.args[0].items if group.is_("group", "[]") and group.args else ()
    is_matrix = head.kind == "symbol" and head.text.isupper()
    return is_matrix and len(indices) == 2 and any(index.is_("symbol", *"ijk") for index in indices)


def _is_square_argument(head: Node, group: Node) -> bool:
    """`R[h]` and `w[j]` are `R(h)` and `w(j)`: one small letter needs no bracket to be a factor."""
    letter, inner = letter_of(head), group.args[0] if group.is_("group", "[]") and group.args else group
    is_operator = letter is None or letter.text.rstrip("}")[-1] in "EPVI1"
    return not is_operator and inner is not group and inner.kind == "symbol" and inner.text.islower()


def _atom(items: Items, at: int) -> tuple[Node, int]:
    item = items[at]
    if item.kind == "error":
        raise Unread(item.value, span_of([item]))
    if isinstance(item, Bracketed):
        return _environment(item) if item.kind == "environment" else _group(item), at + 1
    if item.value == r"\arg" and at + 1 < len(items) and items[at + 1].value in _OPTIMA:
        return Node("name", _OPTIMA[items[at + 1].value], (), span_of(items[at : at + 2])), at + 2
    if item.kind == "number":
        return numeral(leaf(item)), at + 1
    if item.kind in ("symbol", "name"):
        return leaf(item), at + 1
    if is_sign(item, r"\dots"):
        return leaf(item, "dots"), at + 1
    if is_sign(item, r"\cup", r"\cap") and not at:
        return Node("name", r"\big" + item.value[1:], (), Span(item, item)), at + 1
    count = (
        2
        if is_sign(item, r"\frac", r"\binom", r"\root")
        else int(is_sign(item, r"\sqrt", r"\underbrace", r"\overline"))
    )
    groups = [group for group in items[at + 1 : at + 1 + count] if isinstance(group, Bracketed)]
    if not count or len(groups) < count:
        what = (
            f"the words “{item.value}” stand inside it"
            if item.kind == "text"
            else f"`{item.value}` is not understood here"
        )
        raise Unread("two expressions stand side by side" if item.value == r"\quad" else what, Span(item, item))
    kind, text = ("group", r"\underbrace") if item.value == r"\underbrace" else ("apply", item.value)
    return Node(kind, text, tuple(map(_inside, groups)), span_of([item, groups[-1]])), at + 1 + count


def _group(group: Bracketed) -> Node:
    if not group.items:
        return Node("group", group.value, (), group.span)
    inner = or_error(lambda *_: _inside(group), group.items, group.span)
    if inner.kind == "matrix" and group.value in ("()", "[]"):
        return replace(inner, text="pmatrix" if group.value == "()" else "bmatrix")
    if group.value == "[]" and inner.kind == "product" and any(part.kind == "dots" for part in inner.args):
        is_row = all(part.kind == "dots" or (part.kind == "sub" and letter_of(part)) for part in inner.args)
        inner = replace(inner, kind="list") if is_row else inner  # `[x_1 \dots x_n]`
    if group.value == "{}" and inner.kind not in ("sum", "product", "term", "infix", "chain", "list"):
        return replace(inner, span=group.span)
    return Node("group", group.value, (inner,), group.span)


def _scripted(base: Node, items: Items, at: int) -> tuple[Node, int]:
    """Scripts, primes and `!`. A subscript goes inside a superscript, whichever was written first."""
    while at < len(items) and is_sign(items[at], "^", "_", "'", "!", r"\%"):
        mark = items[at]
        if mark.value not in "^_":
            span = base.span.to(span_of([mark]))
            base = marked(base, "'", span) if mark.value == "'" else Node("apply", mark.value, (base,), span)
            at += 1
            continue
        script = items[at + 1] if at + 1 < len(items) else mark
        if not isinstance(script, Bracketed):
            raise Unread(f"nothing follows `{mark.value}`", span_of([mark]))
        is_doubled = at > 1 and is_sign(items[at - 2], "^") and mark.value == "^" and base.kind == "sup"
        if is_doubled and base.args[1].kind == "number":
            raise Unread("braces would show which power is taken first", span_of([mark]))
        base = _script(base, mark.value, script)
        at += 2
        if at < len(items) and items[at].kind == "number" and script.items and script.items[-1].kind == "number":
            last, digits = span_of(script.items).last, span_of([items[at]]).first
            if last.end == digits.start:
                raise Unread("a script of several digits needs braces", Span(last, digits))
    return base, at


def _script(base: Node, mark: str, script: Bracketed) -> Node:
    span = base.span.to(script.span)
    signs = "".join(item.value if item.kind == "sign" else "?" for item in script.items)
    if not signs:
        return base
    if signs == "'" * len(signs):
        for _ in signs:
            base = marked(base, "'", span)
        return base
    if mark == "^" and len(signs) > 1 and signs[0] in "*'" and signs[1:] == "?":  # w^{*T}
        base = marked(base, "'" if signs[0] == "'" else "^*", span)
        return _script(base, mark, replace(script, items=script.items[1:]))
    member, *rest = script.items
    if mark == "^" and member.value == "()" and [one.value for one in rest] in (["T"], [r"\top"]):  # x^{(i)T}
        return _script(_script(base, mark, replace(script, items=(member,))), mark, replace(script, items=tuple(rest)))
    if signs in _MARKS and not (mark == "_" and base.kind == "sup"):
        return marked(base, f"{mark}{signs}" if len(signs) == 1 else f"{mark}{{{signs}}}", span)
    if is_relation(script.items[0]) and base.kind == "name":  # \mathbb{R}_{\ge 0}
        return Node("apply", "_" + "".join(item.value for item in script.items), (base,), span)
    if base.kind == "sup" and mark == "_":
        indexed = base.args[1].is_("group", "()") and base.args[0].kind == "symbol" and signs not in _MARKS
        if not indexed:
            return Node("sup", "", (_script(base.args[0], mark, script), base.args[1]), span)
    if mark == "_" and (margin := summed_out(base, script, span)):
        return margin
    if mark == "_" and (sliced := _slice(script)):
        return Node("apply", sliced[0], (base, _formula(sliced[1], span)), span)
    if len(script.items) == 2 and is_sign(script.items[0], mark) and isinstance(script.items[1], Bracketed):
        return _script(base, mark, script.items[1])  # `x_{_V}` only makes the script smaller
    inner = _inside(script)
    if failed := next((part for part in inner.walk() if part.kind == "error"), None):
        raise Unread(failed.text, failed.span)
    if mark == "_" and base.kind == "symbol" and inner.is_("infix", ":") and all(map(linear, inner.args)):
        first, last = (Node("sub", "", (base, end), span) for end in inner.args)  # `x_{1:n}`
        return Node("group", "()", (Node("list", "", (first, Node("dots", r"\dots", (), span), last), span),), span)
    if mark == "^" and inner.is_("group", "()") and inner.args and _is_no_index(inner.args[0]):
        inner = inner.args[0]
    if mark == "^" and inner.is_("group", "[]") and inner.args and (letter := letter_of(base)):
        is_layer = inner.args[0].text not in ("n", "m", "d", "N") or letter.text.islower()  # not the maps from [n]
        inner = (
            replace(inner, text="()")
            if is_layer and letter.text != "e" and inner.args[0].kind not in ("list", "chain")
            else inner
        )
    if mark == "^" and (value := under_policy(base, inner, span)):
        return value
    if inner.is_("name", r"\Pr"):  # the risk `L_\mathbb{P}` names a distribution
        inner = replace(inner, kind="symbol", text=r"\mathbb{P}")
    if mark == "_" and base.is_("symbol", r"\Sigma", r"\Pi") and (inner.kind == "chain" or inner.is_("infix", ":")):
        base = replace(base, kind="name", text=r"\sum" if base.text == r"\Sigma" else r"\prod")
    if mark == "_" and inner.is_("infix", r"\mid") and base.kind == "symbol" and not base.text.endswith(("E", "E}")):
        return conditioned(base, inner, span)
    if mark == "_" and base.kind == "matrix" and inner.kind == "term" and inner.args[1].text == r"\times":
        return base  # a note of its size
    if mark == "_" and base.is_("apply", r"\sqrt") and base.args[0].kind == "symbol":  # `\sqrt \lambda_i`
        return replace(base, args=(_script(base.args[0], mark, script),), span=span)
    if (name := label_in(inner, mark)) and letter_of(base) is not None:
        return marked(base, f"{mark}{{{name}}}", span)
    if base.is_("group", "{}") and base.args:
        return _braced(base, mark, script)
    return Node("sub" if mark == "_" else "sup", "", (base, inner), span)


def _is_no_index(above: Node) -> bool:
    """`x^{(1/2)}` and `x^{(2+1)}` are powers, though `x^{(i)}` is a member of a family."""
    parts = list(above.walk())
    is_fraction = any(part.text in ("/", r"\frac", r"\sqrt") or re.match(r"[0-9]*\.[0-9]", part.text) for part in parts)
    calculated = above.kind in ("sum", "term", "sup") and all(part.kind != "symbol" for part in parts)
    return above.kind != "list" and (is_fraction or calculated)


def _slice(script: Bracketed) -> tuple[str, Items] | None:
    """`X_{i,:}` is a row and `X_{\\cdot j}` a column."""
    items = [item for item in script.items if not is_sign(item, ",")]
    if len(items) > 1 and is_sign(items[-1], ":", "*", r"\cdot"):
        return r"\row", items[:-1]
    return (r"\column", items[1:]) if len(items) > 1 and is_sign(items[0], ":", "*", r"\cdot") else None


def _braced(base: Node, mark: str, script: Bracketed) -> Node:
    """`{ab}^2` prints as `ab^2`, whatever its writer meant."""
    span, inner = base.span.to(script.span), base.args[0]
    if inner.kind != "product":
        raise Unread("braces that do not print stand for brackets here", span)
    shown = branch("product", "", *inner.args[:-1], _script(inner.args[-1], mark, script))
    return Node("either", "braces that do not print", (_script(replace(base, text="()"), mark, script), shown), span)


def _environment(group: Bracketed) -> Node:
    rows = [row for row in cut(group.items, lambda item: is_sign(item, r"\\"))[0] if row]
    if group.value in ("cases", "dcases", "rcases") and rows:
        return Node("cases", "", tuple(_case(row, group) for row in rows), group.span)
    if group.value == "vmatrix":
        return branch(
            "product", "", Node("name", r"\det", (), group.span), _environment(replace(group, value="matrix"))
        )
    if group.value not in _MATRICES or not rows:
        if group.value == "augmented matrix":
            raise Unread("an augmented matrix is not read", group.span)
        raise Unread(f"the environment `{group.value}` is not understood", group.span)
    cells = [_cells(row) for row in rows]
    if any(is_sign(item, r"\vdots", r"\ddots") for item in group.items):
        cells = [[cell for cell in row if cell] for row in cells]
    lists = [branch("list", "", *(_inside(replace(group, items=tuple(cell))) for cell in row)) for row in cells]
    return Node("matrix", group.value, tuple(lists), group.span)


def _cells(row: Items) -> list[Items]:
    """The entries of a row, without the dashes that are drawn beside a row vector."""
    kept = [at for at, item in enumerate(row) if item.value.strip("-—") and not is_sign(item, "&")]
    if kept and kept[0] and kept[-1] < len(row) - 1 and not row[-1].value.strip("-—"):
        row = row[kept[0] : kept[-1] + 1]
    row = [replace(item, value=r"\dots") if is_sign(item, r"\vdots", r"\ddots") else item for item in row]
    cells = cut(row, lambda item: is_sign(item, "&"))[0]
    return [_trimmed(cell) or cell for cell in cells]


def _case(row: Items, group: Bracketed) -> Node:
    """A value and its condition; for "otherwise", the value alone."""
    gaps = [n for n, item in enumerate(row) if n and (item.kind == "text" or is_sign(item, "&", r"\quad"))]
    at = next(iter(gaps or [n for n, item in enumerate(row) if is_sign(item, ",")]), len(row))
    value, condition = _trimmed(row[:at]), _trimmed(row[at:])
    if condition and condition[0].kind == "text":
        word = re.sub(r"\W", "", condition[0].value.lower())
        if word in ("otherwise", "else", "ow", "ifnot", "其他", "其他情况", "其它", "否则") and len(condition) == 1:
            return branch("list", "", _inside(replace(group, items=value)))
        if word in ("if", "for", "when", "如果", "若", "当"):
            condition = _trimmed(condition[1:])
    return branch("list", "", *(_inside(replace(group, items=part)) for part in (value, condition)))


def _trimmed(items: Items) -> tuple[Item, ...]:
    kept = [at for at, item in enumerate(items) if not is_sign(item, ",", ".", ";", ":", "&", r"\quad")]
    return tuple(items[kept[0] : kept[-1] + 1]) if kept else ()
