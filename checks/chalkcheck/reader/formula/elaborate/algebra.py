"""Arithmetic on numbers and matrices, with their shapes checked."""

from collections.abc import Sequence
from itertools import pairwise

from ....terms import ONE, REAL, ZERO, Term, fresh, num, op, over, subterms
from ..patterns import is_letter, peel, quoted, unbracketed
from ..shapes import NUMBER, TRUTH, Value, matrix
from ..syntax import Misfit, Node, Unread, branch, spelled
from .coercion import (
    alike,
    as_columns,
    as_vector,
    at_own_parameters,
    bare_letter,
    by_rows,
    entrywise,
    fit,
    is_capital,
    number,
    suspect_matrix,
)
from .context import Context
from .notations import is_own
from .unknowns import unknown

Operand = tuple[Value, Node]
_NORMS = {"": "norm", "2": "norm", "1": "norm_1", r"\infty": "norm_inf"}
_MAX_MATRIX_POWER = 16


def numeric(cx: Context, value: Value, node: Node) -> Value:
    """A number or a matrix."""
    if value.shape.kind == "matrix":
        return _settled(cx, value)
    if value.shape.kind == "truth" and node.is_("group", "[]"):
        return Value(op("ind", value.term))
    if node.is_("group", "[]", r"\{\}") and value.shape.kind != "truth" and _is_bare(node) and not is_own(cx, node):
        cx.presume(f"{quoted(node)} read as a plain bracket, not as a whole or a fractional part")
    if value.term.op == "listed" and len(value.term.args) == 1 and node.is_("group", r"\{\}"):
        (item,), (shape,) = value.term.args, value.shape.parts
        return numeric(cx, Value(item.args[0] if item.op == "table" else item, shape), node.args[0])
    if value.term.op == "interval_cc" and node.is_("group", "[]"):
        return by_rows([[end] for end in value.term.args])
    if full := at_own_parameters(cx, value, node):
        return numeric(cx, full, node)
    cx.presumed |= value.shape.kind == "pair"  # a tuple may be a row
    return as_vector(value) or as_columns(value) or fit(cx, value, NUMBER, node)


def _is_bare(bracket: Node) -> bool:
    """Whether it holds one small letter, a decimal or a half, which need no bracket."""
    inner = bracket.args[0] if bracket.args else bracket
    halved = (inner.kind == "term" or inner.is_("apply", r"\frac")) and spelled(inner).endswith(("/2", "{2}"))
    return halved or (inner.kind == "symbol" and inner.text.islower()) or (inner.kind == "number" and "." in inner.text)


def _settled(cx: Context, value: Value) -> Value:
    return Value(op("entry", value.term, 1, 1)) if all(cx.size(side) is ONE for side in value.shape.size) else value


def negative(value: Value) -> Value:
    if value.term.op == "num" and value.term.value > 0:
        return Value(num(-value.term.value))
    return Value(op("mat_neg" if value.shape.kind == "matrix" else "neg", value.term), value.shape)


def add(cx: Context, left: Operand, sign: str, right: Operand, flat: bool) -> Value:
    """`flat` when the left is itself the sum of the terms so far."""
    if events := _events([left, right]):
        return Value(events[0] | events[1] if sign == "+" else events[0] & ~events[1], TRUTH)
    are_sets = left[0].shape.kind == "set" == right[0].shape.kind and sign == "-"
    if are_sets and left[0].term.op == right[0].term.op == "interval_cc":
        are_sets = cx.choose("brackets", *(f"square brackets read as {what}" for what in ("vectors", "intervals"))) == 1
    if are_sets:
        first, second = alike(cx, left[0], right[0], (left[1], right[1]), "subtracted")
        is_plain = first.term.op in ("listed", "range", "universe", "integers")  # `\mathbb{R} - \{0\}`
        if first.shape.parts[0].kind in ("number", "matrix") and not is_plain:
            cx.presume("the minus between sets read as leaving elements out, not as the set of all differences")
        return Value(op("diff", first.term, second.term), first.shape)
    first, second = numeric(cx, *left), numeric(cx, *right)
    is_intercept = right[1].kind == "symbol" or (is_letter(right[1]) and "0" in spelled(right[1]))
    if is_intercept or second.term is ONE:
        second = _in_each_entry(cx, (second, right[1]), first)
    if first.term is ONE:
        first = _in_each_entry(cx, (first, left[1]), second)
    if first.shape.kind == "matrix" and second.shape.is_vector and not first.shape.is_vector:
        cx.note(f"{quoted(right[1])} read as one vector, not as added to each row")
    if first.shape.kind == "matrix" and second.shape == NUMBER and is_letter(left[1]) and not first.shape.is_vector:
        cx.note(f"{quoted(right[1])} read as a number, not as that multiple of the identity")
    first, second = alike(cx, first, second, (left[1], right[1]), "added")
    if first.shape.kind == "matrix":
        return Value(op("mat_add" if sign == "+" else "mat_sub", first.term, second.term), first.shape)
    if sign == "-":
        return Value(op("sub", first.term, second.term))
    return Value(op("add", *(first.term.args if flat and first.term.op == "add" else (first.term,)), second.term))


def _in_each_entry(cx: Context, number: Operand, beside: Value) -> Value:
    """A number that is added to a vector, where nothing else has a reading."""
    value, node = number
    guess = f"the number {quoted(node)} read as added to each entry"
    is_spread = beside.shape.is_vector and value.shape == NUMBER and cx.may_guess("intercept", guess)
    return Value(op("constant_matrix", value.term), beside.shape) if is_spread else value


def _events(operands: Sequence[Operand]) -> list[Term]:
    """The operands, if all are events: `A + B`, `A - B` and `AB` are then a union, a difference, an intersection."""
    are_events = all(value.shape == TRUTH and not node.is_("group", "[]") for value, node in operands)
    return [value.term for value, _ in operands] if are_events else []


def multiply(cx: Context, factors: Sequence[Operand]) -> Value:
    if len(factors) == 1:
        return factors[0][0]
    if events := _events(factors):
        return Value(op("and", *events), TRUTH)
    factors = [(numeric(cx, value, node), node) for value, node in factors]
    factors = [_as_written(factor, after) for factor, after in pairwise(factors)] + [factors[-1]]
    before, (_, last) = factors[-2][0].shape, factors[-1]
    if last.is_("number", "1") and before.kind == "matrix" and not before.is_vector and _follows_a_factor(cx, last):
        cx.presume("the 1 after a matrix read as a vector of ones")
        factors[-1] = Value(op("constant_matrix", 1), matrix(before.size[1])), last
    _blame_guesses(cx, factors)
    numbers: list[Term] = []
    pending: list[Operand] = []  # products of matrices; each later one is a row that should end as a number
    for value, node in factors:
        if value.shape.kind == "matrix" and pending:
            (left, start), rows = pending[-1], cx.size(value.shape.size[0])
            starts_number = rows is ONE and cx.size(left.shape.size[1]) is not ONE
            if not starts_number:
                pending.pop()
                value, node = _matmul(cx, (left, start), (value, node)), branch("product", "", start, node)
        if value.shape.kind == "matrix":
            pending.append((value, node))
        else:
            numbers.append(value.term)
    if len(pending) > 1:
        _matmul(cx, pending[0], pending[1])
        raise Misfit("the sizes of its factors could not be worked out", pending[0][1].span.to(pending[1][1].span))
    scalar = op("mul", *numbers) if len(numbers) > 1 else numbers[0] if numbers else None
    if not pending:
        return Value(scalar or ONE)
    result = pending[0][0]
    return Value(op("scale", scalar, result.term), result.shape) if scalar else result


def _follows_a_factor(cx: Context, node: Node) -> bool:
    """With no sign between them."""
    return any(part.kind == "product" and part.args[-1] is node for part in cx.parts)


def _as_written(factor: Operand, after: Operand) -> Operand:
    """`[a, b]` is a row where a column or a matrix follows it."""
    value, node = factor
    if (
        node.is_("group", "[]", "()")
        and node.args[0].kind == "list"
        and value.shape.is_vector
        and after[0].shape.kind == "matrix"
        and after[0].shape.size[0] is not ONE
    ):
        return Value(op("transpose", value.term), matrix(ONE, value.shape.size[0])), node
    return factor


def _blame_guesses(cx: Context, factors: Sequence[Operand]) -> None:
    """In `w^T x` or `Xw`, what has not been declared is no number."""
    for at, (value, node) in enumerate(factors):
        if value.shape != NUMBER:
            continue
        before = factors[at - 1][0].shape if at else NUMBER
        after = factors[at + 1][0].shape if at + 1 < len(factors) else NUMBER
        core = peel(node)[0]
        capital = core.kind == "symbol" and is_capital(core.text)
        if before.kind == "matrix" and not before.is_vector and (capital or after.kind != "matrix"):
            suspect_matrix(cx, node)
        elif capital and after.kind == "matrix" and cx.size(after.size[0]) is not ONE and core.text not in "BCGLR":
            suspect_matrix(cx, node, vector=False)


def _matmul(cx: Context, left: Operand, right: Operand) -> Value:
    (rows, shared), (other, columns) = left[0].shape.size, right[0].shape.size
    if not cx.same_size(shared, other):
        sides = [f"{quoted(node)} is {cx.resolved(value.shape).described}" for value, node in (left, right)]
        cause = f"{sides[0]} and {sides[1]}, so they cannot be multiplied"
        both = branch("product", "", left[1], right[1])
        if left[0].shape.is_vector and is_letter(left[1]) and not right[0].shape.is_vector and rows is other:
            cx.note(f"{quoted(left[1])} read as a column, not as a row")
        error = cx.misfit(cause, both, left[0], right[0])
        are_vectors = isinstance(error, Misfit) and left[0].shape.is_vector and right[0].shape.is_vector
        if are_vectors and cx.may_guess("inner", "two vectors side by side read as their inner product"):
            return inner(cx, left, right)
        raise error
    return _settled(cx, Value(op("matmul", left[0].term, right[0].term, shared), matrix(rows, cx.size(columns))))


def divide(cx: Context, top: Operand, bottom: Operand) -> Value:
    dividend, divisor = numeric(cx, *top), fit(cx, bottom[0], NUMBER, bottom[1]).term
    if dividend.shape.kind == "matrix":
        return Value(op("scale", op("div", ONE, divisor), dividend.term), dividend.shape)
    return Value(op("div", dividend.term, divisor))


def transpose(cx: Context, value: Value, node: Node) -> Value:
    is_listed = node.kind == "group" and bool(node.args) and node.args[0].kind == "list"
    if is_listed and (column := value if value.shape.is_vector else as_vector(value)):
        return column  # (a, b)^T: it is written as a row
    value = numeric(cx, value, node)
    if value.shape == NUMBER:
        suspect_matrix(cx, node)
        found = cx.open_entry(value.term)
        if found and is_letter(node) and value.term not in cx.counts and bare_letter(found[0].name) not in "ijknT":
            cx.revise(value, cx.open_matrix(found[0].name, vector=True))  # the multipliers in `\lambda^T b`
        if found and found[0].name in cx.hints.fixed:
            raise Misfit(f"{quoted(node)} is transposed, but is a number", node.span)
        return value
    return Value(op("transpose", value.term), matrix(*value.shape.size[::-1]))


def side_of_square(cx: Context, value: Value, node: Node, purpose: str) -> Term:
    rows, columns = value.shape.size
    if not cx.same_size(rows, columns):
        raise cx.misfit(
            f"{quoted(node)} is {cx.resolved(value.shape).described}, and only a square matrix has {purpose}",
            node,
            value,
        )
    return rows


def power(cx: Context, base: Operand, exponent: Node) -> Value:
    value, node = numeric(cx, *base), base[1]
    amount = number(cx, exponent)
    if value.shape == NUMBER:
        square = value.term.args[0].args[0] if value.term.op == "named" and value.term.args[0].op == "sqrt" else ONE
        if amount is num(2) and square.op == "named" and square.name.endswith("^2"):
            return Value(square)  # the text defined σ², and σ is only its root
        if amount is num(-1) and all(
            is_capital(part.text) for part in unbracketed(node).walk() if part.kind == "symbol"
        ):
            suspect_matrix(cx, node, vector=False)
        return Value(op("exp", amount) if value.term is op("exp", ONE) else op("pow", value.term, amount))
    if value.shape.is_vector and amount is not num(-1):
        raise Misfit(f"{quoted(node)} is a vector, and its power may mean a norm or each entry's power", node.span)
    side = side_of_square(cx, value, node, "an inverse" if amount is num(-1) else "powers")
    if amount.op != "num" or amount.value.denominator != 1 or abs(amount.value) > _MAX_MATRIX_POWER:
        if value.term.variables.isdisjoint(cx.open) or op("identity") in value.term.args:
            if amount.op == "num" or any(part.op in ("div", "neg") for part in subterms(amount)):
                return unknown(cx, r"\mathrm{power}", [value, Value(amount)], value.shape)
            if value.term.op == "var":
                cx.presume(f"the superscript of {quoted(node)} read as a power")
            return Value(op("mat_power", value.term, amount, side), value.shape)
        raise Misfit(
            f"a matrix is raised to the power {quoted(exponent)}; only small whole numbers are read", node.span
        )
    factor = op("inverse", value.term, side) if amount.value < 0 else value.term
    result = op("identity") if amount is ZERO else factor
    for _ in range(abs(int(amount.value)) - 1):
        result = op("matmul", result, factor, side)
    return Value(result, value.shape)


def matrix_of(cx: Context, node: Node, vector: bool = True) -> Value:
    """What stands where a vector or a matrix is usual, though a number will do."""
    value = cx.value(node)
    if value.shape.kind == "element":
        value = fit(cx, value, cx.open_matrix("x", True), node)
    value = numeric(cx, value, node)
    if value.shape == NUMBER:
        suspect_matrix(cx, node, vector=vector)
    return value


def norm(cx: Context, node: Node, below: Node | str = "") -> Value:
    kind = below if isinstance(below, str) else spelled(below).replace(r"\ell_", "").replace("L_", "")
    frobenius = kind in ("F", r"\mathrm{F}", r"\mathrm{Fro}")
    value = matrix_of(cx, node, vector=not frobenius)
    if not kind and any(name.startswith(r"\langle") for name in cx.scope.entries):
        cx.presume("the norm read as the Euclidean one, not as that of the text's own inner product")
    if value.shape == NUMBER and kind in _NORMS and not (kind == r"\infty" and cx.scope.random_in(value.term)):
        if kind and cx.scope.random_in(value.term):
            raise Unread(f"the norm of the random variable {quoted(node)} may be a moment", node.span)
        return Value(op("abs", value.term))
    if value.shape == NUMBER:
        raise Misfit(f"{quoted(node)} is a number, so its norm ${kind}$ is not understood", node.span)
    flat = any(cx.size(side) is ONE for side in value.shape.size)
    if frobenius or (flat and kind in _NORMS):
        return Value(op(_NORMS.get(kind, "norm"), value.term, *value.shape.size))
    if not flat and (operator := _norm_of_a_matrix(cx, kind, node)):
        return Value(op(operator, value.term, *value.shape.size))
    if isinstance(below, str) or not flat or kind in _NORMS or kind.startswith((r"\mathcal", r"\mathrm")):
        if not isinstance(below, str) and any(part.kind == "symbol" and cx.known(part.text) for part in below.walk()):
            raise Unread(f"the norm with subscript ${kind}$ is not in the language", node.span)
        return unknown(cx, rf"\mathrm{{norm}}_{{{kind}}}" if kind else r"\mathrm{norm}", [value])
    return _parametric_norm(cx, (value if value.shape.is_vector else transpose(cx, value, node), node), below)


def _norm_of_a_matrix(cx: Context, kind: str, node: Node) -> str:
    """`\\|A\\|_2` is as a rule the operator norm, though some write it for Frobenius's. A bare one may be any."""
    if kind not in ("", "2"):
        return "spectral_norm" if kind.removeprefix(r"\mathrm").strip("{}") == "op" else ""
    ways = [f"the norm of {quoted(node)} read as the {name} norm" for name in ("operator", "Frobenius")]
    way = cx.choose("norm of a matrix", *ways, remote=bool(kind))
    if not kind:
        cx.presume(ways[way])
    return ("spectral_norm", "norm")[way]


def _parametric_norm(cx: Context, vector: Operand, below: Node) -> Value:
    """`\\|x\\|_p` for a number p, and `\\|x\\|_A` for a matrix A."""
    value, node = vector
    parameter = matrix_of(cx, below, vector=False) if is_capital(peel(below)[0].text) else cx.value(below)
    if parameter.shape.kind == "matrix":
        cx.note(f"the norm with subscript {quoted(below)} read as the root of its quadratic form")
        form = multiply(cx, [(transpose(cx, value, node), node), (parameter, below), vector])
        return Value(op("sqrt", fit(cx, form, NUMBER, node).term))
    degree, places = fit(cx, parameter, NUMBER, below).term, op("range", 1, value.shape.size[0])
    if degree is ZERO:
        return Value(over("sum", places, lambda i: op("ind", op("ne", op("entry", value.term, i, 1), 0))))
    return Value(
        over("sum", places, lambda i: op("abs", op("entry", value.term, i, 1)) ** degree) ** op("div", 1, degree)
    )


def entry_by_entry(cx: Context, left: Operand, right: Operand) -> Value:
    first, second = alike(cx, left[0], right[0], (left[1], right[1]), "multiplied entry by entry")
    if first.shape == NUMBER:
        return Value(op("mul", first.term, second.term))
    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    entries = (op("entry", side.term, row, column) for side in (first, second))
    return Value(entrywise(row, column, op("mul", *entries)), first.shape)


def inner(cx: Context, left: Operand, right: Operand) -> Value:
    first, second = alike(cx, left[0], right[0], (left[1], right[1]), "multiplied entry by entry")
    if first.shape == NUMBER:
        if cx.scope.random_in(first.term) and cx.scope.random_in(second.term) and not cx.measuring:
            cx.presume("the inner product of two random variables read as their product, not as its mean")
        return Value(op("mul", first.term, second.term))
    return Value(op("inner", first.term, second.term, *first.shape.size))


def cross(cx: Context, left: Operand, right: Operand) -> Value:
    first, second = alike(cx, left[0], right[0], (left[1], right[1]), "multiplied")
    if not cx.same_size(first.shape.size[0], num(3)):
        raise Unread("a cross product is read only of vectors with 3 entries", left[1].span)

    def part(i: int, j: int) -> Term:
        return op("mul", op("entry", first.term, i, 1), op("entry", second.term, j, 1))

    return by_rows([[op("sub", part(i, j), part(j, i))] for i, j in ((2, 3), (3, 1), (1, 2))])
