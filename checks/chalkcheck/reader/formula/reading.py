"""A statement's readings."""

from dataclasses import replace

from ...terms import INTEGERS, REAL, ZERO, Term, beta, conjunction, forall, fresh, is_fresh, set_of, substitute
from .elaborate.coercion import truth
from .elaborate.context import Context
from .elaborate.indices import compared_indices, indexed_by, is_ranking
from .elaborate.rounding import CUT_OFF, ROUNDED, decimals, with_plain_numerals
from .elaborate.sets import membership
from .infer.attempts import again, every_way
from .infer.shared import with_unknown
from .infer.solution import Solution
from .infer.usage import with_iterates
from .meaning import Meaning
from .scope import Entry, Scope
from .shapes import NATURALS, POSITIVE_INTEGERS, Value
from .syntax import FormulaError, Node, Unread, chain, connect

_MAX_UNKNOWNS = 4


def generalised(cx: Context, term: Term) -> Term:
    """The statement for every value of its free indices."""
    for variable, domain in reversed(cx.implicit.values()):
        if variable in term.variables:
            term = forall(variable, term, domain)
    return term


def _among_the_summed(cx: Context) -> None:
    """In the derivative of `\\sum_{i=1}^K e^{z_i}` by `z_j`, the `j` is one of the `i`."""
    for name, (variable, places) in cx.implicit.items():
        summed = [cx.sums[key].term for key in indexed_by(name, [cx.root]) if key in cx.sums]
        if summed and places is POSITIVE_INTEGERS:
            cx.implicit[name] = (variable, summed[0])


def _from_the_start(cx: Context, term: Term) -> None:
    """A claim about `x_t` and `x_{t+1}` alone is made from `t = 0`, if the text starts that sequence there."""
    started = (entry.variable for entry in cx.scope.entries.values() if entry.from_zero)
    sequences = [variable for variable in started if variable and variable.type.args[0] is REAL]
    for name, (index, places) in cx.implicit.items() if sequences else ():
        if index.type is not REAL:
            continue
        members = [sequence(place) for sequence in sequences for place in (index, index + 1)]
        rest = substitute(term, {member: fresh(member.type) for member in members})
        if places is POSITIVE_INTEGERS and index not in rest.variables:
            cx.implicit[name] = (index, NATURALS)


def _at_zero(cx: Context, rule: Term) -> list[Term]:
    is_rule = len(cx.implicit) == 1 and rule.op == "forall" and rule.args[0] is POSITIVE_INTEGERS
    return [beta(rule.args[1], ZERO)] if is_rule else []


def _fallbacks(cx: Context, node: Node) -> list[dict[str, int]]:
    """Other bases for a bare logarithm, and decimals that were rounded or cut off. Base 10 is a calculator's."""
    node = with_plain_numerals(cx, node)
    rounds = node.kind == "chain" and node.args[1].text == "=" and bool(decimals(node.args[0], node.args[-1]))
    decimal = rounds or any(part.kind == "number" and part.text[1:] for part in cx.parts)
    bases = [{"log": base} for base in (2, 10)[: 1 + decimal]] if cx.natural_logs else []
    roundings = [{"rounding": way} for way in (ROUNDED, CUT_OFF)] if rounds else []
    roundings += [{"roughly": 1}] * any(part.is_("sign", r"\approx") for part in cx.parts)
    return [base | rounding for base in ({}, *bases) for rounding in ({}, *roundings)][1:]


def read(node: Node, scope: Scope) -> list[Meaning]:
    """Every plausible reading of a claim, the likeliest first."""
    try:
        return _readings(node, scope, claimed=True)[0]
    except Unread as error:
        trouble = error.span
        for _ in range(_MAX_UNKNOWNS):
            if not (simpler := with_unknown(node, trouble)):
                break
            try:
                return _readings(node := simpler, scope, claimed=True)[0]
            except FormulaError as later:
                trouble = later.span
        raise error


def assume(node: Node, scope: Scope) -> list[Meaning]:
    """The readings of a hypothesis. Free indices that it compares, as in `a_i > a_j`, become particular ones."""
    meanings, ranges = _readings(node, scope, claimed=False)
    compared = compared_indices(node, ranges)
    if not compared or any(ranges[name].type is not set_of(REAL) for name in compared):
        return meanings
    for_all = [] if is_ranking(node) else [_for_distinct(node, compared, scope)]
    within = []
    for name in compared:
        index = scope.new_variable(name, REAL)
        scope.register(index, INTEGERS, "declared", node.span.place)
        scope.entries[name] = Entry(name, Value(index), index, place=node.span.place)
        within.append(membership(index, ranges[name]))
    return [
        replace(meaning, term=conjunction([*within, meaning.term]), start=(*meaning.start, *for_all))
        for meaning in _readings(node, scope, claimed=False)[0]
    ]


def _for_distinct(node: Node, indices: list[str], scope: Scope) -> Term:
    first, second = (Node("symbol", name, (), node.span) for name in (indices[0], indices[-1]))
    rule = connect(r"\lor", node, chain(first, "=", second)) if indices[1:] else node
    return _readings(rule, scope, claimed=False)[0][0].term


def _readings(node: Node, scope: Scope, claimed: bool) -> tuple[list[Meaning], dict[str, Term]]:
    """Also gives the set that each free index runs over."""
    node = with_iterates(node, scope)

    def job(cx: Context) -> Term:
        cx.claimed = claimed
        term = truth(cx, node)
        if claimed and any(part.is_("name", r"\partial", r"\nabla") or part.is_("sign", r"\ne") for part in cx.parts):
            _among_the_summed(cx)
        _from_the_start(cx, term)
        return generalised(cx, term)

    ways = every_way(node, scope, job)
    plain = len(ways)
    for cx, _ in ways[:plain]:
        for fallback in _fallbacks(cx, node):
            other, term = again(cx, job, fallback)
            ways += [] if isinstance(term, FormulaError) else [(other, term)]
    meanings: dict[Term, Meaning] = {}
    solutions = [Solution(cx, scope, [term]) for cx, term in ways]
    for number, ((cx, raw), settled) in enumerate(zip(ways, solutions, strict=True)):
        term = settled.term(raw)
        notes = [*cx.notes, *[rf"$\log$ read in base {cx.choices.get('log')}"] * ("log" in cx.choices)]
        pointwise = tuple(variable for variable in scope.random_in(term) if variable not in scope.held)
        choices = {**dict.fromkeys(cx.options, 0), **cx.choices}
        closed = scope.close(term)
        if any(map(is_fresh, closed.variables)):  # it would pass for a constant that nothing is known of
            raise Unread("it is not clear what binds one of its variables", node.span)
        facts, implicit = settled.facts(closed), tuple(cx.implicit)
        meaning = Meaning(
            closed,
            "; ".join(notes),
            choices,
            number >= plain or (cx.remote and not ways[0][0].remote),
            facts,
            implicit,
            pointwise,
            tuple(cx.presumptions),
            tuple(scope.close(settled.term(instance)) for instance in _at_zero(cx, raw)),
            cx.tolerance,
        )
        meanings.setdefault(closed, meaning)
    solutions[0].keep()
    first = next(iter(meanings))
    if sum(not meaning.fallback for meaning in meanings.values()) == 1:
        meanings[first] = replace(meanings[first], note="; ".join(ways[0][0].presumptions))
    if first.op == "eq" and first.args[0].type is REAL and first.size < 8:
        scope.equal_sizes.add(frozenset(first.args))
    ranges = {name: solutions[0].term(places) for name, (_, places) in ways[0][0].implicit.items()}
    return list(meanings.values()), ranges
