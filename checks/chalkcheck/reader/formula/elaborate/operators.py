"""Operators that reach over what follows them: sums, extrema, unions, expectations and derivatives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..patterns import BINDERS, ORDERS, bound_by, is_letter, names, peel, quoted, script, unbracketed
from ..shapes import NUMBER, TRUTH, Value, set_shape
from ..syntax import Node, Unread, branch, chain, listed, typed
from . import algebra, analysis, calculus
from .binders import bind, free_indices
from .coercion import as_term, bare_letter, is_capital
from .context import Context
from .densities import density, is_mass
from .functions import arguments, is_statement
from .indices import entry_of, indexed_by
from .leibniz import leibniz
from .probability import measure, outcomes_such_that
from .scripts import with_scripts
from .sets import entries_of, event, set_of_node

_FOLDS = {r"\sum": "sum", r"\prod": "prod", r"\max": "max_over", r"\min": "min_over", r"\sup": "sup", r"\inf": "inf"}
_MEASURES = {r"\Pr": "prob", r"\mathbb{E}": "expect", r"\mathrm{Var}": "variance", r"\mathrm{Cov}": "covariance"}
_LETTERS = {
    form.format(letter): kind
    for letter, kind in (("P", "prob"), ("E", "expect"))
    for form in ("{}", r"\mathbf{{{}}}", r"\mathrm{{{}}}", r"\mathcal{{{}}}")
}
_BRACKETS = ("()", "[]", r"\{\}", "{}")


@dataclass(frozen=True)
class Reach:
    """An operator without a bracket of its own."""

    letters: list[str]  # that it binds, or differentiates in
    end: int  # where its operand stops among the factors
    binds: bool = True
    additive: bool = False  # it matters whether a constant after it is inside


def _measure_kind(cx: Context, factors: list[Node], at: int) -> str | None:
    core, below = peel(factors[at])[0], script(factors[at], "sub")
    if core.kind == "name":
        return _MEASURES.get(core.text)
    if core.is_("symbol", "V") and at + 1 < len(factors) and not cx.known("V") and not below:
        entries = [cx.known(name) or cx.known(name + "_") for name in names(factors[at + 1])]
        random = any(entry and cx.scope.random_in(entry.value.term) for entry in entries)
        return "variance" if random and factors[at + 1].is_("group", "()", "[]") else None
    if core.is_("symbol", "p") and not below and at + 1 < len(factors) and _is_comparison(factors[at + 1]):
        cx.presume("$p$ read as a probability")
        return "prob"
    kind = _LETTERS.get(core.text) if core.kind == "symbol" and at + 1 < len(factors) else None
    if kind is None or (below and any(part.is_("sign", r"\sim") for part in below.walk())):
        return kind
    group = peel(factors[at + 1])[0]
    bracketed = group.is_("group", *_BRACKETS) and bool(group.args)
    if bracketed and group.args[0].kind == "sum" and core in group.args[0].args:
        return None  # P(1 - P)
    entry = cx.known(core.text) or (cx.known(core.text + "_") if below else None)
    if entry:
        about_events = bracketed and kind == "prob" and (is_statement(group.args[0]) or _is_event(cx, group.args[0]))
        return kind if about_events or (group.is_("group", "[]") and entry.value.shape.kind != "matrix") else None
    if kind == "prob" and below and bracketed and (group.args[0] in factors or _is_quantity(cx, group.args[0])):
        return None  # the polynomial `P_k(A)`, or the density `P_\theta(x)`
    if kind == "expect" and group.is_("group", "()") and bracketed and _is_error_function(cx, below, group.args[0]):
        return None
    if core.text.startswith(r"\mathcal"):
        return kind if bracketed and (is_statement(group.args[0]) or group.text == "[]") else None
    if (
        kind == "expect" and below and (peel(factors[at + 1])[0] == core or below.is_("infix", r"\mid"))
    ):  # `E_X E_{Y|X} …`
        return kind
    if bracketed or (kind == "expect" and _starts_random(cx, factors[at + 1 :])):
        return kind
    is_usual = (
        core.text == r"\mathrm{E}" or group.text.startswith(r"\hat") or (below and below.text.startswith(r"\mathcal"))
    )
    if kind != "expect" or not is_usual or group.kind == "sign":
        return None
    cx.presume(f"{quoted(factors[at])} read as an expectation")
    return kind


def _starts_random(cx: Context, factors: list[Node]) -> bool:
    """Whether a bare `E` before these factors is an expectation: `E X`, `E e^{tX}`, `E \\max(X, Y)`."""
    core = peel(factors[0])[0]
    if core.kind == "symbol" and core.text != "e":
        found = cx.known(core.text) or cx.known(core.text + "_")
        return bool(cx.scope.random_in(found.value.term)) if found else core.text in ("X", "Y", "Z")
    letters = [] if core.kind == "sign" else names(as_term(factors[: 2 if core.kind == "name" else 1]))
    entries = [cx.known(name) or cx.known(name + "_") for name in letters]
    return any(entry and cx.scope.random_in(entry.value.term) for entry in entries)


def _is_comparison(group: Node) -> bool:
    return group.is_("group", "()") and is_statement(group) and any(part.is_("sign", *ORDERS) for part in group.walk())


def _is_error_function(cx: Context, below: Node | None, inner: Node) -> bool:
    """`E(u, v)` and `E_n(w)` are no expectations."""
    if inner.kind == "list":
        return inner.text != ";"
    entry = cx.find(inner.text)
    fixed = bare_letter(peel(inner)[0].text) in ("w", "h", "g", r"\theta") and not (
        entry and cx.scope.random_in(entry.value.term)
    )
    differentiated = any(part.is_("name", r"\nabla", r"\partial") for part in cx.parts)
    return (differentiated or (below is not None and below != inner)) and is_letter(inner) and fixed


def _is_quantity(cx: Context, node: Node) -> bool:
    entry = cx.find(node.text) if node.kind == "symbol" else None
    is_small = all(is_letter(item) and not is_capital(peel(item)[0].text) for item in node.items)
    return is_small or (entry is not None and entry.value.shape.kind == "matrix")


def _is_event(cx: Context, node: Node) -> bool:
    entries = [cx.known(name) or cx.known(name + "_") for name in names(node)[:1]]
    return any(entry and TRUTH in (entry.value.shape, *entry.value.shape.parts[1:]) for entry in entries)


def _is_binder(factors: list[Node], at: int) -> bool:
    core = peel(factors[at])[0]
    plain_extremum = core.text in (r"\max", r"\min", r"\sup", r"\inf") and script(factors[at], "sub") is None
    following = factors[at + 1] if at + 1 < len(factors) else core
    over_a_family = following.kind == "sub" and is_letter(following) and following.args[1].is_("symbol", *"ijk")
    varies = plain_extremum and (over_a_family or _arguments_of(factors[at + 1 :]))  # `\max X_i`, `\max f(x)`
    return core.is_("name", *BINDERS) and bool(varies or not plain_extremum)


def _arguments_of(factors: list[Node]) -> list[Node]:
    """The letters of a call such as `f(x, y)`, if the factors start with one."""
    if len(factors) < 2 or not is_letter(factors[0]) or not factors[1].is_("group", "()") or not factors[1].args:
        return []
    items = factors[1].args[0].items
    return list(items) if all(item.kind == "symbol" and not is_capital(item.text) for item in items) else []


def has_operator(cx: Context, node: Node) -> bool:
    factors = [
        part
        for arg in (node.args if node.kind in ("term", "product") else (node,))
        for part in (arg.args if arg.kind == "product" else (arg,))
    ]
    return any(
        _is_binder(factors, at) or peel(factor)[0].is_("name", r"\nabla") or leibniz(cx, factor)
        for at, factor in enumerate(factors)
    )


def mentions(cx: Context, node: Node, letters: Sequence[str]) -> bool:
    """Whether one of the letters is free in the node. A sum without limits binds its indices."""
    limitless = any(
        part.is_("name", r"\sum", r"\prod")
        for parent in node.walk()
        if parent.kind in ("product", "term")
        for part in parent.args[:-1]
    )
    return not limitless and not set(letters).isdisjoint(names(node))


def reaching(cx: Context, factors: list[Node], at: int) -> Reach | None:
    if at + 1 >= len(factors):
        return None
    core, below = peel(factors[at])[0], script(factors[at], "sub")
    bracketed = peel(factors[at + 1])[0].is_("group", *_BRACKETS)
    if _is_binder(factors, at):
        letters = bound_by(below) if below else [index.text for index in free_indices(cx, factors[at + 1 :])]
        return Reach(letters, _end(cx, factors, at, letters), additive=core.text in (r"\sum", r"\prod"))
    if _measure_kind(cx, factors, at) and not bracketed:
        letters = bound_by(below) if below else []
        if below and below.kind != "chain":  # the training set in `E_{\mathcal{T}}` is bound in no term
            letters = [letter for letter in letters if not letter.startswith(r"\mathcal")]
        end = next(
            (
                n
                for n in range(at + 2, len(factors))
                if _measure_kind(cx, factors, n) and not letters and not _is_binder(factors, n - 1)
            ),
            len(factors),
        )
        return Reach(letters, end - (factors[end - 1].kind == "sign"))
    if (found := leibniz(cx, factors[at])) and found.operand is None:
        return Reach(names(listed(found.variables))[:1], len(factors), binds=False)
    return Reach(names(below)[:1], len(factors), binds=False) if core.is_("name", r"\nabla") and below else None


def _end(cx: Context, factors: list[Node], at: int, letters: list[str]) -> int:
    """A binder takes the rest of its term, but for a later part that plainly starts anew."""
    for stop in range(at + 2, len(factors)):
        signed = factors[stop].kind == "sign"
        if stop + signed >= len(factors) or factors[stop - 1].kind == "sign" or _is_binder(factors, stop - 1):
            continue
        rest = factors[stop + signed :]
        anew = _is_binder(factors, stop + signed)
        trails = peel(factors[at])[0].is_("name", r"\prod") and peel(rest[0])[0].kind != "group"
        if (
            not (signed or anew or trails)
            or mentions(cx, as_term(rest), letters)
            or not mentions(cx, as_term(factors[at + 1 : stop]), letters)
        ):
            continue
        below = script(rest[0], "sub")
        if anew and (factors[stop].text == "/" or below is None or not set(letters).isdisjoint(bound_by(below))):
            return stop
        if not peel(factors[at])[0].is_("name", r"\sum"):
            ways = [f"{quoted(as_term(rest))} read as {side} {quoted(factors[at])}" for side in ("inside", "outside")]
            key = "factor" if signed or anew else "trailing factor"
            if cx.choose(key, *(ways[::-1] if anew else ways), remote=not (signed or anew)) != anew:
                return stop
    return len(factors)


def operator(cx: Context, factors: list[Node], at: int) -> tuple[Value, int] | None:
    head = factors[at]
    core = peel(head)[0]
    if core.is_("name", r"\int"):
        return analysis.integral(cx, factors, at)
    if core.is_("name", r"\evaluated"):
        if "left" not in typed(core):
            cx.presume("the bar read as evaluating all of its side")
        return calculus.evaluated(cx, factors[at + 1]), at + 2
    if mass := _mass_of_outcomes(cx, factors, at):
        return mass, at + 2
    found = leibniz(cx, head)
    kind = _measure_kind(cx, factors, at)
    if not (found or kind or _is_binder(factors, at) or core.is_("name", r"\nabla", r"\partial")):
        return None
    if not found and any(layer.kind == "apply" for layer in peel(head)[1]):  # `\sum'`, `\Pr^*`
        raise Unread(f"{quoted(head)} is not understood", head.span)
    if found and found.operand:
        return _derivative(cx, found.variables, found.operand), at + 1
    if at + 1 >= len(factors) or factors[at + 1].kind == "sign":
        raise Unread(f"nothing follows {quoted(head)}", head.span)
    if core.is_("name", r"\partial") and script(head, "sub") is None:
        raise Unread(r"`\partial` is read only in a derivative", head.span)
    if core.is_("name", r"\nabla", r"\partial"):
        return _gradient(cx, factors, at)
    reach = reaching(cx, factors, at)
    if reach is None:
        assert kind is not None
        if kind == "expect" and (end := _random_factors_end(cx, factors, at)) > at + 2:
            return _measured(cx, kind, head, as_term(factors[at + 1 : end])), end
        return _bracketed_measure(cx, kind, head, factors[at + 1]), at + 2
    body = factors[at + 1 : reach.end]
    if found:
        end = _bracket_end(cx, factors, at)
        return _derivative(cx, found.variables, as_term(factors[at + 1 : end])), end
    if kind:
        return _measured(cx, kind, head, as_term(body)), reach.end
    return _bound(cx, head, body), reach.end


def _mass_of_outcomes(cx: Context, factors: list[Node], at: int) -> Value | None:
    """`D^m(\\{S : …\\})` is `\\Pr_{S \\sim D^m}[…]`."""
    head, core = factors[at], peel(factors[at])[0]
    if core.kind != "symbol" or at + 1 == len(factors):
        return None
    entry, (group, layers) = cx.known(core.text), peel(factors[at + 1])
    is_law = entry.value.shape.kind == "distribution" if entry else bare_letter(core.text) == "D"
    inner = group.args[0] if group.is_("group", "()", "[]") and group.args else group
    if not is_law or not (outcomes := outcomes_such_that(inner)):
        return None
    return with_scripts(cx, measure(cx, "prob", chain(outcomes[0], r"\sim", head), outcomes[1]), group, layers)


def _random_factors_end(cx: Context, factors: list[Node], at: int) -> int:
    """`E(X - a)(Y - b)` may be the mean of the product."""
    group, end = peel(factors[at + 1])[0], at + 2
    while end < len(factors) and factors[end].kind != "sign" and not _measure_kind(cx, factors, end):
        end += 1
    entries = [cx.find(name) or cx.find(name + "_") for factor in factors[at + 2 : end] for name in names(factor)]
    if not (
        group.is_("group", "()")
        and group.args
        and any(entry and cx.scope.random_in(entry.value.term) for entry in entries)
    ):
        return at + 2
    ways = [
        f"{quoted(as_term(factors[at + 2 : end]))} read as {side} the expectation" for side in ("outside", "inside")
    ]
    if group.args[0].kind == "sum" and not cx.measuring:
        return at + 2 if cx.choose("mean of a product", *ways[::-1], remote=True) else end
    return end if cx.choose("factor of a mean", *ways, remote=True) else at + 2


def _bracketed_measure(cx: Context, kind: str, head: Node, argument: Node) -> Value:
    group, layers = peel(argument)
    if not group.args:
        raise Unread(f"nothing follows {quoted(head)}", head.span)
    if kind == "prob" and head.kind != "sub" and is_mass(cx, group.args[0]):
        return with_scripts(cx, density(cx, peel(head)[0], group.args[0]), argument, [*_powers(head), *layers])
    if kind == "expect" and layers and (group.text == "()" or group.args[0].kind == "sum"):
        ways = [
            f"the power in {quoted(branch('product', '', head, argument))} read as {side} the expectation"
            for side in ("outside", "inside")
        ]
        inside_first = group.args[0].kind == "sum" and not _has_moment(cx, group.args[0])
        ambiguity = "power of a sum in a mean" if inside_first else "power of a mean"  # a chain keeps to one option
        if cx.choose(ambiguity, *(ways[::-1] if inside_first else ways)) != inside_first:
            return _measured(cx, kind, head, argument)
    return with_scripts(cx, _measured(cx, kind, head, group), branch("product", "", head, group), layers)


def _has_moment(cx: Context, inner: Node) -> bool:
    """Beside `E[(X + 1)^2]`, the `E[X + 1]^2` is the square of the mean."""
    contents = (part.args[0] for part in cx.parts if part.kind == "group" and part.args)
    return any(one.kind == "sup" and unbracketed(one.args[0]) == inner for one in contents)


def _measured(cx: Context, kind: str, head: Node, operand: Node) -> Value:
    value = measure(cx, kind, script(head, "sub"), operand)
    if any(layer.args[1].kind == "symbol" for layer in _powers(head)):  # `E^\pi`, `P^n`
        cx.presume(f"the superscript of {quoted(head)} read as a power")
    return with_scripts(cx, value, branch("product", "", head, operand), _powers(head))


def _powers(head: Node) -> list[Node]:
    return [layer for layer in peel(head)[1] if layer.kind == "sup"]


def _as_series(head: Node, factors: list[Node]) -> Node:
    """`\\sum_{k \\ge 0}` goes on for ever, if `k` indexes nothing."""
    below = head.args[1] if head.kind == "sub" and head.args[0].is_("name", r"\sum") else head
    if below.kind != "chain" or len(below.args) != 3 or below.args[1].text != r"\ge" or below.args[2].kind != "number":
        return head
    if below.args[0].kind != "symbol" or indexed_by(below.args[0].text, factors):
        return head
    start = replace(head, args=(head.args[0], chain(below.args[0], "=", below.args[2])))
    return Node("sup", "", (start, Node("name", r"\infty", (), head.span)), head.span)


def _bound(cx: Context, head: Node, factors: list[Node]) -> Value:
    head = _as_series(head, factors)
    name, below, above, body = peel(head)[0].text, script(head, "sub"), script(head, "sup"), as_term(factors)
    if name == r"\lim":
        return analysis.limit(cx, head, body)
    if name in (r"\sum", r"\prod") and analysis.is_infinite(above):
        return analysis.series(cx, head, body)
    if above is not None and above.kind == "chain" and below is not None and above.args[0].text in bound_by(below):
        above = above.args[2]  # \sum_{i=1}^{i=n}
    if below is not None and below.kind == "number" and len(indices := free_indices(cx, factors)) == 1:
        below = chain(indices[0], "=", below)
    if below is None:
        indices = free_indices(cx, factors)
        is_indexed = name in (r"\sum", r"\prod") or any(index.text in "ijkt" for index in indices)
        if not is_indexed and _arguments_of(factors):
            indices = _arguments_of(factors)
            cx.presume(f"{quoted(head)} read as taken over all {quoted(listed(indices))}")
        if not indices and name in (r"\argmin", r"\argmax"):
            indices = [part for part in body.walk() if part.kind == "symbol" and not cx.known(part.text)][-1:]
        if not indices:
            raise Unread(f"{quoted(head)} does not say what varies", head.span)
        below = listed(indices[:1] if peel(factors[0])[0].is_("name", name) else indices)

    with cx.nested():
        binder = bind(cx, below, [body], upper=above, finite=name in (r"\sum", r"\prod"))
        joins = name.startswith(r"\big")
        value = set_of_node(cx, body) if joins and not cx.measuring else cx.value(body)
    variable, domain = binder.variables[0]
    if domain.op == "range" and all(part in cx.scope.symbols or part in cx.open for part in domain.variables):
        index = variable.term.name.partition("#")[0]
        cx.sums |= dict.fromkeys((index, *indexed_by(index, factors)), Value(domain, set_shape(NUMBER)))
    if joins:
        value, union = entries_of(value), name in (r"\bigcup", r"\bigvee")
        if value.shape.kind == "set":
            return Value(binder.fold("big_union" if union else "big_inter", value.term), value.shape)
        return Value(binder.quantify("exists" if union else "forall", event(cx, value, body).term), TRUTH)
    value = algebra.numeric(cx, value, body)
    if name == r"\sum" and value.shape.kind == "matrix":
        return Value(binder.fold("mat_sum", value.term), value.shape)
    if value.shape.kind == "matrix":
        raise Unread(f"{quoted(head)} of matrices is not in the language", head.span)
    if name in _FOLDS:
        return Value(binder.fold(_FOLDS[name], value.term))
    binder = binder.joined()
    variable = binder.variables[0][0]
    return Value(binder.fold(name[1:], value.term), set_shape(variable.shape))


def _bracket_end(cx: Context, factors: list[Node], at: int) -> int:
    """Where a derivative's operand stops: `\\frac{d}{dx}(…) \\cdot y` may or may not take the `y`."""
    stop = next(
        (
            n
            for n in range(at + 2, len(factors))
            if factors[n].is_("sign", r"\cdot", r"\times", "*") or leibniz(cx, factors[n])
        ),
        None,
    )
    if stop is None or stop + 1 == len(factors) and factors[stop].kind == "sign":
        return len(factors)
    rest = quoted(as_term(factors[stop + (factors[stop].kind == "sign") :]))
    ways = [f"{rest} read as {side} the derivative" for side in ("inside", "outside")]
    return stop if cx.choose("derivative", *ways) else len(factors)


def _derivative(cx: Context, variables: list[Node], operand: Node) -> Value:
    *inner, last = variables
    body = partial(_derivative, cx, inner, operand) if inner else partial(cx.value, operand)
    value = calculus.differentiate(cx, last, body, operand)
    guess = f"the derivative in {quoted(last)} read as a row"
    if value.term.op == "gradient" and value.shape.is_vector and not inner and cx.may_guess("row", guess):
        return algebra.transpose(cx, value, last)
    ways = [f"the derivative in {quoted(last)} read in {side} layout" for side in ("denominator", "numerator")]
    is_in_a_matrix = value.term.op == "gradient" and not value.shape.is_vector
    return algebra.transpose(cx, value, last) if is_in_a_matrix and cx.choose("layout", *ways, remote=True) else value


def _parameter_of(function: Value) -> str | None:
    """The letter in which a function was defined."""
    term = function.term
    return term.args[0].name if term.op == "named" and term.args[0].op == "lambda" else None


def _gradient(cx: Context, factors: list[Node], at: int) -> tuple[Value, int]:
    head, function, below = factors[at], factors[at + 1], script(factors[at], "sub")
    if (above := script(head, "sup")) is not None:
        if not above.is_("number", "2"):
            raise Unread(f"{quoted(head)} is not understood", head.span)
        first, end = _gradient(cx, [*factors[:at], head.args[0], *factors[at + 1 :]], at)
        cx.note(f"{quoted(head)} read as the Hessian, not as its trace")
        return calculus.hessian(first, head), end
    group, layers = peel(factors[at + 2]) if at + 2 < len(factors) else (head, [])
    if peel(function)[0].kind == "symbol" and group.is_("group", "()") and group.args:
        value, given = cx.value(function), arguments(cx, group)
        point = given[0][1]
        at_a_point = (
            len(given) == 1
            and below
            and (below in (point, peel(point)[0]) or below.text not in (*names(group), *names(function)))
        )
        if below and not at_a_point and len(given) == 1 and _parameter_of(value) == below.text:
            ways = [f"{quoted(head)} read as taken {when} the argument is put in" for when in ("after", "before")]
            at_a_point = bool(cx.choose("gradient at a point", *ways, remote=True))
        if (value.shape.kind == "map" or cx.open_entry(value.term)) and (not below or at_a_point):
            node = as_term(factors[at : at + 3])
            gradient = calculus.gradient_of(cx, value, given, node)
            if below and below.is_("symbol", *"ijk") and below != given[0][1]:
                gradient = entry_of(cx, gradient, below, branch("sub", "", node, below))
            return with_scripts(cx, gradient, node, layers), at + 3
    end = _bracket_end(cx, factors, at)
    body = as_term(factors[at + 1 : end])
    if below is None:
        candidates = [
            name for name in names(body) if name in ("w", r"\theta", r"\beta", r"\mathbf{w}", r"\mathbf{\theta}")
        ] or [name for name in names(body) if name in ("x", r"\mathbf{x}")]
        defined = cx.known(body.text) if body.kind == "symbol" else None
        if defined and (parameter := _parameter_of(defined.value)):
            candidates = [parameter]
        if not candidates:
            raise Unread(f"the gradient of {quoted(body)} does not say in which variable", head.span)
        below = Node("symbol", candidates[0], (), head.span)
        cx.note(f"the gradient read as taken in {quoted(below)}")
    return calculus.differentiate(cx, below, partial(cx.value, body), body, vector=peel(head)[0].text == r"\nabla"), end
