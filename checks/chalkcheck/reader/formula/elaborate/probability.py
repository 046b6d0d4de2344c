"""Probability, expectation and variance: which random things each one binds, and under which law."""

from collections.abc import Callable, Sequence
from functools import partial

from .... import printing
from ....terms import ONE, REAL, Term, Trait, conjunction, fresh, having, is_fresh, lam, op, substitute, subterms
from ..infer.usage import outside_averages
from ..parse.ellipses import collapsed, has_dots
from ..patterns import is_letter, is_subject, names, peel, quoted
from ..scope import OMEGA
from ..shapes import NUMBER, TRUTH, Value, matrix
from ..syntax import Misfit, Node, NotRandom, Unread, branch, listed, spelled
from .algebra import numeric
from .coercion import bare_letter, entrywise, fit, for_unknown, is_capital
from .context import Context
from .densities import is_parameter
from .distributions import may_lack_moments
from .draws import AMBIENT_DRAW, Draw, draw_as_before, is_label, stated_draws
from .sets import belongs, event

_CONSTANTS = "BCKMNT"
_SAMPLED = (*"xyzse", r"\epsilon")


def measure(cx: Context, operator: str, below: Node | None, argument: Node) -> Value:
    """`operator` is prob, expect, variance or covariance."""
    argument = argument.args[0] if argument.is_("group", "()", "[]", "{}", r"\{\}") and argument.args else argument
    if argument.is_("list", ";") and operator == "expect" and argument.args[1:2] and argument.args[-1].kind == "chain":
        value, *events = argument.args  # E[X; X > 0]
        indicator = (Node("name", r"\mathbbm{1}", (), value.span), branch("group", "[]", listed(events)))
        argument = branch("product", "", branch("group", "()", value), *indicator)
    if argument.is_("list", ";"):
        raise Unread(f"the semicolon in {quoted(argument)} is not understood", argument.span)
    if operator == "prob" and below is None and (outcomes := outcomes_such_that(argument)):
        below, argument = outcomes
    if below and is_label(cx, below, argument):
        cx.presume(f"the subscript {quoted(below)} read as a name for the one distribution of all that is random")
        below = None
    given = None
    if argument.is_("infix", r"\mid"):
        argument, given = argument.args
    if below and below.is_("infix", r"\mid") and is_subject(below.args[0]):
        below, given = below.args[0], given or below.args[1]
    with cx.nested():
        stated = stated_draws(cx, below, argument) if below else None
        outer, cx.drawing = cx.drawing, [variable for variable, _ in stated or ()] or cx.drawing
        if below is None and not cx.measuring:
            draw_as_before(cx, argument)
        cx.measuring += 1
        if operator == "prob":
            values = [_statement(cx, argument, stated)]
        else:
            values = [numeric(cx, cx.value(item), item) for item in argument.items]
        observed: dict[Term, Term] = {}
        condition, fixed = _condition(cx, given, argument, stated, observed) if given else (None, [])
        cx.measuring, cx.drawing = cx.measuring - 1, outer
        if operator == "covariance" and len(values) == 1:
            values *= 2
            if values[0].shape == NUMBER and argument.kind == "product":
                cx.presume(f"{quoted(argument)} read as one variable, not as two without a comma")
        if len(values) != 1 + (operator == "covariance"):
            raise Unread("it has the wrong number of arguments", argument.span)
        terms = [value.term for value in values] + ([condition] if condition else [])
        draws = [draw for draw in stated or () if draw != AMBIENT_DRAW]
        if not stated or AMBIENT_DRAW in stated:
            if draws and below:
                cx.presume(f"the variables in {quoted(below)} read as drawn independently")
            draws = list(dict.fromkeys([*draws, *_implicit_draws(cx, terms, argument)]))
        if below and AMBIENT_DRAW in draws and (others := _held(cx, terms, below, given, observed)):
            condition = conjunction([*others, *([condition] if condition else [])])
    if operator in having(Trait.SPREAD) and values[0].shape != NUMBER:
        cx.note("the covariance of vectors read as a matrix, not as its trace")
    letters = {printing.letter(variable) for term in terms for variable in term.variables}
    is_wild = any(may_lack_moments(law.term) for _, law in draws) or not letters.isdisjoint(cx.scope.heavy_tailed)
    if is_wild and operator != "prob":
        cx.presume("the expectation taken to exist, which its distribution may not allow")
    draws = [draw for draw in draws if draw[0] not in fixed] or [(fresh(OMEGA.type), AMBIENT_DRAW[1])]
    if condition is not None:
        result = _conditional(cx, operator, draws, values, condition, argument)
        return Value(substitute(result.term, observed), result.shape)
    return integrate(cx, operator, draws, values, argument)


def outcomes_such_that(node: Node) -> tuple[Node, ...]:
    """What is drawn, and the condition, in `P(\\{S : …\\})` and `P(S : …)`."""
    inner = node.args[0] if node.is_("group", r"\{\}") and node.args else node
    built = inner.is_("infix", ":") or (inner is not node and inner.is_("infix", r"\mid"))
    return inner.args if built and is_subject(inner.args[0]) and inner.args[0].text != r"\omega" else ()


def _statement(cx: Context, node: Node, draws: list[Draw] | None) -> Value:
    parts = []
    operands = [part for part in node.args if part.kind != "sign"] if node.kind in ("product", "sum") else []
    if all(part.kind == "symbol" and is_capital(part.text) for part in operands):  # `P(AB)`, `P(A - B)`
        for part in operands:
            event(cx, cx.value(part), part)
    # Events side by side happen together.
    together = node.kind == "product" and all(
        (found := cx.find(peel(part)[0].text) or cx.find(peel(part)[0].text + "_"))
        and TRUTH in (found.value.shape, *found.value.shape.parts[1:])
        for part in node.args
    )
    for clause in collapsed(node.args if together else node.items, r"\bigwedge"):
        value = cx.value(clause)
        if value.shape.kind == "set" and draws and len(draws) == 1 and draws[0] != AMBIENT_DRAW:
            parts.append(belongs(cx, Value(draws[0][0], draws[0][1].shape.parts[0]), clause, value))
        else:
            if value.shape.kind in ("number", "set") and is_letter(clause) and not cx.open_entry(value.term):
                raise NotRandom(f"{quoted(clause)} is not declared as an event", clause.span, _capitals(clause))
            parts.append(event(cx, value, clause).term)
    return Value(op("and", *parts) if len(parts) > 1 else parts[0], TRUTH)


def _capitals(node: Node) -> list[str]:
    return [name for name in names(node) if is_capital(name) and name not in _CONSTANTS]


def _condition(
    cx: Context, node: Node, argument: Node, draws: list[Draw] | None, observed: dict[Term, Term]
) -> tuple[Term | None, list[Term]]:
    """The event after the bar, and the drawn variables that it holds fixed.

    Given `Y` is the event that `Y` has the value that it has outside; `observed` gains a stand-in for that value.
    """
    events, fixed = [], []
    for item in [branch("group", "()", node)] if has_dots(node.items) else node.items:
        if is_parameter(cx, item):
            cx.presume(f"{quoted(item)} after the bar read as a constant")
            continue
        value = cx.value(item)
        if value.term in cx.scope.laws:
            fixed.append(value.term)
        elif value.shape != TRUTH and cx.scope.random_in(value.term):
            outside = fresh(value.term.type)
            observed[outside] = for_unknown(cx, value)
            events.append(op("eq", observed[outside], outside))
        elif (found := cx.open_entry(value.term)) and _is_quantity(value, found[0].name, argument):
            cx.randomise([found[0]])
            raise Unread(f"{quoted(item)} is not declared as a random variable", item.span)
        elif value.shape != TRUTH and value.shape.kind != "set" and not cx.open_entry(value.term):
            cause = f"conditioning on {quoted(item)}, which is no event, is not in the language"
            raise NotRandom(cause, item.span, names(item)[:1])
        else:
            events.append(_statement(cx, item, draws).term)
    return conjunction(events) if events else None, fixed


def _is_quantity(value: Value, name: str, argument: Node) -> bool:
    """Whether an undeclared symbol after the bar is a random variable or a filtration, rather than an event."""
    letter = bare_letter(name)
    calculated = letter in names(argument) and not is_capital(letter)
    if value.shape == NUMBER:
        return letter in "XYZxyz" or calculated
    return value.shape.kind == "matrix" or name.startswith(r"\mathcal{F}")


def _implicit_draws(cx: Context, terms: list[Term], argument: Node) -> list[Draw]:
    """Without a subscript, all that is random is averaged over."""
    variables = {variable for term in terms for variable in term.variables}
    uncertain = [entry for variable, entry in cx.open.items() if variable in variables and not is_fresh(variable)]
    uncertain = [
        entry
        for entry in uncertain
        if entry.value.shape.kind not in ("set", "distribution") and entry.variable not in cx.counts
    ]
    random = [variable for variable in (OMEGA, *cx.scope.laws) if variable in variables]
    inner = {part for term in terms for part in subterms(term) if part.op in having(Trait.WEIGHS)}
    # In `E[AX] = A E[X]`, what also stands outside every expectation is a constant.
    usage = cx.scope.usage.get(id(cx.root.span.first.origin))
    outside = outside_averages(cx.root) | (usage.constant if usage else frozenset())
    inside = [entry for entry in uncertain if entry.name.rstrip("_^") not in outside]
    uncertain = inside if inside or random else uncertain
    capitals = [entry for entry in uncertain if is_capital(entry.name) and entry.name[0] not in _CONSTANTS]
    cx.randomise([entry for entry in capitals if not random or (entry.origin != "declared" and OMEGA in random)])
    if not random and not inner:
        cx.randomise(
            [
                entry
                for entry in uncertain
                if not entry.name.startswith(("n", "m", "t", r"\epsilon", r"\delta", r"\lambda"))
                or entry.name.endswith("_")
            ]
            or uncertain
        )
        if any(is_capital(variable.name) or variable.type is not REAL for variable in variables):
            letters = _capitals(argument) or [name for name in names(argument) if bare_letter(name) in _SAMPLED]
            raise NotRandom(f"nothing in {quoted(argument)} is declared random", argument.span, letters)
    if len(random) > 1 and not all(
        later is not OMEGA and earlier in cx.scope.laws[later].term.variables
        for earlier, later in zip(random, random[1:], strict=False)
    ):
        cx.presume("what is drawn separately is read as independent")
    return [(variable, cx.scope.laws[variable]) if variable is not OMEGA else AMBIENT_DRAW for variable in random]


def _held(cx: Context, terms: list[Term], below: Node, given: Node | None, observed: dict[Term, Term]) -> list[Term]:
    """The events that hold fixed the random variables which the subscript does not name."""
    parts = [*below.walk(), *(given.walk() if given else ())]
    letters = {spelled(part) for part in parts if is_letter(part)}
    entries = filter(None, (cx.find(letter + scripts) for letter in letters for scripts in ("", "_", "^")))
    named = {variable for entry in entries for variable in entry.value.term.variables} - {OMEGA}
    random = dict.fromkeys(
        part for term in terms for part in subterms(term) if part.op == "apply" and part.args[1] is OMEGA
    )
    if all(named.isdisjoint(part.variables) for part in random):
        raise Unread(f"the subscript {quoted(below)} names none of the random variables after it", below.span)
    events = []
    for other in (part for part in random if named.isdisjoint(part.variables)):
        if other.loose:
            raise Unread(f"an average over {quoted(below)} alone, with a family fixed, is not read", below.span)
        cx.presume(f"the average over {quoted(below)} read as conditional on the other random variables")
        outside = fresh(other.type)
        observed[outside] = other
        events.append(op("eq", other, outside))
    return events


def _mean(draws: Sequence[Draw], value: Value) -> Term:
    term = value.term
    for variable, law in reversed(draws):
        term = op("mat_expect" if value.shape.kind == "matrix" else "expect", law.term, lam(variable, term))
    return term


def integrate(cx: Context, operator: str, draws: list[Draw], values: list[Value], node: Node) -> Value:
    if operator == "expect":
        return Value(_mean(draws, values[0]), values[0].shape)
    *outer, (variable, law) = draws
    if operator == "prob" or (not outer and all(value.shape == NUMBER for value in values)):
        return Value(_mean(outer, Value(op(operator, law.term, *(lam(variable, value.term) for value in values)))))
    return _spread(partial(_mean, draws), values, node)


def _conditional(
    cx: Context, operator: str, draws: list[Draw], values: list[Value], condition: Term, node: Node
) -> Value:
    def given(kind: str, term: Term) -> Term:
        if len(draws) == 1:
            variable, law = draws[0]
            return op("cond_" + kind, law.term, lam(variable, term), lam(variable, condition))
        weighted = op("mul", op("ind", term) if kind == "prob" else term, op("ind", condition))
        return op("div", _mean(draws, Value(weighted)), _mean(draws, Value(op("ind", condition))))

    def mean(value: Value) -> Term:
        if value.shape.kind != "matrix":
            return given("expect", value.term)
        row, column = fresh(REAL, "i"), fresh(REAL, "j")
        return entrywise(row, column, given("expect", op("entry", value.term, row, column)))

    if operator == "prob":
        return Value(given(operator, values[0].term))
    return Value(mean(values[0]), values[0].shape) if operator == "expect" else _spread(mean, values, node)


def _spread(mean: Callable[[Value], Term], values: list[Value], node: Node) -> Value:
    """The variance of one value, or the covariance of two."""
    if all(value.shape == NUMBER for value in values):
        centred = [op("sub", value.term, mean(value)) for value in values]
        return Value(mean(Value(op("mul", *centred) if centred[1:] else op("pow", centred[0], 2))))
    if not all(value.shape.is_vector for value in values):
        raise Misfit("only numbers and vectors have a variance here", node.span)
    left, right = (op("mat_sub", value.term, mean(value)) for value in (values[0], values[-1]))
    shape = matrix(values[0].shape.size[0], values[-1].shape.size[0])
    return Value(mean(Value(op("matmul", left, op("transpose", right), ONE), shape)), shape)


def mass(cx: Context, law: Value, node: Node) -> Value:
    """`D(A)` for a set, or `D(x)` for a point."""
    value, element = cx.value(node), law.shape.parts[0]
    point = Value(fresh(element.type, "x"), element)
    if value.shape.kind == "set" and element.kind != "set":
        return Value(op("prob", law.term, lam(point.term, belongs(cx, point, node, value))))
    if element.kind == "matrix":
        raise Unread("a density is not in the language", node.span)
    return Value(op("prob", law.term, lam(point.term, op("eq", point.term, fit(cx, value, element, node).term))))
