"""The forms in which an earlier statement can bear on a claim: at particular values, or under a binder."""

from collections.abc import Iterator, Sequence

from ...terms import (
    EQUATIONS,
    MATRIX,
    OUTCOME,
    Term,
    Trait,
    beta,
    by_key,
    conjunction,
    forall,
    fresh,
    having,
    implies,
    lam,
    op,
    substitute,
    subterms,
    var,
)
from ..relations import RELATIONS

_MOST = 3
_MONOTONE = having(Trait.LINEAR)
_FUNCTION_AT = {"derivative": 0, "gradient": 0, "sum": 1, "prod": 1, "expect": 1, "variance": 1}


def instances(formula: Term, claim: Term) -> Iterator[Term]:
    """The formula; or, if it is universal, those of its instances in which a side is a part of the claim."""
    variables, guards, formula = _opened(formula)
    body = implies(conjunction(guards), formula)
    if not variables:
        yield body
        return
    found: dict[Term, None] = {}
    for side in formula.args[:2] if formula.op in RELATIONS else (formula,):
        for part in subterms(claim):
            values: dict[Term, Term] = {}
            if side not in variables and _match(side, part, variables, values) and len(values) == len(variables):
                found[substitute(body, values)] = None
    yield from list(found)[:_MOST]


def between_variables(formula: Term) -> Term:
    """An equation at every outcome as one between random variables, so that it can be used under a mean."""
    variables, guards, relation = _opened(formula)
    left = relation.args[0] if relation.op in EQUATIONS else relation
    if left.op != "apply" or (outcome := left.args[1]) not in variables or outcome.type is not OUTCOME:
        return formula
    others = conjunction(guard for guard in guards if outcome not in guard.variables)
    formula = implies(others, op("eq", left.args[0], lam(outcome, relation.args[1])))
    for variable in reversed([one for one in variables if one is not outcome]):
        formula = forall(variable, formula)
    return formula


def at_same_letters(formula: Term, claim: Term) -> Term:
    """A universal formula, said of the claim's own symbols where it has their letters. Most texts mean just those."""
    own = {(one.name.partition("#")[0], one.type): one for one in by_key(claim.variables - formula.variables)}
    rest = formula
    while rest.op == "forall" and (point := own.get((rest.args[1].name, rest.args[1].type.args[0]))):
        rest = beta(rest.args[1], point)
    if rest.op != "forall":
        return rest
    return conjunction(instances(formula, claim)) if any(instances(formula, claim)) else formula


def differentiated(term: Term, equation: Term) -> Term:
    """The term with the equation's right side for its left, wherever that is differentiated in its own variable."""
    if equation.op not in EQUATIONS or equation.args[0].variables.isdisjoint(term.variables):
        return term
    term = term.with_args(tuple(differentiated(arg, equation) for arg in term.args))
    if term.op not in having(Trait.SLOPE) or (point := term.args[1]).op != "var" or point in term.args[0].variables:
        return term
    body = beta(term.args[0], point)
    changed = substitute(body, {equation.args[0]: equation.args[1]}) if point in equation.args[0].variables else body
    return term if changed is body else term.with_args((lam(point, changed), *term.args[1:]))


def within_binders(formula: Term, claim: Term) -> Iterator[tuple[Term, Term]]:
    """Each sum of the claim, or other binder, in which a universal equation applies, and what it becomes."""
    variables, _, equation = _opened(formula)
    for part in subterms(claim) if variables and equation.args[0] not in variables else ():
        is_binder = not part.loose and any(arg.op == "lambda" for arg in part.args)
        may_apply = is_binder and equation.args[0].variables & part.variables
        if may_apply and (new := _rewritten(part, equation, variables)) is not part:
            yield part, new


def _rewritten(term: Term, equation: Term, variables: list[Term]) -> Term:
    values: dict[Term, Term] = {}
    if _match(equation.args[0], term, variables, values) and len(values) == len(variables):
        return substitute(equation.args[1], values)
    if term.op == "lambda":
        point = fresh(term.type.args[0])
        return lam(point, _rewritten(beta(term, point), equation, variables), term.name)
    return term.with_args(tuple(_rewritten(arg, equation, variables) for arg in term.args))


def defined_function(formula: Term) -> Term | None:
    """The `f` of "for all `t`, `f(t + 1) = …`"."""
    variables, _, equation = _opened(formula)
    function, points = equation.args[0] if equation.op in EQUATIONS else equation, []
    while function.op == "apply":
        function, point = function.args
        is_shifted = point.op == "add" and function.op != "apply"  # a rule recurs in its first argument only
        points.append(point.args[0] if point.op == "table" or is_shifted else point)
    is_general = bool(variables) and len(points) == len(variables) and set(points) == set(variables)
    return function if is_general and function.op == "var" else None


def under_binders(formula: Term, claim: Term) -> Iterator[Term]:
    """A relation, with one of the claim's derivatives, sums or expectations taken of both its sides."""
    variables, _, relation = _opened(formula)
    if relation.op not in (*EQUATIONS, "le", "ge"):
        return
    for part in subterms(claim):
        if not part.loose and part.op in (_FUNCTION_AT if relation.op in EQUATIONS else _MONOTONE):
            yield from _operated(_at_body(relation, variables, part), part)


def _at_body(relation: Term, variables: Sequence[Term], binder: Term) -> Term:
    """The instance of the relation whose left side is the binder's body; without one, the relation."""
    function = binder.args[_FUNCTION_AT[binder.op]]
    body = beta(function, var("pattern#index", function.type.args[0]))
    values: dict[Term, Term] = {}
    fits = relation.args[0].args and _match(relation.args[0], body, variables, values)
    return substitute(relation, values) if fits and len(values) == len(variables) else relation


def _operated(relation: Term, binder: Term) -> Iterator[Term]:
    """The relation under the binder, if that holds its left side: anywhere for an equation, and else as its body."""
    side, other = relation.args[:2]
    function = binder.args[_FUNCTION_AT[binder.op]]
    for variable in sorted(side.variables - function.variables, key=lambda variable: variable.name):
        if variable.type is not function.type.args[0]:
            continue
        body = beta(function, variable)
        if side is body or (relation.op in EQUATIONS and side in subterms(body)):
            changed = lam(variable, substitute(body, {side: other}))
            taken = binder.with_args(tuple(changed if arg is function else arg for arg in binder.args))
            if binder.type is MATRIX:
                yield op("mat_eq", binder, taken, *binder.args[2:])
            else:
                yield op("eq" if relation.op in EQUATIONS else relation.op, binder, taken)


def _opened(formula: Term) -> tuple[list[Term], list[Term], Term]:
    """The variables of the leading "for all"s, the conditions on them, and what is said of them."""
    variables: list[Term] = []
    guards: list[Term] = []
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            variables.append(var(f"pattern#{len(variables)}", formula.args[1].type.args[0]))
            if formula.args[0].op != "universe":
                guards.append(op("member", variables[-1], formula.args[0]))
            formula = beta(formula.args[1], variables[-1])
        else:
            guards.append(formula.args[0])
            formula = formula.args[1]
    return variables, guards, formula


def _match(pattern: Term, term: Term, variables: Sequence[Term], values: dict[Term, Term]) -> bool:
    if pattern in variables:
        return pattern.type is term.type and not term.loose and values.setdefault(pattern, term) is term
    if not pattern.args or pattern.op != term.op or len(pattern.args) != len(term.args):
        return pattern is term
    return all(_match(*pair, variables, values) for pair in zip(pattern.args, term.args, strict=True))
