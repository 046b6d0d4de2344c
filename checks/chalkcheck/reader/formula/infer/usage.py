"""What the use of a letter anywhere in a problem says of its kind, before any formula is read.

`w_{t+1} = w_t - \\eta g_t` alone could be about numbers. A later `\\|w_t\\|` makes `w_t` a vector. The sum then
makes `g_t` one, so the rule and the norm speak of the same things. Where uses disagree, the nearest one counts.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..elaborate.coercion import SCALARS, bare_letter, is_capital, key_of
from ..parse.numerals import Linear, linear
from ..patterns import MEASURES, ORDERS, is_letter, is_operator, names, peel, script, tuple_items
from ..scope import Scope, Usage
from ..syntax import Node, branch, kept_on_node

_ROUNDS = 3  # of passing a kind on through sums and equations
_OF_NUMBERS = (r"\log", r"\ln", r"\exp", r"\sqrt")
_FUNCTIONS = (*"fghpqFGHJLR", r"\ell", r"\phi", r"\varphi", r"\psi", r"\sigma")
_VECTORS = (*"xwuvgz", r"\theta", r"\beta")
_RANDOM = (*"XYZUVWSyz", r"\epsilon", r"\xi")
_ENDS: tuple[Linear, ...] = ({}, {"": 1}, {"T": 1, "": 1}, {"s": 1})

Kinds = dict[str, str]  # "number", "vector" or "matrix", by the name of a symbol or a family; `f()` is f's argument


def foresee(formulas: Sequence[Node], scope: Scope) -> None:
    """Take in all the formulas of one problem or section, in order."""
    iterates = frozenset(filter(None, map(_iterate, formulas))).union(
        (peel(part)[0].text, "t") for formula in formulas for part in formula.walk() if _is_next_round(part)
    )
    parts = [list(_with_iterates(formula, iterates, scope).walk()) for formula in formulas]
    found = [dict(kind for part in own for kind in _shown_by(part)) for own in parts]
    letters = [{name for part in own if (key := _key(part)) for name in (key, key + "()")} for own in parts]
    kinds = _nearest(found, letters)
    for _ in range(_ROUNDS):
        passed = [dict(_passed_on(own, known)) for own, known in zip(parts, kinds, strict=True)]
        if not any(passed):
            break
        found = [new | old for new, old in zip(passed, found, strict=True)]
        kinds = _nearest(found, letters)
    random = frozenset(key for own in parts for part in own for key in _averaged(part))
    beside = (outside_averages(formula) for formula in formulas if not formula.texts.isdisjoint((r"\mathbb{E}", "E")))
    constant = frozenset[str]().union(*beside).difference(key.rstrip("_^") for key in random)
    for formula, known in zip(formulas, kinds, strict=True):
        for token in (formula.span.first, formula.span.last, *(side.span.first for side in formula.args)):
            usage = scope.usage.setdefault(id(token.origin), Usage(token.origin, {}, random, constant, iterates))
            usage.kinds.update(known)


def _iterate(formula: Node) -> tuple[str, str] | None:
    """The letter and the index of a rule such as `w^{t+1} = w^t - g^t`, whose superscripts are no powers."""
    if formula.kind != "chain" or formula.args[0].kind != "sup" or formula.args[2].kind == "sup":
        return None
    (base, above), right = formula.args[0].args, formula.args[2]
    index = next((name for name in "tk" if linear(above) == {name: 1, "": 1}), "")
    earlier = any(part.kind == "sup" and part.args[0] == base and part.args[1].text == index for part in right.walk())
    is_power = base.kind == "symbol" and right.kind != "sum"  # `x^{k+1} = x^k x`
    return (peel(base)[0].text, index) if index and earlier and _key(base) and not is_power else None


def _is_next_round(node: Node) -> bool:
    """`w_i^{t+1}`."""
    has_both = node.kind == "sup" and node.args[0].kind == "sub" and _key(node.args[0]) != ""
    return has_both and linear(node.args[1]) == {"t": 1, "": 1}


def with_iterates(node: Node, scope: Scope) -> Node:
    """With `w^t` as `w^{(t)}`, in a problem that has such a rule."""
    usage = scope.usage.get(id(node.span.first.origin))
    return _with_iterates(node, usage.iterates, scope) if usage else node


def _with_iterates(node: Node, iterates: frozenset[tuple[str, str]], scope: Scope) -> Node:
    if not iterates or not node.args:
        return node
    node = replace(node, args=tuple(_with_iterates(arg, iterates, scope) for arg in node.args))
    if node.kind != "sup" or not _key(node.args[0]) or (form := linear(node.args[1])) is None:
        return node
    letter, letters = peel(node)[0].text, set(form) - {""}
    entry = scope.entries.get(letter)
    if entry and entry.origin == "declared" and entry.value.shape.kind == "number":
        return node
    is_own = any(name == letter and (letters == {index} or form in _ENDS) for name, index in iterates)
    is_timed = letters == {"t"} and any(index == "t" for _, index in iterates)
    return replace(node, args=(node.args[0], branch("group", "()", node.args[1]))) if is_own or is_timed else node


def _nearest(found: list[Kinds], letters: list[set[str]]) -> list[Kinds]:
    places = defaultdict[str, list[int]](list)
    for at, kinds in enumerate(found):
        for key in kinds:
            places[key].append(at)

    def nearest(key: str, at: int) -> str:
        after = bisect_left(places[key], at)
        return found[min(places[key][max(after - 1, 0) : after + 1], key=lambda other: abs(other - at))][key]

    return [{key: nearest(key, at) for key in own if key in places} for at, own in enumerate(letters)]


@kept_on_node
def _key(node: Node) -> str:
    key = key_of(node)
    return "" if bare_letter(key) in (*SCALARS, "e", "I") or key.startswith(r"\mathrm") else key


def _factors(node: Node) -> list[Node]:
    if node.kind not in ("product", "term"):
        return [node]
    parts = list(node.args)
    above = next((at for at, part in enumerate(parts) if part.is_("sign", "/")), len(parts))
    return [factor for part in parts[:above] if part.kind != "sign" for factor in _factors(part)]


def _is_transposed(node: Node) -> bool:
    if node.kind != "sup" or node.args[1].text not in ("T", r"\top") or peel(node)[0].kind not in ("symbol", "group"):
        return False
    base = node.args[0]
    return node.args[1].kind == "name" or bool(_key(base)) or not any(part.kind == "number" for part in base.walk())


def _shown_by(node: Node) -> Iterator[tuple[str, str]]:
    """What the place of a letter shows by itself."""
    if _is_transposed(node):
        yield from _as_array(node.args[0])
    elif node.is_("group", r"\|\|", r"\langle\rangle") and node.args:
        yield from (kind for item in node.args[0].items for kind in _as_array(item))
    elif node.kind == "product":
        for at, (first, second) in enumerate(pairwise(node.args)):
            if _is_called(node.args, at) and (tuple_items(second) or is_letter(peel(second)[0].args[0])):
                yield from _as_number(first)
            if _is_transposed(first) and not _is_called(node.args, at + 1):
                yield from _as_array(second)
            elif first.is_("name", r"\nabla") and _is_called(node.args, at + 1):
                yield from _as_array(peel(node.args[at + 2])[0].args[0].items[0])
            elif first.is_("name", *_OF_NUMBERS) and not _is_called(node.args, at + 1):
                yield from _as_number(second)
    elif node.kind == "sub" and node.args[0].is_("name", r"\nabla") and node.args[1].text not in "ijk":
        yield from _as_array(node.args[1])
    elif node.kind == "sup" and node.args[1].is_("number", "2", "3", "4") and not is_capital(_key(node.args[0])):
        yield from _as_number(node.args[0])
    elif node.is_("apply", r"\frac", r"\sqrt") or (node.is_("group", "||") and node.args and _key(node.args[0])):
        yield from _as_number(node.args[-1]) if node.kind == "apply" or not is_capital(_key(node.args[0])) else ()
    elif node.kind in ("sum", "chain"):
        is_ordered = any(part.is_("sign", *ORDERS) for part in node.args) and all(
            part.text != "0" for part in node.args
        )
        if (
            is_ordered
            or any(map(_is_inner_product, node.args))
            or any(part.kind == "number" and part.text != "0" for part in node.args)
        ):
            yield from (kind for part in node.args for kind in _as_number(part))


def _is_inner_product(node: Node) -> bool:
    """`w^T x`, and what else is plainly a number, with some factors before it."""
    *before, last = _factors(node)
    first = next((factor for factor in before if _is_transposed(factor)), None)
    is_row = first is not None and (key := _key(first.args[0])) != "" and not is_capital(key) and first is before[0]
    ends_in_column = last.is_("group", "()") or (_key(last) != "" and not is_capital(_key(last)))
    is_norm = not before and peel(last)[0].is_("group", r"\|\|", r"\langle\rangle")
    return is_norm or (is_row and ends_in_column and (len(before) == 1 or _is_called([*before, last], 1)))


def _is_called(factors: Sequence[Node], at: int) -> bool:
    bracket = peel(factors[at + 1])[0] if at + 1 < len(factors) else factors[at]
    has_bracket = bracket is not factors[at] and bracket.is_("group", "()") and bool(bracket.args)
    head = peel(factors[at])[0]
    return has_bracket and head.kind == "symbol" and (bare_letter(head.text) in _FUNCTIONS or "mathrm" in head.text)


def _as_number(node: Node) -> Iterator[tuple[str, str]]:
    inner = node.args[0] if node.is_("group", "()") and node.args else node
    if key := _key(inner):
        yield key, "number"


def _as_array(node: Node, known: Kinds | None = None) -> Iterator[tuple[str, str]]:
    """The letters that make the node a vector or a matrix, where that is plain."""
    if key := _key(node):
        yield key, "matrix" if is_capital(key) and key[-1] not in "_^" else "vector"
    elif node.kind == "sum" or node.is_("group", "()", "[]", r"\underbrace"):
        yield from (kind for part in node.args for kind in _as_array(part, known))
    elif node.is_("apply", r"\frac"):
        yield from _as_array(node.args[0], known)
    elif node.kind in ("product", "term"):
        factors = _factors(node)
        unclear = any(_is_called(factors, at) or _is_special(factors[at]) for at in range(len(factors)))
        small = [factor for factor in factors if (key := _key(factor)) and not is_capital(key)]
        small = small if len(small) < 2 else [factor for factor in small if bare_letter(_key(factor)) in _VECTORS]
        if unclear or _is_vector(node, known or {}):
            return
        is_scaling = any(peel(factor)[0].kind == "group" for factor in factors) or is_capital(peel(factors[-1])[0].text)
        if len(small) == 1 and not is_scaling:
            yield _key(small[0]), "vector"
        elif not small and factors[-1].kind == "group":
            yield from _as_array(factors[-1], known)


def _is_special(factor: Node) -> bool:
    """Whether the kind of a product with this factor cannot be told from its letters."""
    core = peel(factor)[0]
    is_operator = (core.kind == "name" and core.text != r"\sum") or core.text in (r"\langle\rangle", r"\|\|")
    return is_operator or _is_transposed(factor) or any(part.is_("name", r"\partial") for part in factor.walk())


def _is_vector(node: Node, known: Kinds) -> bool:
    if key := _key(node):
        return known.get(key) == "vector"
    if node.kind == "sum" or node.is_("group", "()", "[]", r"\underbrace"):
        return any(_is_vector(part, known) for part in node.args)
    if node.kind not in ("product", "term") or any(part.is_("sign", r"\cdot") for part in node.args):
        return node.is_("apply", r"\frac") and _is_vector(node.args[0], known)
    factors = _factors(node)
    unclear = any(_is_called(factors, at) or _is_special(factors[at]) for at in range(len(factors)))
    is_call = any(
        _key(head) and after.kind == "group" and not is_capital(_key(head)) for head, after in pairwise(factors)
    )
    return not (unclear or is_call) and sum(_is_vector(factor, known) for factor in factors) == 1


def _passed_on(parts: list[Node], known: Kinds) -> Iterator[tuple[str, str]]:
    """What is added to a vector, or is equal to one, is a vector. So is what a function of vectors is given."""
    for node in parts:
        for at, head in enumerate(node.args if node.kind == "product" else ()):
            if not _is_called(node.args, at) or head.kind != "symbol" or head.text in (r"\sigma", "p", "q"):
                continue
            argument = peel(node.args[at + 1])[0].args[0]
            if head.text + "()" not in known and _is_vector(argument, known):
                yield head.text + "()", "vector"
            elif known.get(head.text + "()") == "vector":
                yield from ((key, "vector") for key, _ in _as_array(argument, known) if key not in known)
        is_equation = node.kind == "chain" and all(sign.text in ("=", ":=", r"\leftarrow") for sign in node.args[1::2])
        if (is_equation or node.kind == "sum") and any(_is_vector(part, known) for part in node.args):
            found = (key for part in node.args for key, _ in _as_array(part, known))
            yield from ((key, "vector") for key in found if key not in known)


def _averaged(node: Node) -> Iterator[str]:
    """A letter that stands alone under an expectation, or on the left in a probability, is random."""
    for head, bracket in pairwise(node.args) if node.kind == "product" else ():
        if script(head, "sub") or not (peel(bracket)[0].is_("group", "()", "[]") and peel(bracket)[0].args):
            continue
        inner = peel(bracket)[0].args[0]
        if head.text in (r"\Pr", "P") and inner.kind == "chain" and is_capital(key_of(inner.args[0])):
            inner = inner.args[0]
        elif head.text not in (r"\mathbb{E}", "E", r"\mathrm{Var}"):
            continue
        for key in map(_only_letter, inner.args if inner.is_("infix", r"\mid") else [inner]):
            if key and (bare_letter(key) in _RANDOM or (key.endswith("_") and bare_letter(key) in _VECTORS)):
                yield key


def _only_letter(node: Node) -> str:
    """The `g_t` of `\\|g_t\\|^2` or of `f(g_t)`."""
    if node.kind == "product" and len(node.args) == 2 and _is_called(node.args, 0):
        return _only_letter(node.args[1])
    is_wrapped = (node.kind == "sup" and node.args[1].kind == "number") or (node.kind == "group" and node.args)
    return _only_letter(node.args[0]) if is_wrapped else key_of(node)


@kept_on_node
def outside_averages(node: Node) -> set[str]:
    """The letters that stand outside each `E`, `\\Pr` and `\\mathrm{Var}`, or count the terms of a sum."""
    if node.kind == "symbol":
        return {node.text}
    letters: set[str] = set()
    for at, part in enumerate(node.args):
        head = peel(node.args[at - 1])[0] if at and node.kind == "product" else part
        if head is not part and (head.is_("name", *MEASURES) or bare_letter(head.text) in ("E", "P")):
            limits = [script(inner, "sup") for inner in part.walk() if is_operator(inner)]
            letters.update(name for limit in limits if limit for name in names(limit))
            if peel(part)[0].kind != "group":
                break
        else:
            letters |= outside_averages(part)
    return letters
