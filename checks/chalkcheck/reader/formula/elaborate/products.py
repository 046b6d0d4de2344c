"""Sums and products as they are written: how far each function, operator and slash reaches."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from ....terms import fresh, lam, op
from ..parse.ellipses import collapsed, has_dots
from ..patterns import is_letter, names, peel, quoted, script
from ..scope import OMEGA
from ..shapes import NUMBER, Value, map_shape
from ..syntax import Node, Unread, branch, spelled
from . import algebra, customary, functions, notations, operators
from .algebra import Operand
from .calls import features, is_call, notice_features
from .coercion import applied, as_term, as_vector, bare_letter
from .context import Context
from .densities import density, is_density
from .indices import entry_of
from .leibniz import slashed
from .probability import mass
from .scripts import with_scripts
from .sets import product as cartesian
from .unknowns import unknown


def flattened(node: Node) -> list[Node]:
    """The factors and signs of a term, in one row."""
    if node.kind not in ("term", "product"):
        return [node]
    return [factor for part in node.args for factor in flattened(part)]


def total(cx: Context, node: Node) -> Value:
    signs, terms = [sign.text for sign in node.args[::2]], list(node.args[1::2])
    if r"\pm" in signs:
        raise Unread(r"`\pm` stands for two formulas", node.span)
    if has_dots(terms):
        signs, terms = _without_dots(node, signs, terms)
    if any(term.is_("apply", r"\%") for term in terms[1:]) and r"\%" not in spelled(terms[0]):
        cx.presume("the percentage read as a number, not as a share of the term before it")
    result: Value | None = None
    at = 0
    while at < len(terms):
        term, taken = _with_reach(
            cx,
            terms[at],
            list(zip(signs[at + 1 :], terms[at + 1 :], strict=False)),
            at > 0 and operators.has_operator(cx, terms[at - 1]),
        )
        value = cx.value(term)
        if result is None:
            result = algebra.negative(algebra.numeric(cx, value, term)) if signs[at] == "-" else value
        else:
            so_far = terms[0] if at == 1 and signs[0] == "+" else replace(node, args=node.args[: 2 * at])
            result = algebra.add(cx, (result, so_far), signs[at], (value, term), flat=at > 1 and signs[at - 1] == "+")
        at += 1 + taken
    assert result is not None
    return result


def _without_dots(node: Node, signs: list[str], terms: list[Node]) -> tuple[list[str], list[Node]]:
    """The run is among the last terms, which are all added or all subtracted."""
    start = len(signs) - len(list(takewhile(signs[-1].__eq__, reversed(signs))))
    if has_dots(terms[: start + 1]) or (start and signs[-1] == "+"):
        raise Unread("a sum with dots and minus signs is not read", node.span)
    terms = [*terms[:start], *collapsed(terms[start:], r"\sum")]
    return signs[: len(terms)], terms


def _with_reach(cx: Context, term: Node, later: list[tuple[str, Node]], after_sum: bool) -> tuple[Node, int]:
    """The term, with those later terms inside it that its `\\sum` reaches over, and their number."""
    factors = flattened(term)
    for at, factor in enumerate(factors if later else ()):
        reaching = operators.reaching(cx, factors, at)
        if reaching is None or reaching.end != len(factors):
            continue
        body = factors[at + 1 :]
        uses = [number for number, (_, other) in enumerate(later, 1) if operators.mentions(cx, other, reaching.letters)]
        plain = next((n for n, (_, other) in enumerate(later) if operators.has_operator(cx, other)), len(later))
        bracketed = (
            peel(body[-1])[0].kind == "group"
            and any(part.kind == "sum" for part in body[-1].walk())
            and not peel(body[-1])[0].text.startswith(("|", "\\|"))
            and (reaching.binds or len(body) == 1)
        )
        if peel(factor)[0].is_("name", r"\argmin", r"\argmax"):
            taken = len(later)
        elif uses and reaching.binds and not any(cx.known(letter) for letter in reaching.letters):
            taken = uses[-1]
        elif bracketed or (not uses and not (reaching.additive and plain == len(later))) or (uses and not plain):
            continue
        else:
            taken = len(later) if not uses else uses[-1] if reaching.binds else plain
            following = quoted(later[taken - 1][1])
            ways = [f"{following} read as outside {quoted(factor)}", f"{following} read as inside {quoted(factor)}"]
            inside_first = bool(uses) and (reaching.binds or all(map(_is_a_form, (as_term(body), later[0][1]))))
            remote = not uses and (after_sum or _is_total(factor, later[0][1]))
            if (
                cx.choose("far reach" if remote else "reach", *(ways[::-1] if inside_first else ways), remote=remote)
                == inside_first
            ):
                continue
        signed = [
            node
            for sign, other in [("+", as_term(body)), *later[:taken]]
            for node in (Node("sign", sign, (), other.span), other)
        ]
        return as_term([*factors[: at + 1], branch("group", r"\underbrace", branch("sum", "", *signed))]), taken
    return term, 0


def _is_a_form(term: Node) -> bool:
    """`y^T X w` is a number, so it cannot be added to a gradient."""
    first = next((factor for factor in flattened(term) if factor.kind not in ("number", "symbol", "apply")), term)
    is_row = first.kind == "sup" and first.args[1].text in ("T", r"\top") and not first.args[0].is_("symbol", *"ABX")
    return is_row or peel(first)[0].is_("group", r"\|\|")


def _is_total(operator: Node, term: Node) -> bool:
    """In `\\sum_{i=1}^n a_i + nc`, the factor `n` shows that `c` has been summed already."""
    factors = flattened(term)
    count = script(operator, "sup")
    return count in factors and not any(factor.is_("sign", "/") for factor in factors)


def term(cx: Context, node: Node) -> Value:
    factors = _with_sigmas(cx, _with_increments(cx, slashed(cx, flattened(node))))
    if has_dots(factors):
        if any(factor.is_("sign", "/") for factor in factors):
            raise Unread("a product with dots and slashes is not read", node.span)
        factors = collapsed(_with_calls_joined([factor for factor in factors if factor.kind != "sign"]), r"\prod")
    row: list[Operand] = []
    at = 0
    while at < len(factors):
        sign = factors[at].text if factors[at].kind == "sign" else ""
        if sign and notations.has_own_sign(cx, sign):
            raise Unread(f"brackets would show how far `{sign}` reaches", node.span)
        units, at = _side_by_side(cx, factors, at + bool(sign))
        if sign == "/":
            count = _denominator(cx, units)
            if units[0][1].is_("number", "1") and names(cx.root):  # `1/1+e^{-z}`
                cx.presume("only the 1 read as below the slash")
            below = (algebra.multiply(cx, units[:count]), as_term([unit for _, unit in units[:count]]))
            above = as_term([unit for _, unit in row])
            row = [
                (
                    algebra.divide(cx, (algebra.multiply(cx, row), above), below),
                    branch("term", "", above, Node("sign", "/", (), node.span), below[1]),
                ),
                *units[count:],
            ]
        elif sign and (special := _special_product(cx, row, sign, units)):
            row = special
        else:
            row += units
    return algebra.multiply(cx, row)


def _with_calls_joined(factors: list[Node]) -> list[Node]:
    """In `f(x_1) \\cdots f(x_n)`, each call is one item."""
    dots = next(at for at, factor in enumerate(factors) if factor.kind == "dots")
    heads = [peel(factor)[0] for factor in factors[dots + 1 : dots + 2] if is_letter(factor)]
    joined: list[Node] = []
    for factor in factors:
        if joined and peel(factor)[0].is_("group", "()") and peel(joined[-1])[0] in heads:
            factor = branch("product", "", joined.pop(), factor)
        joined.append(factor)
    return joined


def _with_increments(cx: Context, factors: list[Node]) -> list[Node]:
    """`\\Delta x` is one symbol, unless the text has a `\\Delta` of its own."""
    if r"\Delta" not in cx.root.texts or cx.known(r"\Delta"):
        return factors
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    leads = sum(first.is_("symbol", r"\Delta") and peel(second)[0].kind == "symbol" for first, second in pairs)
    if leads < sum(part.is_("symbol", r"\Delta") for part in cx.parts):
        return factors
    joined: list[Node] = []
    for factor in factors:
        if joined and joined[-1].is_("symbol", r"\Delta"):
            cx.presume(rf"$\Delta {peel(factor)[0].text}$ read as one symbol")
            factor = replace(_as_increment(factor), span=joined.pop().span.to(factor.span))
        joined.append(factor)
    return joined


def _as_increment(node: Node) -> Node:
    if node.kind == "symbol":
        return replace(node, text=rf"{{\Delta {node.text}}}")
    return replace(node, args=(_as_increment(node.args[0]), *node.args[1:]))


def _with_sigmas(cx: Context, factors: list[Node]) -> list[Node]:
    """An undeclared `\\Sigma` before a free `i` is a sum, unless the formula has matrices."""
    if cx.find(r"\Sigma") or cx.known("i") or not factors[1:]:
        return factors
    at = next((at for at, factor in enumerate(factors) if factor.is_("symbol", r"\Sigma")), len(factors) - 1)
    if not any("i" in names(factor) for factor in factors[at + 1 :]) or any(p.text in ("T", r"\top") for p in cx.parts):
        return factors
    cx.presume(r"$\Sigma$ read as a sum")
    return [*factors[:at], replace(factors[at], kind="name", text=r"\sum"), *factors[at + 1 :]]


def _special_product(cx: Context, left: list[Operand], sign: str, right: list[Operand]) -> list[Operand] | None:
    """Signs that do not multiply numbers or matrices: `A \\times B`, `f \\circ g`, `w \\cdot x`."""
    if sign == r"\times":
        columns = [as_vector(value) or value for value, _ in (left[-1], right[0])]
        if all(column.shape.is_vector for column in columns):
            left, right = [*left[:-1], (columns[0], left[-1][1])], [(columns[1], right[0][1]), *right[1:]]
        elif left[-1][0].term.op == "inner" and left[-1][1].kind == "term" and columns[1].shape.is_vector:
            raise Unread("brackets would show how far the cross product reaches", right[0][1].span)
    (first, start), (second, end) = left[-1], right[0]
    node = branch("term", "", start, Node("sign", sign, (), start.span), end)
    if sign in (r"\cdot", "*") and first.shape.kind == "matrix" and first.shape == second.shape:
        (cx.presume if sign == "*" else cx.note)(f"${sign}$ read as the usual product, not as one of matching entries")
    if sign == r"\odot" or (sign == r"\circ" and "matrix" in (first.shape.kind, second.shape.kind)):
        if len(left) + len(right) > 2:
            raise Unread(f"brackets would show how far `{sign}` reaches", node.span)
        value = algebra.entry_by_entry(cx, *((algebra.matrix_of(cx, side), side) for side in (start, end)))
    elif sign == r"\circ":
        for function in (first, second):
            if function.shape == NUMBER:
                cx.revise(function, map_shape(NUMBER, NUMBER))
        if not (first.shape.kind == "map" == second.shape.kind):
            raise Unread(r"`\circ` is read only between functions", node.span)
        point = Value(fresh(second.shape.parts[0].type), second.shape.parts[0])
        result = applied(cx, first, [(applied(cx, second, [(point, end)], node), end)], node)
        value = Value(lam(point.term, result.term), map_shape(point.shape, result.shape, second.shape.domain))
    elif sign == r"\times" and first.shape.kind == "set" == second.shape.kind:
        value = cartesian([first, second])
    elif sign == r"\times" and first.shape.is_vector and right[-1][0].shape.is_vector:
        if len(right) > 1 or any(value.shape.kind == "matrix" for value, _ in left[:-1]):
            raise Unread("brackets would show how far the cross product reaches", node.span)
        value = algebra.cross(cx, left[-1], right[0])
    elif sign == r"\times" and all(_is_vector_letter(cx, side, "uvw") for side in (first, second)):
        cx.presume(r"$\times$ read as a product of numbers, not as a cross product")
        return None
    elif sign in (r"\oplus", r"\otimes"):
        raise Unread(f"`{sign}` is not in the language", node.span)
    elif (
        sign == r"\cdot"
        and first.shape.is_vector
        and len(right) == 1
        and (second.shape.is_vector or _is_vector_letter(cx, second))
    ):
        value = algebra.inner(cx, left[-1], right[0])
    else:
        return None
    return [*left[:-1], (value, node), *right[1:]]


def _is_vector_letter(cx: Context, value: Value, letters: str = "xwuvz") -> bool:
    found = cx.open_entry(value.term)
    return found is not None and bare_letter(found[0].name) in letters


def _denominator(cx: Context, units: list[Operand]) -> int:
    """How many of the factors after a slash are below it."""
    numbers = next(
        (
            n
            for n, (value, node) in enumerate(units)
            if n and (value.shape != NUMBER or operators.has_operator(cx, node))
        ),
        len(units),
    )
    if numbers == 1:
        return 1
    rest, first = spelled(as_term([node for _, node in units[1:numbers]])), spelled(units[0][1])
    ways = [
        f"$/{first} {rest}$ read as $/({first} {rest})$",
        f"$/{first} {rest}$ read with only ${first}$ below the slash",
    ]
    apart = (
        units[1][1].span.first.spaced > 0
        and units[0][1].kind == "number"
        or peel(flattened(units[1][1])[0])[0].kind in ("group", "name")
    )
    return numbers if cx.choose("slash", *(ways[::-1] if apart else ways)) == apart else 1


def _side_by_side(cx: Context, factors: list[Node], at: int) -> tuple[list[Operand], int]:
    units: list[Operand] = []
    while at < len(factors) and factors[at].kind != "sign":
        if units and units[-1][1].kind == "number":
            _check_after_number(cx, units[-1][1], factors[at])
            if _is_mixed(cx, units[-1][1], factors[at]):
                whole, node = units.pop()
                units.append(
                    (Value(op("add", whole.term, cx.value(factors[at]).term)), branch("product", "", node, factors[at]))
                )
                at += 1
                continue
        value, end = unit(cx, factors, at)
        units.append((value, as_term(factors[at:end])))
        at = end
    return units, at


def _check_after_number(cx: Context, first: Node, second: Node) -> None:
    if first.text == "2" and second.is_("apply", "!") and second.args[0].kind == "symbol":
        cx.presume(f"the factor 2 read as outside {quoted(second)}")
    if second.kind == "number":
        raise Unread("two numbers stand side by side", first.span.to(second.span))


def _is_mixed(cx: Context, first: Node, second: Node) -> bool:
    digits = second.is_("apply", r"\frac") and all(
        part.kind == "number" and part.text.isdigit() and len(part.text) < 4 for part in (first, *second.args)
    )
    if not digits or int(second.args[0].text) >= int(second.args[1].text):
        return False
    both = quoted(branch("product", "", first, second))
    return cx.choose("mixed number", f"{both} read as a product", f"{both} read as a mixed number") == 1


def unit(cx: Context, factors: list[Node], at: int) -> tuple[Value, int]:
    """One factor with the arguments that it takes, and where the next one starts."""
    found = operators.operator(cx, factors, at) or functions.built_in(cx, factors, at)
    found = found or customary.function(cx, factors, at)
    if found:
        return found
    head = factors[at]
    if table := features(cx, factors, at):
        group, scripts = peel(factors[at + 1])
        return with_scripts(cx, table, branch("product", "", head, group), scripts), at + 2
    value = cx.value(head) if head.kind != "sup" or not _takes_argument(cx, head.args[0], factors, at) else None
    layers = [head] if value is None else []  # `f^2(x)`, `w^T(t)`
    if layers and head.args[1].kind == "number":
        cx.presume(f"{quoted(head)} read as a power of the value, not as an iterate or a derivative")
    value = value or cx.value(head.args[0])
    at, called = at + 1, False
    while at < len(factors):
        group, scripts = peel(factors[at])
        is_word = head.kind == "symbol" and re.fullmatch(r"\\mathrm\{\w\w+\}", head.text)
        takes_square = not called and (is_word or value.shape.kind == "map")
        if not (group.args and (group.is_("group", "()") or (takes_square and group.is_("group", "[]")))):
            break
        if group.args[0].is_("symbol", r"\omega") and not cx.known(r"\omega") and OMEGA in value.term.variables:
            pass
        elif not called and value.shape.kind != "distribution" and is_density(cx, head, group.args[0]):
            value = density(cx, head, group.args[0])
        elif (
            value.shape.is_vector
            and head.kind in ("symbol", "sub")
            and group.args[0].kind in ("symbol", "number")
            and (not cx.open_entry(value.term) or group.args[0].text in ("i", "j"))
        ):
            cx.note(f"{quoted(branch('product', '', head, group))} read as an entry")
            value = entry_of(cx, value, group.args[0], group)
        elif value.shape.kind == "distribution":
            value = mass(cx, value, group.args[0] if group.args[0].kind != "list" else group)
        elif called and value.shape == NUMBER and group.args[0].kind not in ("symbol", "sub", "list"):
            break
        elif value.shape.kind == "map" or is_call(cx, value, head, group):
            given = functions.arguments(cx, group)
            if value.shape == NUMBER and not called and not cx.open_entry(value.term):
                value = unknown(cx, spelled(head), [argument for argument, _ in given])
            else:
                value = applied(cx, value, given, branch("product", "", head, group))
        else:
            break
        value = with_scripts(cx, value, branch("product", "", head, group), [*layers, *scripts])
        layers, called = [], True
        at += 1
    return value, at


def _takes_argument(cx: Context, base: Node, factors: list[Node], at: int) -> bool:
    notice_features(cx, factors, at)
    entry = cx.find(spelled(base)) if is_letter(base) else None
    above = factors[at].args[1]
    called = at + 1 < len(factors) and peel(factors[at + 1])[0].is_("group", "()")
    if called and not entry and above.kind == "number" and re.fullmatch(r"\\mathrm\{\w\w\w+\}", base.text):
        entry = cx.guess(base.text, map_shape(NUMBER, NUMBER))  # `\text{Bias}^2(y)`
    is_function = called and entry is not None and entry.value.shape.kind == "map"
    if is_function and spelled(above) == "-1" and entry and entry.value.shape.parts[1].kind != "matrix":
        raise Unread(f"the inverse function {quoted(factors[at])} is not in the language", factors[at].span)
    return is_function and (above.kind == "number" or above.text in ("T", r"\top"))
