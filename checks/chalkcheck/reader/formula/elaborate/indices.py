"""Indices: which ones are free, what they run over, and the entries that they pick."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from ....terms import INTEGERS, ONE, REAL, Term, by_key, fresh, op
from ..parse.numerals import linear
from ..patterns import BINDERS, ORDERS, bound_by, is_letter, is_operator, names, peel, quoted, script, unbracketed
from ..scope import Entry
from ..shapes import NATURALS, NUMBER, POSITIVE_INTEGERS, Shape, Value, matrix
from ..syntax import LooseIndex, Misfit, Node, Unread, spelled
from .coercion import (
    applied,
    components,
    entrywise,
    is_capital,
    number,
    suspect_matrix,
)
from .context import Context, Retry
from .sizes import difference, shifted

_NOT_INDICES = ("n", "m", "d", "w", r"\theta", r"\beta", r"\lambda", r"\epsilon", r"\delta", r"\gamma", r"\mu", r"\eta")


def sums_over(parts: Iterable[Node], letter: str) -> list[Node]:
    sums = [part for part in parts if part.kind == "sub" and part.args[0].is_("name", r"\sum", r"\prod")]
    return [part for part in sums if letter in bound_by(part.args[1])]


def check_not_summed(cx: Context, node: Node) -> None:
    if r"\partial" in cx.root.texts:  # a derivative in `x_m` brings its own index
        return
    for part in sums_over(cx.parts, node.text):
        scripts = [below for other in cx.parts if is_operator(other) and (below := script(other, "sub"))]
        in_script = any(inner is node for below in scripts for inner in below.walk())
        is_name = is_capital(node.text)  # `\prod_H(m)` is the growth function
        in_script = in_script or any(other.is_("infix", ":", r"\mid") for other in cx.parts)  # a set's condition
        if cx.measuring or in_script or is_name or not any(inner is node for inner in cx.parts):
            raise Unread(f"it is not clear which {quoted(node)} is meant outside its sum", node.span)
        kind = "sum" if part.args[0].text == r"\sum" else "product"
        raise LooseIndex(node.text, kind, node.span)


def _is_reused(cx: Context, index: Node) -> bool:
    """Where a sum's letter is customary outside it: `p_i = a_i / \\sum_i a_i`, `a_i \\le \\sum_i a_i`, `n E[X_i]`."""
    root, sums = cx.root, sums_over(cx.parts, index.text)
    if not sums:
        return False
    if _binds_in_vain(root):
        return False
    if any(part.is_("name", r"\partial") for part in cx.parts):  # a derivative in `x_i` brings its own index
        return True
    below = [part.args[-1] for part in root.walk() if part.is_("apply", r"\frac")]
    below += [part for part in root.walk() if part.kind == "term" and part.args[1].text == "/"]
    if cx.measuring or sum(len(sums_over(part.walk(), index.text)) for part in below) >= len(sums):
        return True
    if root.kind != "chain":
        return False
    side = root.args[-1] if root.args[1].text in (">", r"\ge") else root.args[0]
    return index.text in names(side) and not sums_over(side.walk(), index.text)


def _binds_in_vain(root: Node) -> bool:
    """Whether a `\\min_r` or the like has no `r` after it, so that another letter was probably meant."""
    letters = Counter(part.text for part in root.walk() if part.kind == "symbol")
    patterns = [part.args[1] for part in root.walk() if part.kind == "sub" and part.args[0].is_("name", *BINDERS)]
    return any(letters[name] == 1 for pattern in patterns for name in bound_by(pattern))


def index_nodes(cx: Context, below: Node, count: int = 0) -> list[Node]:
    """The indices in a subscript: `i, j` and `ij` are two, but `2n` is one unless two are needed."""
    if below.kind == "list":
        return list(below.args)
    if below.kind == "product" and all(part.is_("symbol", *"ijkl") for part in below.args):
        return list(below.args)
    if below.kind == "product" and len(below.args) == 2 and below.args[0].is_("number", "0", "1", "2", "3"):
        firsts = (part.args[1].args for part in cx.parts if part.kind == "sub" and part.args[1].kind == "product")
        if count != 1 and any(args[0].is_("number", "0", "1") and args[1:] == below.args[1:] for args in firsts):
            return list(below.args)  # nobody writes `1i` for `i`, so beside it `2i` is two indices as well
    if below.kind == "product" and count != 1 and all(part.kind in ("symbol", "number") for part in below.args):
        return list(below.args) if count or all(part.kind == "symbol" for part in below.args) else [below]
    if below.kind == "number" and count == 2 == len(below.text):
        return [Node("number", digit, (), below.span) for digit in below.text]
    return [below]


def indexed_by(name: str, body: Iterable[Node]) -> list[str]:
    """A key for each place in a family that the letter fills: `r_{ik}` gives `r_1` for `k`."""
    return [
        f"{part.args[0].text}_{at}"
        for node in body
        for part in node.walk()
        if part.kind == "sub" and part.args[0].kind == "symbol"
        for at, index in enumerate(part.args[1].args if part.args[1].kind in ("list", "product") else part.args[1:])
        if index.is_("symbol", name)
    ]


def line_of(cx: Context, node: Node, index: Node, across: bool) -> Value:
    """A row or a column of a matrix."""
    whole = cx.value(node)
    if whole.shape.kind != "matrix":
        cx.revise(whole, cx.open_matrix(spelled(node), False))
        raise Misfit(f"{quoted(node)} is {whole.shape.described}, so it has no rows or columns", node.span)
    rows, columns = whole.shape.size
    notice_index(cx, index, NUMBER, op("range", 1, rows if across else columns))
    place, i, j = number(cx, index), fresh(REAL, "i"), fresh(REAL, "j")
    term = entrywise(i, j, op("entry", whole.term, *((place, j) if across else (i, place))))
    return Value(term, matrix(ONE, columns) if across else matrix(rows))


def is_time(below: Node) -> bool:
    """`w_t` and `w_0` beside a vector `w` are iterates, not entries."""
    return any(part.is_("symbol", "t", "T") or part.is_("number", "0") for part in below.walk())


def is_sequence(shape: Shape) -> bool:
    """Whether `a_i` is the function `a` at `i`."""
    places = shape.domain if shape.kind == "map" else None
    return places is not None and (places.op == "range" or INTEGERS in (places, *places.args[:1]))


def member(cx: Context, family: Entry, indices: list[Node], node: Node) -> Value:
    value = family.value
    for index in indices:
        if value.shape.kind == "map":
            notice_index(cx, index, value.shape.parts[0], value.shape.domain)
        value = applied(cx, value, [(cx.value(index), index)], node)
    return value


def notice_index(cx: Context, index: Node, shape: Shape, domain: Term | None) -> None:
    """An index that nothing declares or binds runs over all the places of its family."""
    letter = index.args[1] if index.kind == "sum" else index
    name = letter.text
    is_endless = name in cx.hints.indices and cx.hints.indices[name][1] is POSITIVE_INTEGERS and not cx.known(name)
    if is_endless and domain and domain.op == "range" and domain.variables <= cx.scope.symbols.keys():
        del cx.hints.indices[name]
    if name in cx.hints.indices and not cx.known(name) and domain:
        _narrow(cx, index, domain)
    if (
        letter.kind != "symbol"
        or name in cx.hints.indices
        or name in cx.hints.particular
        or name in cx.scope.entries
        or name in _NOT_INDICES
        or is_capital(name)
    ):
        return
    if _is_reused(cx, letter):
        cx.hints.reused.add(name)
    else:
        check_not_summed(cx, letter)
    unbounded = domain in (None, NATURALS) and shape == NUMBER
    cx.hints.indices[name] = (shape, POSITIVE_INTEGERS if unbounded else domain or shape.everything)
    raise Retry


def _narrow(cx: Context, index: Node, domain: Term) -> None:
    """A free index runs only where all that it indexes exists: `w_{t+1}` and `x_t` together leave `[T]`."""
    form = linear(index) or {}
    shift = form.pop("", 0)
    if list(form.values()) != [1] or (name := next(iter(form))) not in cx.hints.indices:
        return
    shape, places = cx.hints.indices[name]
    if not (places.op == "range" == domain.op and domain.variables <= cx.scope.symbols.keys()):
        return
    low, high = places.args
    start, end = (shifted(side, -shift) for side in domain.args)
    low = start if (difference(start, low) or 0) > 0 else low
    high = end if (difference(end, high) or 0) < 0 else high
    if (low, high) != places.args:
        cx.hints.indices[name] = (shape, op("range", low, high))
        raise Retry


def compared_indices(node: Node, free: Container[str]) -> list[str]:
    """The free indices by which a statement picks members of one family to set them against others."""
    picks = defaultdict[tuple[Node, int], dict[str, None]](dict)
    for part in node.walk():
        if is_letter(part) and part.args:
            index = unbracketed(part.args[1])
            if index.kind == "symbol" and index.text in free:
                picks[part.args[0], part.kind == "sub"][index.text] = None
    several = [list(letters) for letters in picks.values() if len(letters) > 1 or _singles_out(node)]
    related = any(part.kind == "chain" and part.args[0].text in free for part in node.walk())  # `i \ne j`
    return several[0] if several and not related else []


def _singles_out(node: Node) -> bool:
    """`x_k = 0` and `x_i > x_1` may be said of one member."""
    if node.kind != "chain" or len(node.args) != 3 or node.args[0].kind != "sub":
        return False
    (family, index), sign, right = node.args[0].args, *node.args[1:]
    is_alone = family.kind == "symbol" and index.is_("symbol", *"ijk") and index.text not in names(right)
    return is_alone and (family in right.walk() or (sign.text in ("=", r"\ne") and right.kind == "number"))


def is_ranking(node: Node) -> bool:
    """`a_i > a_j` and `a_i = \\max_j a_j` single out a member."""
    if node.kind != "chain" or len(node.args) != 3:
        return False
    left, sign, right = node.args
    extreme = right.kind == "product" and peel(right.args[0])[0].is_("name", r"\max", r"\min")
    other = right.args[-1] if extreme else right
    alike = left.kind == other.kind == "sub" and left.args[0] == other.args[0]
    return alike and (
        sign.text == "=" if extreme else sign.text in ORDERS and other.args[1].kind == "symbol" == left.args[1].kind
    )


def entry_of(cx: Context, value: Value, below: Node, node: Node) -> Value:
    """A subscript on something that has entries."""
    if value.shape.kind == "map":
        return member(cx, Entry("", value), index_nodes(cx, below), node)
    if value.shape.kind == "pair" and below.is_("number", "1", "2"):
        return components(value)[below.text == "2"]
    if value.shape.kind != "matrix":
        cx.revise(value, cx.open_matrix(spelled(peel(node)[0]), len(index_nodes(cx, below)) == 1))
        suspect_matrix(cx, node.args[0], vector=len(index_nodes(cx, below)) == 1)
        raise Misfit(f"the subscript in {quoted(node)} stands on {value.shape.described}", node.span)
    sides = [side for side in value.shape.size if cx.size(side) is not ONE] or [ONE]
    indices = index_nodes(cx, below, len(sides))
    if len(indices) != len(sides):
        raise Misfit(f"{quoted(node)} does not have one index for each side of the matrix", node.span)
    for index, side in zip(indices, sides, strict=True):
        notice_index(cx, index, NUMBER, op("range", 1, side))
    places = [number(cx, index) for index in indices]
    if len(places) == 1:
        places.insert(cx.size(value.shape.size[1]) is ONE, ONE)
    return Value(op("entry", value.term, *places))


def size_of(cx: Context, node: Node) -> Term:
    """A dimension or a length. Its letters are positive integers."""
    term = number(cx, node)
    cx.counts |= dict.fromkeys(
        by_key(part for part in term.variables if part.type is REAL and (part is term or part in cx.open))
    )
    return term
