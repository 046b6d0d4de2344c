"""The one small edit that makes a refuted step provable: a sign, a factor, a direction or a hypothesis."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, islice, permutations

from ...printing import latex
from ...reader.statements import Symbol
from ...refuter import Counterexample, bounds, holds
from ...runtime.searches import Effort, ProofEffort, has_model, refute
from ...terms import (
    AMBIENT,
    BOOL,
    EQUATIONS,
    MATRIX,
    ONE,
    ORDERS,
    OUTCOME,
    REAL,
    ZERO,
    Term,
    Trait,
    conjuncts,
    forall,
    fun,
    having,
    num,
    op,
    subterms,
    var,
)
from ..relations import RELATIONS, sides_of
from ..wording import math
from .edits import (
    Edit,
    at_relation,
    change_sign,
    complement,
    exchange,
    extend,
    in_sides,
    invert,
    negate,
    negate_exponent,
    reindex,
    renumber,
    reoperate,
    repower,
    rescale,
    reverse,
    shift,
    transpose,
    turn,
)

_CANDIDATES, _SEARCHES, _PROOFS = 400, 16, 3
# An edit that is not proved at once is mostly false, which a longer search finds sooner than a proof fails.
_EFFORTS: tuple[tuple[Effort, ProofEffort], ...] = (("quick", "peek"), ("modest", "quick"))
_NEW_VALUE = "the value changed"


@dataclass(frozen=True)
class Repair:
    claim: Term
    edit: str  # "a sign changed"
    hypothesis: Term | None = None
    drops_a_symbol: bool = False  # which the words may have defined as the one in its place

    @property
    def advice(self) -> str:
        if self.hypothesis is not None:
            return f"It holds if {math(self.hypothesis)}."
        return f"It holds with {self.edit}: {math(self.claim)}."


def find_repair(
    claim: Term,
    counterexample: Counterexample,
    facts: Sequence[Term],
    symbols: Mapping[Term, Symbol],
    provable: Callable[[Term, ProofEffort], bool],
) -> Repair | None:
    """Each counterexample to one edit rules out others at a glance, so few are searched and fewer go to the prover."""
    models, searches, proofs = [counterexample.model], 0, 0
    for repair in islice(_repairs(claim, counterexample, facts, symbols), _CANDIDATES):
        if searches == _SEARCHES or proofs == _PROOFS:
            break
        if not all(holds(repair.claim, model) for model in models) or says_nothing(repair.claim):
            continue
        searches += 1
        added = [] if repair.hypothesis is None else [repair.hypothesis]
        sought = partial(refute, claim if added else repair.claim, [*facts, *added], symbols, simplest=False)
        for effort, proof_effort in _EFFORTS:
            search = sought(effort=effort)
            if isinstance(search, Counterexample):
                models.append(search.model)
            if isinstance(search, Counterexample) or not search.models or search.undefined:
                break
            if provable(repair.claim, proof_effort):
                return repair
        else:
            proofs += 1
    return None


def says_nothing(claim: Term) -> bool:
    circular = claim.op == "implies" and sides_of(claim.args[0]) == sides_of(claim) != ()
    return circular or (claim.op in RELATIONS and latex(claim.args[0]) == latex(claim.args[1]))


def is_degenerate(claim: Term) -> bool:
    """Nobody writes `x - x` or `x^2 \\ge 0` by design, though an edit that makes one will often hold."""
    is_square_bound = claim.op in ORDERS and ZERO in claim.args and any(side.op == "pow" for side in claim.args)
    return is_square_bound or any(_undoes_itself(part) for part in subterms(claim))


def _undoes_itself(part: Term) -> bool:
    if part.op == "matmul":
        return any(one.op == "inverse" and one.args[0] is other for one, other in permutations(part.args[:2]))
    if part.op == "transpose":
        return part.args[0].op == "transpose"
    if part.op == "mul":
        return any(one.op == "div" and one.args[1] in part.args and one.args[1].variables for one in part.args)
    return part.op in having(Trait.CANCELS) and part.args[-1] is part.args[-2]


def _repairs(
    claim: Term, counterexample: Counterexample, facts: Sequence[Term], symbols: Mapping[Term, Symbol]
) -> Iterator[Repair]:
    """The likeliest first."""
    variables = sorted(claim.variables, key=lambda variable: variable.name)
    if claim.op == "eq" and all(part.op in ("num", "div", "neg") for part in subterms(claim.args[1])):
        value = bounds(claim.args[0], counterexample.model)
        if value and value[0] == value[1]:
            yield Repair(op("eq", claim.args[0], value[0]), _NEW_VALUE)
    yield from slips(claim, facts, symbols)
    # An equation that is mended says more than an inequality that it is weakened to, unless that is sharp or nearly so.
    if (
        _is_equation(claim)
        and claim.variables
        and (_through_exp(claim) or has_model([*facts, claim], symbols, effort="quick"))
    ):
        yield from _turned(claim)
    yield from (Repair(op("implies", one, claim), "a hypothesis", one) for one in _hypotheses(variables, symbols))
    if not _is_equation(claim):
        yield from _edited(claim, "a sign changed", negate_exponent)


def slips(claim: Term, facts: Sequence[Term], symbols: Mapping[Term, Symbol]) -> Iterator[Repair]:
    """The claim with each of the slips that people make undone, the commonest first."""
    variables = sorted(claim.variables, key=lambda variable: variable.name)
    whole = {part.args[0] for fact in facts for part in conjuncts(fact) if _is_whole(part)}
    whole |= {part.args[1] for part in subterms(claim) if part.op == "range"}
    made_up = {one for one in whole if one.name.startswith(("d_{", "k_{"))}  # sizes that the text never names
    counts = whole if _is_equation(claim) else {part.args[1] for part in subterms(claim) if part.op == "range"}
    factors = [num(2), *(variable for variable in variables if variable in counts - made_up)]
    domains = [symbols[variable].domain for variable in variables if variable in symbols]
    sizes = {size for domain in domains if domain.op == "matrices" for size in domain.args}
    all_square = len(sizes) == 1
    if _is_equation(claim):
        # A written sign is turned before a new one is added: a - b reads better than a + (-b).
        yield from _edited(claim, "a sign changed", change_sign, negate)
        yield from _edited(claim, "two factors swapped", lambda part: reverse(part, all_square))
        yield from _edited(claim, "a number changed", renumber)
    else:  # a new minus sign makes almost any inequality true
        yield from _turned(claim)
        yield from _edited(claim, "a number changed", renumber)
        yield from _edited(claim, "a sign changed", change_sign)
        yield from _edited(claim, "two factors swapped", lambda part: reverse(part, all_square=False))
    yield from _edited(claim, "a factor changed", partial(rescale, factors=factors))
    yield from _edited(claim, "a power changed", repower)
    yield from _edited(claim, "an index changed", reindex)
    yield from _edited(claim, "an inverse changed", lambda part: invert(part, symbols))
    yield from _edited(claim, "an operation changed", reoperate)
    yield from _edited(claim, "a transpose changed", transpose)
    by_one: list[Edit] = [partial(shift, whole=whole), *([complement] if _is_equation(claim) else [])]
    yield from _edited(claim, "a 1 added or taken away", *by_one)
    if _is_equation(claim) and all(side.variables for side in sides_of(claim)):
        left, right = sides_of(claim)
        numbers = [one for one in variables if one.type is REAL and one not in sizes]
        vectors = [one for one in variables if one.type is MATRIX]
        lone = [one for one in numbers if (one in left.variables) != (one in right.variables)]
        # A symbol on the left is what the step is about, and a side that is copied into the other says nothing.
        old = [one for one in (*numbers, *vectors) if one is not left]
        new = [one for one in old if one is not right]
        exchanged = _edited(claim, "a symbol changed", partial(exchange, old=old, new=new))
        yield from (replace(one, drops_a_symbol=one.claim.variables < claim.variables) for one in exchanged)
        # In a short equation, such a factor only cancels the symbol.
        for lost in (one for one in lone if one not in (*whole, left, right) and len(numbers + vectors) > 2):
            found = _edited(claim, "a factor changed", partial(rescale, factors=[lost]))
            yield from (one for one in found if all(lost in side.variables for side in sides_of(one.claim)))
        yield from _edited(claim, "a term added", partial(extend, sides=(left, right), terms=lone))


def _edited(claim: Term, name: str, *kinds: Edit) -> Iterator[Repair]:
    return (Repair(edited, name) for edited in at_relation(claim, lambda relation: in_sides(relation, *kinds)))


def _turned(claim: Term) -> Iterator[Repair]:
    return (Repair(edited, "the relation changed") for edited in at_relation(claim, turn))


def _is_equation(claim: Term) -> bool:
    return any(at_relation(claim, lambda relation: [relation] if relation.op in EQUATIONS else []))


def _through_exp(claim: Term) -> bool:
    """Whether one side alone has an exponential or a logarithm, as when a bound like 1 + x ≤ eˣ is meant."""
    return sum(any(part.op in ("exp", "log") for part in subterms(side)) for side in sides_of(claim)) == 1


def _is_whole(fact: Term) -> bool:
    return fact.op == "member" and fact.args[1].op == "integers"


def _hypotheses(variables: Sequence[Term], symbols: Mapping[Term, Symbol]) -> Iterator[Term]:
    outcome = var(r"\omega#repair", OUTCOME)
    random = [variable for variable in variables if variable.type in (fun(OUTCOME, REAL), fun(OUTCOME, BOOL))]
    for pair in combinations(random, 2):
        yield op("independent", AMBIENT, *pair)
    for variable in variables:
        domain = symbols[variable].domain if variable in symbols else variable
        if variable.type is REAL:
            yield from (op("ge", variable, 0), op("gt", variable, 0), op("le", variable, ONE), op("ge", variable, ONE))
        elif variable.type is fun(OUTCOME, REAL):
            for bound in (op("ge", variable(outcome), 0), op("le", variable(outcome), ONE)):
                yield forall(outcome, bound, op("carrier", AMBIENT))
        elif domain.op == "matrices" and domain.args[0] is domain.args[1]:
            yield op("symmetric", variable, domain.args[0])
