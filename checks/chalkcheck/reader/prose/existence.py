""" "There is an $h$ such that": the claim, and the name that the text then goes on with."""

from collections.abc import Sequence

from ..formula import FormulaError, names, subjects
from ..formula.patterns import ORDERS
from .claims import claim
from .clauses import Clause
from .hypotheses import TYPING, Introducer
from .items import Item
from .propositions import proposition
from .state import State

_UNCLEAR = "it stands among words that were not understood"


def claim_existence(state: State, clauses: Sequence[Clause], doubt: str) -> int | None:
    """The step that says so, if it can be read."""
    try:
        node = proposition(clauses)
    except FormulaError:
        take_apart(state, [item for clause in clauses for item in clause.items])
        return None
    return len(state.steps) - 1 if node and claim(state, node, doubt) else None


def is_bare(clauses: Sequence[Clause], *, claimed: bool) -> bool:
    """ "There is an input space $X$" only brings up a name."""
    items = [item for clause in clauses for one in (clause, *clause.trailing) for item in one.items]
    if len(items) != 1 or not _is_range(items[0]):
        return False
    return not claimed or any(sign.text.startswith(r"\subset") for sign in items[0].node.args[1:2])


def take_apart(state: State, items: Sequence[Item]) -> None:
    """Where the words of a statement are not understood, its formulas stand alone, and none is asserted."""
    for item in items:
        letters = subjects(item.node)
        fresh = bool(letters) and not any(map(state.is_declared, letters))
        if _is_range(item) and not item.embedded:
            Introducer(state, "let", guessed=True).take([item] * fresh)
        elif not _is_range(item):
            for link in item.math.links:
                claim(state, link.node, _UNCLEAR, link)
        state.mention(names(item.node), "the text speaks of it in words that were not understood")
        state.suspect(letters * _is_range(item), "what the text says of it was not read")


def _is_range(item: Item) -> bool:
    """Whether it only says what kind of thing its subject is."""
    node = item.node
    if item.is_lone:
        return bool(item.description.noun and subjects(node))
    relation = node.args[1].text if node.kind == "chain" and subjects(node) else ""
    bounded = relation in ORDERS and node.args[0].kind in ("symbol", "list", "number") and not item.condition
    return bounded or relation in TYPING


def name_witness(state: State, clauses: Sequence[Clause], witness: int | None) -> None:
    first = clauses[0]
    named = first if first.cue == "exists" else next(one for one in first.trailing if one.cue == "some")
    if witness is None:
        state.mention(named.names, "the text says that it exists, in words that were not understood")
        state.suspect(named.names, "what the text says of it was not read")
        return
    introducer = Introducer(state, "bind", named.trailing, witness=witness)
    introducer.take(named.items)
    introducer.qualifiers = ()
    others = [Clause(first.cue, first.atoms, [one for one in first.trailing if one is not named])]
    try:
        if node := proposition(clauses[1:] if first is named else [*others, *clauses[1:]]):
            introducer.assume(node)
    except FormulaError:
        state.suspect(named.names, "what the text says of it was not read")
