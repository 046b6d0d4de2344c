"""The replay of proofs, given as tables of types, terms and inferences, through the kernel's rules, with no search."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from ..terms import Term, TermTypeError, Type, make
from ..terms.types import make_type
from . import theorem as rules
from .errors import KernelError
from .expectations import guard
from .theorem import Decide, Theorem

FORMAT = 1
_ARITY = {"real": 0, "bool": 0, "sort": 0, "dist": 1, "fun": 2, "pair": 2}


def replay(data: Mapping[str, Any], decide: Decide) -> list[Theorem]:
    """The dumped theorems, made again. `decide` says whether an SMT-LIB problem, without `(check-sat)`, is unsat."""
    try:
        if data["format"] != FORMAT:
            raise KernelError(f"the certificate has format {data['format']}, and this version reads format {FORMAT}")
        types: list[Type] = []
        for kind, args, name in data["types"]:
            if len(args) != _ARITY[kind] or bool(name) != (kind == "sort"):
                raise KernelError("a type is malformed")
            types.append(make_type(kind, tuple(types[arg] for arg in args), name))
        terms: list[Term] = []
        for op, args, type, text in data["terms"]:
            value = Fraction(text) if op == "num" else int(text) if op == "bound" else text
            terms.append(make(op, tuple(terms[arg] for arg in args), types[type], value))
        made: list[Theorem] = []
        for rule, premises, arguments, detail in data["inferences"]:
            given = [_well_bound(terms[row]) for row in arguments]
            made.append(infer(rule, [made[row] for row in premises], given, detail, decide))
        theorems = [made[claim["inference"]] for claim in data["theorems"]]
        for theorem, claim in zip(theorems, data["theorems"], strict=True):
            hypotheses = {terms[row] for row in claim["hypotheses"]}
            if theorem.conclusion is not terms[claim["conclusion"]] or theorem.hypotheses != hypotheses:
                raise KernelError("the proof does not end in the theorem that the certificate states")
    except (LookupError, TypeError, TermTypeError, ValueError, ZeroDivisionError, RecursionError) as error:
        raise KernelError(f"the certificate is malformed ({error!r})") from error
    guard(theorems)
    return theorems


def _well_bound(term: Term, binders: tuple[Type, ...] = ()) -> Term:
    """`lam` types bound variables rightly; a file may not."""
    if term.op == "bound" and (term.index < 0 or term.type is not binders[term.index]):
        raise KernelError("a bound variable has the wrong type")
    inner = (term.type.args[0], *binders) if term.op == "lambda" else binders
    for arg in term.args:
        _well_bound(arg, inner)
    return term


def infer(rule: str, premises: list[Theorem], terms: list[Term], detail: Any, decide: Decide) -> Theorem:
    if rule == "axiom":
        return rules.axiom(detail, *terms)
    if rule == "solve":
        return rules._solve_again(terms[0], premises, detail, decide)
    simple: dict[str, Callable[..., Theorem]] = {
        apply.__name__: apply
        for apply in (
            rules.assume,
            rules.discharge,
            rules.instantiate,
            rules.generalise,
            rules.specialise,
            rules.enclose,
        )
    }
    return simple[rule](*premises, *terms)
