"""A "where" clause, which is read before the formula that it follows."""

from collections.abc import Sequence

from ..formula import Node, names, subjects
from ..formula.patterns import ORDERS
from .asserting import Asserter
from .clauses import INTRODUCING, QUALIFYING, RANGING, Clause
from .hypotheses import Introducer, is_formula, is_new_typing
from .items import Item
from .qualifiers import Qualifiers
from .state import State


def take_where(clause: Clause, clauses: Sequence[Clause], blocks: Qualifiers) -> list[Item]:
    """What it introduces lasts. What it says of known symbols is a hypothesis of this sentence alone.

    Returns the items that must wait, as they speak of what the sentence itself declares.
    """
    state = blocks.state
    introduces = blocks.stating or any(main.cue in (*INTRODUCING, "goal") and main.has_math for main in clauses)
    declaring = [item for main in clauses if main.cue in INTRODUCING for item in main.items if not item.condition]
    declaring = [item for item in declaring if subjects(item.node)] or _mere_typings(clauses, state)
    typing = [item.node for item in declaring if item.is_lone or item.node.args[1].text not in ORDERS]
    stated = (item.node for main in clauses if main.cue in ("none", "using") for item in main.items)
    rules = [node for node in stated if _is_rule(node) and is_formula(state, node)]
    declared = {name for node in typing + rules for name in subjects(node)}
    ranges = ranges_after(clause, clauses)
    waiting, lasting, local = [], [], []
    for item in clause.items:
        letters = subjects(item.node)
        typed = item.is_lone or (bool(letters) and item.node.args[1].text not in (*ORDERS, "="))
        new = bool(letters) and not any(map(state.is_declared, letters))
        if item.description.unknown and not item.description.verb and item.math.links and not typed:
            Asserter(state, "using").take([item])
        elif not declared.isdisjoint(names(item.node)):
            waiting.append(item)
        elif introduces or rules or typed or new or is_formula(state, item.node):
            lasting.append(item)
        else:
            local.append(item)
    Introducer(state, "assume", ranges, indices=blocks.indices, new=blocks.introduced).take(lasting)
    if local and not any(main.has_math and main is not clause for main in clauses):
        Asserter(state, "none").take(local)  # there is nothing for it to qualify
    elif local:
        blocks.open(Clause("where"))
        Introducer(state, "assume", ranges, supposed=True).take(local)
    return waiting


def _mere_typings(clauses: Sequence[Clause], state: State) -> list[Item]:
    r"""In "it has weights $c \in A$, with $\|c\| = 1$" there is no claim for the condition to qualify."""
    stated = [item for main in clauses if main.cue not in QUALIFYING for item in main.items if item.math.links]
    return stated if all(is_new_typing(state, item) for item in stated) else []


def _is_rule(node: Node) -> bool:
    """`w_{t+1} = w_t - g_t`."""
    return node.kind == "chain" and not set(subjects(node)).isdisjoint(names(node.args[-1]))


def ranges_after(clause: Clause, clauses: Sequence[Clause]) -> list[Clause]:
    qualifiers = [one for main in clauses if clause in (main, *main.trailing) for one in main.trailing]
    after = qualifiers[qualifiers.index(clause) + 1 if clause in qualifiers else 0 :]
    return [one for one in after if one.cue in RANGING and one.has_math]


def without_glosses(trailing: Sequence[Clause]) -> list[Clause]:
    """In "where $y$ holds the labels for all points", the "for all" says nothing of the main clause."""
    where = next((at for at, clause in enumerate(trailing) if clause.cue == "where"), len(trailing))
    return [clause for at, clause in enumerate(trailing) if at <= where or clause.has_math or clause.cue not in RANGING]
