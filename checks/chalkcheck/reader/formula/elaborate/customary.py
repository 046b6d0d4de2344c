"""Letters that name a known function unless the text gives them a meaning: `\\lambda_{\\max}(A)`, `H(X \\mid Y)`."""

import re
from collections.abc import Sequence

from ....terms import AMBIENT, OUTCOME, ZERO, Term, conjunction, fresh, lam, named, op, substitute
from ..patterns import is_letter, peel, quoted
from ..scope import OMEGA, Scope
from ..shapes import Value, map_shape
from ..syntax import Node, branch, spelled
from . import algebra
from .coercion import bare_letter, for_unknown
from .context import Context
from .scripts import with_scripts

_EXTREME = re.compile(r"\\(lambda|sigma)_\W*(?:mathrm\W*)?(max|min)\W*")
_DIVERGENCE = re.compile(r"(?:[Dd]_\W*)?(?:\\?mathrm\W*)?KL\W*")
PROJECTION = r"\mathrm{Proj}_"
_PROJECTIONS = (r"\Pi", r"\mathcal{P}", r"\mathrm{Proj}", r"\mathrm{proj}")
_DISCRETE = "XYZ"


def function(cx: Context, factors: list[Node], at: int) -> tuple[Value, int] | None:
    head = factors[at]
    group, outside = peel(factors[at + 1]) if at + 1 < len(factors) else (head, [])
    powers = [head] if head.kind == "sup" and head.args[1].kind == "number" else []
    name = head.args[0] if powers else head
    if group is head or not (group.is_("group", "()") and group.args) or peel(name)[0].kind != "symbol":
        return None
    if cx.known(spelled(name)):
        return None
    if projected := _projection(cx, name, group):
        return with_scripts(cx, projected, branch("product", "", head, group), outside), at + 2
    inner = group.args[0]
    value = _extreme(cx, name, inner) or _information(cx, name, inner) or _divergence(cx, name, inner)
    if value is None:
        return None
    return with_scripts(cx, value, branch("product", "", head, group), [*powers, *outside]), at + 2


def is_about_a_matrix(scope: Scope, name: Node, group: Node) -> bool:
    """`\\lambda_{max}(A) = 3` is a claim about a declared `A`, and defines no function."""
    entries = (entry for item in group.items for entry in scope.lookup(spelled(item)))
    return bool(_EXTREME.fullmatch(spelled(name))) and any(one.value.shape.kind == "matrix" for one in entries)


def _extreme(cx: Context, name: Node, inner: Node) -> Value | None:
    """The largest or the smallest eigenvalue or singular value."""
    if not (found := _EXTREME.fullmatch(spelled(name))) or inner.kind == "list":
        return None
    whole = algebra.matrix_of(cx, inner, vector=False)
    if whole.shape.kind != "matrix" or whole.shape.is_vector:
        return None
    if found[1] == "lambda":
        size = algebra.side_of_square(cx, whole, inner, "eigenvalues")
        return Value(op("top_eigenvalue" if found[2] == "max" else "bottom_eigenvalue", whole.term, size))
    if found[2] == "max":
        return Value(op("spectral_norm", whole.term, *whole.shape.size))
    cx.presume(f"{quoted(name)} read as the least stretch of a vector")
    rows, columns = whole.shape.size
    gram = op("matmul", op("transpose", whole.term), whole.term, rows)
    return Value(op("sqrt", op("bottom_eigenvalue", gram, columns)))


def _information(cx: Context, name: Node, inner: Node) -> Value | None:
    """The entropy of discrete variables, and their mutual information, each given others or not."""
    if not name.is_("symbol", "H", "I"):
        return None
    left, right = inner.args if inner.is_("infix", r"\mid") else (inner, None)
    groups = [part.items for part in left.args] if left.is_("list", ";") else [left.items]
    given = right.items if right else ()
    letters = [item for group in (*groups, given) for item in group]
    if len(groups) != 1 + (name.text == "I") or not all(_is_random(cx, item) for item in letters):
        return None
    cx.presume(f"{quoted(name)} read as the {'mutual information' if groups[1:] else 'entropy'} of discrete variables")
    cx.natural_logs = True

    def surprise(items: Sequence[Node]) -> Term:
        return _log_chance(cx, given) - _log_chance(cx, [*items, *given])

    each = surprise(groups[0])
    if groups[1:]:
        each = each + surprise(groups[1]) - surprise([*groups[0], *groups[1]])
    mean = op("expect", AMBIENT, lam(OMEGA, each))
    mean = mean / op("log", cx.choices["log"]) if "log" in cx.choices else mean
    return Value(named(f"{name.text}({spelled(inner)})", mean))


def _projection(cx: Context, name: Node, group: Node) -> Value | None:
    """An unknown function with vectors for values. `prose/projections.py` says what it is taken to do."""
    onto = cx.known(name.args[1].text) if name.kind == "sub" and name.args[0].text in _PROJECTIONS else None
    if not (onto and onto.value.shape.kind == "set" and onto.value.shape.parts[0].is_vector):
        return None
    space = onto.value.shape.parts[0]
    point = algebra.matrix_of(cx, group.args[0], vector=True)
    entry = cx.find(PROJECTION) or cx.guess(PROJECTION, map_shape(onto.value.shape, map_shape(space, space)))
    return Value(entry.value.term(onto.value.term, for_unknown(cx, point)), space) if point.shape.is_vector else None


def _divergence(cx: Context, name: Node, inner: Node) -> Value | None:
    """The KL divergence of two lists of probabilities."""
    if not _DIVERGENCE.fullmatch(spelled(name)) or len(inner.items) != 2:
        return None
    if not all(one.kind == "symbol" and _is_a_list(cx, one.text) for one in inner.items):
        return None
    cx.presume(f"{quoted(name)} read as the KL divergence")
    index = Node("symbol", "i", (), inner.span)
    first, second = (branch("sub", "", one, index) for one in inner.items)
    total, log = (Node("name", text, (), inner.span) for text in (r"\sum", r"\log"))
    factors = branch("sub", "", total, index), first, log, branch("apply", r"\frac", first, second)
    value = cx.value(branch("product", "", *factors))
    return Value(named(f"{spelled(name)}({spelled(inner)})", value.term))


def _is_a_list(cx: Context, letter: str) -> bool:
    entry = cx.known(letter)
    return entry.value.shape.is_vector if entry else cx.known(f"{letter}_") is not None


def _is_random(cx: Context, item: Node) -> bool:
    if not is_letter(item):
        return False
    term = cx.value(item).term
    found = cx.open_entry(term)
    if OMEGA not in term.variables and found and bare_letter(found[0].name) in _DISCRETE:
        cx.randomise([found[0]])
    return cx.scope.random_in(term) == [OMEGA]


def _log_chance(cx: Context, items: Sequence[Node]) -> Term:
    """Of the values that these variables have at this outcome."""
    other = fresh(OUTCOME, r"\omega'")
    values = [for_unknown(cx, cx.value(item)) for item in items]
    same = conjunction(op("eq", substitute(value, {OMEGA: other}), value) for value in values)
    return op("log", op("prob", AMBIENT, lam(other, same))) if items else ZERO
