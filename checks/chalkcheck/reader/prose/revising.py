"""What becomes of a symbol when the text gives its letter a new meaning or a new value."""

from ...terms import Term, op
from ..document import Place
from ..formula import Node
from .state import State


def succeed(state: State, old: Term, new: Term | None, *, bare: bool, bound: bool) -> None:
    """A letter has a new meaning. Where the text may mean the old one, a counterexample must fit both."""
    if state.blocks.is_needed(old) or (bare and bound):
        if new and new.type is old.type:
            state.block.presumed.append(op("eq", new, old))
        else:
            state.block.doubted[old] = "its letter was declared again"
    if not bound:
        state.blocks.release(old)


def confirm(state: State, guessed: Term, new: Term, place: Place) -> None:
    """A letter is declared after a hypothesis has used it. That is likely to be the same symbol."""
    block = state.block
    used = any(guessed in fact.term.variables for fact in block.hypotheses if fact.kind != "guessed")
    if used and guessed is not new and guessed.type is new.type:
        state.guess([op("eq", new, guessed)], place)


def update(state: State, node: Node) -> None:
    """Nothing is known of the new value, and nothing of the old one holds of it."""
    name = node.args[0].text
    for variable in state.variables_named([name]):
        hypotheses, variables = state.blocks.resting_on(variable)
        domain = op("member", variable, state.scope.symbols[variable].domain)
        state.blocks.withdraw([fact for fact in hypotheses if fact.term is not domain], variables)
    state.suspect([name], f"line {node.span.place.line} gives it a new value")


def unset(state: State, node: Node) -> None:
    """ "Now let $t = 2$" ends "let $t = 1$"."""
    variables = state.variables_named([node.args[0].text])
    block = state.block
    earlier = [f for f in block.hypotheses if f.kind == "assumed" and f.term.op == "eq" and f.term.args[0] in variables]
    state.blocks.withdraw([fact for fact in earlier if fact.place.path == node.span.place.path])
