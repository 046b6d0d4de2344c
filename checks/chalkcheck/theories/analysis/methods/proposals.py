"""Closed forms from sympy. They are only guesses, which the kernel then confirms or refuses.

Expressions are built from terms, node by node, so no text of a user's ever reaches sympy's parser.
"""

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from inspect import CO_GENERATOR
from typing import Any

from ....kernel import normal
from ....terms import Term, num, op, substitute, var
from .exponentials import by_exponents, primitive

LARGEST = 80  # nodes of a term that sympy is asked about
LARGEST_NUMBER = 10**12
MOST_CALLS = 200_000  # that it may make for one answer: a bound on work, so that no clock decides a verdict
_FUNCTIONS = {"exp": "exp", "log": "log", "sin": "sin", "cos": "cos", "arctan": "atan", "factorial": "factorial"}
_JOINED = {"add": "Add", "mul": "Mul", "pow": "Pow"}
_VARIABLE = var("#proposal")


class _NoProposal(BaseException):
    """Not an `Exception`, so that sympy cannot catch it."""


@lru_cache(maxsize=1 << 8)
def antiderivative(body: Term, variable: Term) -> Term | None:
    if (parts := by_exponents(body, variable)) is None:
        return _proposed(_integrated, body, variable)
    primitives = [primitive(*part, variable) for part in parts]  # the commonest kind, over which sympy takes seconds
    return normal(op("add", 0, *filter(None, primitives))) if all(primitives) else None


def antidifference(body: Term, index: Term) -> Term | None:
    """F with F(index + 1) - F(index) equal to the body, by Gosper's algorithm."""
    return _proposed(_summed, body, index)


def _integrated(sympy: Any, expression: Any, x: Any) -> Any:
    terms = sympy.Add.make_args(expression)
    return sum(sympy.integrals.manualintegrate.manualintegrate(sympy.powsimp(term), x) for term in terms)


def _summed(sympy: Any, expression: Any, k: Any) -> Any:
    ratio = sympy.concrete.gosper.gosper_term(expression, k)
    return None if ratio is None else sympy.factor(ratio * expression)


def _proposed(ask: Callable[[Any, Any, Any], Any], body: Term, variable: Term) -> Term | None:
    """A search meets one body under many names of its variable, and sympy is asked once."""
    body = normal(substitute(body, {variable: _VARIABLE}))
    found = _answer(ask, body, _VARIABLE) if body.size <= LARGEST and _is_elementary(body) else None
    return found and normal(substitute(found, {_VARIABLE: variable}))


def _is_elementary(term: Term) -> bool:
    if term is _VARIABLE or _VARIABLE not in term.variables:
        return True
    return term.op in (*_FUNCTIONS, *_JOINED, "inv") and all(map(_is_elementary, term.args))


@lru_cache(maxsize=1 << 8)
def _answer(ask: Callable[[Any, Any, Any], Any], body: Term, variable: Term) -> Term | None:
    import sympy
    import sympy.concrete.gosper
    import sympy.integrals.manualintegrate

    symbols: dict[Term, Any] = {}

    def there(term: Term) -> Any:
        if term.op == "num" and max(abs(term.value.numerator), term.value.denominator) <= LARGEST_NUMBER:
            return sympy.Rational(term.value.numerator, term.value.denominator)
        is_rational = term.op in ("add", "mul", "inv")
        if term is variable or (variable not in term.variables and not is_rational):
            return symbols.setdefault(term, sympy.Symbol(f"s{len(symbols)}", positive=term is not variable or None))
        if term.op == "inv":
            return 1 / there(term.args[0])
        if term.op not in _FUNCTIONS | _JOINED or any(abs(arg.value) > 64 for arg in term.args if term.op == "pow"):
            raise _NoProposal
        return getattr(sympy, (_FUNCTIONS | _JOINED)[term.op])(*map(there, term.args))

    def back(expression: Any) -> Term:
        if expression.is_Rational:
            return num(Fraction(int(expression.p), int(expression.q)))
        if known := next((term for term, symbol in symbols.items() if symbol == expression), None):
            return known
        if expression in (sympy.E, sympy.pi):
            return op("exp", 1) if expression == sympy.E else op("pi")
        kind = type(expression).__name__
        if kind == "Piecewise":  # the general case comes first
            return back(expression.args[0][0])
        if not (name := next((own for own, theirs in (_FUNCTIONS | _JOINED).items() if theirs == kind), None)):
            raise _NoProposal
        return op(name, *map(back, expression.args))

    try:
        expression, x = there(body), there(variable)
        sympy.core.cache.clear_cache()
        answer = _within_budget(lambda: ask(sympy, expression, x))
        return None if answer is None else normal(back(sympy.S.Zero + answer))
    except (_NoProposal, ArithmeticError, NotImplementedError, RecursionError, sympy.polys.BasePolynomialError):
        return None


def _within_budget(job: Callable[[], Any]) -> Any:
    left, importing = MOST_CALLS, 0

    def count(frame: Any, event: str, _: object) -> None:
        nonlocal left, importing
        is_generator = frame.f_code.co_flags & CO_GENERATOR  # one that is being closed would swallow an exception
        if frame.f_code.co_name == "_find_and_load" and event in ("call", "return"):  # only a first run imports
            importing += 1 if event == "call" else -1
        elif event == "call" and not importing and (left := left - 1) < 0 and not is_generator:
            raise _NoProposal

    before = sys.getprofile()
    sys.setprofile(count)
    try:
        return job()
    finally:
        sys.setprofile(before if callable(before) else None)
