"""Numbers, letters, brackets, fractions and sums of terms."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from ....scalar.expressions import (
    INDICES,
    ONE,
    Expr,
    added,
    bracketed,
    letter,
    number,
    related,
    written,
)
from ..patterns import BINDERS, ORDERS, bound_by, is_letter, names, peel, script, unbracketed
from ..syntax import Node, branch, spelled

BRACKETS = ("()", "[]", r"\{\}")
_NUMERAL = re.compile(r"\d{0,15}\.?\d{1,15}")
_CONSTANTS = {"I": 1.0, r"\mathbf{I}": 1.0, r"\mathbf{0}": 0.0, r"\vec{0}": 0.0, r"\infty": float("inf")}
_APPLIED = {
    r"\frac": ("div", "", r"\frac{§}{§}"),
    r"\sqrt": ("function", "sqrt", r"\sqrt{§}"),
    r"\root": ("function", "root", r"\sqrt[§]{§}"),
    r"\binom": ("function", "binom", r"\binom{§}{§}"),
    "!": ("function", "factorial", "§!"),
    "'": ("same", "", "§'"),
}
_EUCLIDEAN = ("2", "F")


def called_in(nodes: Iterable[Node]) -> frozenset[str]:
    """The letters that stand before a bracket which no factor would need: the `f` of `f(x)` and of `f(x, y)`."""
    pairs = (pair for node in nodes for part in node.walk() if part.kind == "product" for pair in pairwise(part.args))
    return frozenset(head_of(head) for head, bracket in pairs if head_of(head) and holds_arguments(bracket))


def head_of(node: Node) -> str:
    core = peel(node)[0]
    return core.text.rstrip("'") if core.kind == "symbol" else ""


def content_of(node: Node) -> Node | None:
    """What a bracket holds, whatever its scripts."""
    core = peel(node)[0]
    return core.args[0] if core.is_("group", *BRACKETS) and core.args else None


def holds_arguments(node: Node) -> bool:
    inner = content_of(node)
    return inner is not None and (is_letter(inner) or inner.kind in ("list", "infix", "chain", "number"))


def opaque(*nodes: Node) -> Expr:
    """It has the same value wherever it is spelt alike, and varies with the letters in it."""
    whole = branch("product", "", *nodes)
    has_spelling = not any(part.kind != "dots" and spelled(part) == r"\dots" for part in whole.walk())
    form = spelled(whole) if has_spelling else " ".join(whole.span.source.split())
    return Expr("opaque", form, tuple(map(letter, names(whole))), (form,))


class Operands(ABC):
    """`other_way` takes the less likely side of every ambiguity, and `is_ambiguous` says whether there was one."""

    def __init__(self, called: Collection[str], *, other_way: bool) -> None:
        self.called, self.other_way, self.is_ambiguous = called, other_way, False

    @abstractmethod
    def product(self, factors: Sequence[Node]) -> Expr:
        """The signs of a `term` stand among the factors."""

    def prefers_the_usual(self) -> bool:
        self.is_ambiguous = True
        return not self.other_way

    def read(self, node: Node) -> Expr:
        if node.kind == "either":
            return self.read(node.args[0 if self.prefers_the_usual() else -1])
        if node.kind == "sum":
            return self._sum(node)
        if node.kind == "chain" and len(node.args) == 3 and node.args[1].text in ("=", *ORDERS):
            return related(self.read(node.args[0]), node.args[1].text, self.read(node.args[2]))
        return self.product(factors_of(node))

    def operand(self, node: Node) -> Expr:
        core, layers = peel(node)
        if core.kind == "symbol" or core.is_("name", r"\mathrm{e}", r"\infty"):
            return self.scripted(*self.atom(node, ()))
        if core.is_("group", "||", r"\|\|") and core.args:
            return self._norm(core, layers)
        return self.scripted(self._plain(core), layers)

    def _plain(self, node: Node) -> Expr:
        if node.kind == "number" and _NUMERAL.fullmatch(node.text):
            return number(float(node.text), node.text)
        if node.kind == "apply" and node.text in _APPLIED:
            op, name, form = _APPLIED[node.text]
            return written(op, form, *map(self.read, node.args), name=name)
        inner = node.args[0] if node.kind == "group" and node.args else node
        if node.is_("group", r"\langle\rangle") and len(inner.items) == 2:
            return written("mul", r"\langle §, § \rangle", *map(self.read, inner.items))
        if node.is_("group", *BRACKETS, "{}", r"\underbrace") and inner is not node and inner.kind != "list":
            return written("same", "[§]" if node.text == "[]" else "(§)", self.read(inner))
        if node.kind == "cases" and all(len(row.args) == 2 for row in node.args[:-1]):
            parts = [part for row in node.args for part in (*map(self.read, row.args), ONE)[:2]]
            rows = (r"§ & §" if row.args[1:] else r"§ & \text{otherwise}" for row in node.args)
            return written("cases", r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", *parts)
        return self.read(node) if node.kind in ("sum", "either") else opaque(node)

    def atom(self, node: Node, arguments: Sequence[Node], form: str = "") -> tuple[Expr, list[Node]]:
        """The letter with its indices and arguments, and the scripts that are left for its value."""
        core, layers = peel(node)
        name, indices, last = core.text, list[Expr](), core
        while layers and self._is_index(layers[0]) and name not in ("e", r"\mathrm{e}")[layers[0].kind == "sub" :]:
            last, *layers = layers
            items = (one for item in unbracketed(last.args[1]).items for one in _side_by_side(item))
            name, indices = name + ("_" if last.kind == "sub" else "^"), [*indices, *map(self.read, items)]
        is_sized = name[-1] == "_" and all(one.op != "number" for one in indices)
        if (constant := _CONSTANTS.get(name[:-1] if is_sized else name)) is not None and not arguments:
            return number(constant, spelled(last)), layers
        if name in ("e", r"\mathrm{e}") and layers and layers[0].kind == "sup" and not _is_transpose(layers[0].args[1]):
            return written("function", "e^{§}", self.read(layers[0].args[1]), name="exp"), layers[1:]
        if arguments and layers and spelled(layers[0].args[-1]) == "-1":  # an inverse function
            last, *layers = layers
            name += "^{-1}"
        given = (opaque(one) if one.kind == "chain" else self.read(one) for one in arguments)
        return written("atom", spelled(last) + form, *given, *indices, name=name), layers

    def _is_index(self, layer: Node) -> bool:
        if layer.kind != "sup":
            return layer.kind == "sub"
        above = layer.args[1]
        may_count = bool(names(above)) and {*names(above)} <= {"t", "k", "i"} and above.kind in ("symbol", "sum")
        return above.is_("group", "()") or (may_count and not self.prefers_the_usual())

    def scripted(self, base: Expr, layers: Sequence[Node]) -> Expr:
        for layer in layers:
            above = layer.args[-1]
            if layer.kind == "sup" and _is_transpose(above):
                base = written("same", r"§^\top", base)
            elif layer.kind == "sup" and above.kind == "sum" and len(above.args) == 2 and _is_transpose(above.args[1]):
                base = written("pow", r"§^{-\top}", base, number(-1))
            elif layer.kind == "sup":
                base = written("pow", "§^{§}", base, self.read(above))
            elif layer.text in _APPLIED:
                op, name, form = _APPLIED[layer.text]
                base = written(op, form, base, name=name)
            else:
                base = opaque(layer)
        return base

    def _norm(self, bars: Node, layers: list[Node]) -> Expr:
        """Any norm of one number is a multiple of its absolute value."""
        kind = layers.pop(0).args[1] if layers and layers[0].kind == "sub" else None
        bar, below = "|" if bars.text == "||" else r"\|", f"_{{{spelled(kind)}}}" if kind else ""
        size = written("function", f"{bar} § {bar}{below}", self.read(bars.args[0]), name="abs")
        if kind and kind.text not in _EUCLIDEAN:
            size = written("mul", "§", size, letter(f"norm{below}"))
        return self.scripted(size, layers)

    def _sum(self, node: Node) -> Expr:
        signs, terms = node.args[::2], node.args[1::2]
        if any(sign.text not in "+-" for sign in signs) or any(term.kind == "dots" for term in terms):
            return bracketed(opaque(node))
        parts, at = [], 0
        while at < len(terms):
            factors, end = _with_its_summands(node, at)
            part = self.product(factors)
            parts.append(written("neg", "- §", part) if signs[at].text == "-" else part)
            at = end
        return added(parts)


def factors_of(node: Node) -> list[Node]:
    return [one for arg in node.args for one in factors_of(arg)] if node.kind in ("term", "product") else [node]


def _with_its_summands(whole: Node, at: int) -> tuple[list[Node], int]:
    """The factors of a term, and the number of the next. A binder in it reaches over later terms with its letter."""
    terms, factors = whole.args[1::2], factors_of(whole.args[2 * at + 1])
    for start, factor in enumerate(factors[:-1], 1):
        below = script(factor, "sub") if peel(factor)[0].is_("name", *BINDERS) else None
        indices = set(bound_by(below)) if below else set()
        end = max((n + 1 for n in range(at + 1, len(terms)) if not indices.isdisjoint(names(terms[n]))), default=0)
        if end:
            first = Node("sign", "+", (), factor.span), branch("product", "", *factors[start:])
            summand = branch("sum", "", *first, *whole.args[2 * at + 2 : 2 * end])
            return [*factors[:start], branch("group", "()", summand)], end
    return factors, at + 1


def _side_by_side(index: Node) -> Sequence[Node]:
    """The `i` and the `j` of `a_{ij}`."""
    is_run = index.kind == "product" and all(one.kind == "number" or one.text in INDICES for one in index.args)
    return index.args if is_run else (index,)


def _is_transpose(above: Node) -> bool:
    return not above.args and above.text in ("T", r"\top")
