"""Lambdas and substitution. Bound variables are indices, so substitution never captures."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count

from .term import Term, make
from .types import Type, fill_type, fun

_serial = count()


def fresh(type: Type, hint: str = "x") -> Term:
    """A variable that no term has yet. Bind it again before its name can matter, as the name differs between runs."""
    return make("var", (), type, f"{hint}#_{next(_serial)}")


def is_fresh(variable: Term) -> bool:
    return "#_" in variable.name


# The walks below take their state as arguments: a recursive closure is a cycle, which only the garbage collector frees.
_Done = dict[tuple[int, int], Term]  # by a part's id, and the number of lambdas above it


def _with_loose(term: Term, change: Callable[[Term, int], Term], depth: int, done: _Done) -> Term:
    """The term, which has loose variables, with `change(variable, lambdas above it)` for each."""
    if term.op == "bound":
        return change(term, depth)
    if (result := done.get((id(term), depth))) is None:
        inner = depth + (term.op == "lambda")
        args = [_with_loose(arg, change, inner, done) if arg.loose > inner else arg for arg in term.args]
        result = done[id(term), depth] = make(term.op, tuple(args), term.type, term.name)
    return result


def shift(term: Term, by: int) -> Term:
    """The term as seen from under `by` more lambdas."""
    if not (term.loose and by):
        return term
    return _with_loose(term, lambda bound, _: make("bound", (), bound.type, bound.index + by), 0, {})


@lru_cache(maxsize=1 << 11)
def lam(variable: Term, body: Term, name: str | None = None) -> Term:
    """The function `variable ↦ body`."""
    hint = variable.name.partition("#")[0] if name is None else name
    closed = _bind(shift(body, 1), variable, variable.variables, 0, {})
    return make("lambda", (closed,), fun(variable.type, body.type), hint)


def _bind(term: Term, variable: Term, alone: frozenset[Term], depth: int, done: _Done) -> Term:
    if term is variable:
        return make("bound", (), term.type, depth)
    if alone.isdisjoint(term.free):
        return term
    if (result := done.get((id(term), depth))) is None:
        inner = depth + (term.op == "lambda")
        args = [_bind(arg, variable, alone, inner, done) for arg in term.args]
        result = done[id(term), depth] = make(term.op, tuple(args), term.type, term.name)
    return result


def function(type: Type, body: Callable[[Term], Term], name: str = "") -> Term:
    """The lambda that a Python function describes."""
    variable = fresh(type)
    return lam.__wrapped__(variable, body(variable), name)  # a fresh variable never meets the cache


def beta(mapping: Term, *arguments: Term) -> Term:
    """`mapping` applied to the arguments, put in place where it is a lambda."""
    for argument in arguments:
        fits = mapping.op == "lambda" and mapping.type.args[0] is argument.type
        mapping = _open(mapping.args[0], argument) if fits else mapping(argument)
    return mapping


@lru_cache(maxsize=1 << 11)
def _open(body: Term, argument: Term) -> Term:
    def change(bound: Term, depth: int) -> Term:
        return shift(argument, depth) if bound.index == depth else make("bound", (), bound.type, bound.index - 1)

    return _with_loose(body, change, 0, {}) if body.loose else body


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace closed subterms, all at once, by closed terms of the same types."""
    # A part that has none of their variables holds none of them.
    telling = [old.variables for old in replacements]
    variables = frozenset[Term]().union(*telling) if all(telling) else None
    return _replace(term, variables, {id(old): new for old, new in replacements.items()})


def _replace(term: Term, variables: frozenset[Term] | None, done: dict[int, Term]) -> Term:
    if (result := done.get(id(term))) is None:
        if not term.args or (variables is not None and variables.isdisjoint(term.free)):
            return term
        result = done[id(term)] = term.with_args(tuple([_replace(arg, variables, done) for arg in term.args]))
    return result


def fill_sorts(term: Term, sorts: Mapping[Type, Type]) -> Term:
    """The term with each sort replaced by a type."""
    return _filled(term, tuple(sorts.items()))


@lru_cache(maxsize=1 << 11)
def _filled(term: Term, sorts: tuple[tuple[Type, Type], ...]) -> Term:
    args = tuple([_filled(arg, sorts) for arg in term.args])
    return make(term.op, args, fill_type(term.type, dict(sorts)), term.data)
