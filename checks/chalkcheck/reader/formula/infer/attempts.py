"""Trying a formula under each way that its ambiguities can go, and each shape that its symbols may have."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from heapq import heappop, heappush
from typing import TypeVar

from ....limits import MAX_NESTING
from ....terms import TermTypeError
from ..elaborate.context import Context, Hints, Retry
from ..elaborate.expressions import elaborate
from ..scope import Scope
from ..shapes import POSITIVE_INTEGERS, Shape
from ..syntax import FormulaError, IllFormed, Misfit, Node, NotRandom, Span, Unread, guesses_in
from .alternatives import alternatives, letters_within

Result = TypeVar("Result")
_MAX_RETRIES = 40
_MAX_READINGS = 16
# Of other shapes: with the scope as it is, without what earlier formulas guessed, and without some letters.
_TRIALS, _TRIALS_AFRESH, _TRIALS_WITHOUT = 12, 6, 2
_MAX_SINGLE_LETTERS = 3


def attempt(
    node: Node, scope: Scope, job: Callable[[Context], Result], choices: Mapping[str, int]
) -> tuple[Context, Result | FormulaError]:
    """If the shapes do not fit, a letter that got its meaning earlier may have been taken for something new."""
    cx, result = _fitted(node, scope, job, choices, _TRIALS)
    if not isinstance(result, Misfit):
        return cx, result
    # What earlier formulas guessed, or later ones suggest, may be the trouble.
    guessed = {entry.name for entry in cx.open.values() if entry.origin != "declared"} & scope.entries.keys()
    usage = scope.usage.get(id(node.span.first.origin))
    if guessed or (usage and (usage.kinds or usage.random)):
        scope = replace(scope, usage={})
        other, outcome = _fitted(node, _without(scope, guessed), job, choices, _TRIALS_AFRESH)
        if not isinstance(outcome, FormulaError):
            return other, outcome
    pending = _reusable(cx, result.span)
    if isinstance(result, NotRandom):
        pending.insert(0, result.letters)
    while pending:
        letters = pending.pop(0)
        forgotten = {name for name in scope.entries if any(_is_written_with(name, letter) for letter in letters)}
        if forgotten <= guessed:
            continue
        other, outcome = _fitted(node, _without(scope, forgotten | guessed), job, choices, _TRIALS_WITHOUT)
        if not isinstance(outcome, FormulaError):
            doubt = f"${', '.join(letters)}$ read as meaning something else than before"
            other.presume(doubt)
            other.guessed |= {key: replace(new, doubt=doubt) for key, new in other.guessed.items() if key in forgotten}
            other.forgotten = [scope.entries[name] for name in forgotten]
            return other, outcome
        if isinstance(outcome, NotRandom) and isinstance(result, NotRandom) and not {*outcome.letters} <= {*letters}:
            pending.insert(0, (*letters, *outcome.letters))
    return cx, result


def again(
    cx: Context, job: Callable[[Context], Result], choices: Mapping[str, int]
) -> tuple[Context, Result | FormulaError]:
    """An attempt that succeeded, with further choices that leave all shapes as they are."""
    other = Context(cx.scope.copy(), cx.root, {**cx.choices, **choices}, cx.hints, elaborate)
    other.forgotten = cx.forgotten
    try:
        result = job(other)
    except (FormulaError, Retry):
        return other, Unread("it has no such reading", cx.root.span)
    for guess in cx.presumptions:
        other.presume(guess)
    return other, result


def _reusable(cx: Context, trouble: Span) -> list[tuple[str, ...]]:
    """The letters to forget, in turn: one where the trouble is, all of those, then all in the formula."""
    near, everywhere = (
        tuple(filter(cx.may_be_reused, letters_within(cx.root, span))) for span in (trouble, cx.root.span)
    )
    return list(filter(None, dict.fromkeys([*zip(near[:_MAX_SINGLE_LETTERS]), near, everywhere])))


def _is_written_with(name: str, letter: str) -> bool:
    return name == letter or name.startswith((letter + "_", letter + "^"))


def _without(scope: Scope, forgotten: Container[str]) -> Scope:
    return replace(scope, entries={name: entry for name, entry in scope.entries.items() if name not in forgotten})


def _fitted(
    node: Node, scope: Scope, job: Callable[[Context], Result], choices: Mapping[str, int], trials: int
) -> tuple[Context, Result | FormulaError]:
    """If guessed shapes do not fit, others are tried, the least surprising first."""
    first = cx, result = _with_hints(node, scope, job, choices, Hints(guesses=guesses_in(node)))
    pending: list[tuple[int, int, dict[str, Shape]]] = []
    seen: set[frozenset[tuple[str, Shape]]] = set()
    cost, fixed = 0, dict[str, Shape]()
    # Free indices whose range owes nothing to a shape need not be found again.
    indices = {name: found for name, found in cx.hints.indices.items() if found[1] is POSITIVE_INTEGERS}
    reused = cx.hints.reused & indices.keys()
    for _ in range(trials):
        if not isinstance(result, FormulaError):
            return cx, result
        for surprise, name, shape in alternatives(cx, result.span, fixed) if isinstance(result, Misfit) else ():
            trial = {**fixed, name: shape}
            if frozenset(trial.items()) not in seen:
                seen.add(frozenset(trial.items()))
                heappush(pending, (cost + surprise, len(seen), trial))
        if not pending:
            break
        cost, _, fixed = heappop(pending)
        hints = Hints(dict(fixed), frozenset(fixed), guesses_in(node), indices=dict(indices), reused=set(reused))
        cx, result = _with_hints(node, scope, job, choices, hints)
    return first if isinstance(result, FormulaError) else (cx, result)


def _with_hints(
    node: Node, scope: Scope, job: Callable[[Context], Result], choices: Mapping[str, int], hints: Hints
) -> tuple[Context, Result | FormulaError]:
    for _ in range(_MAX_RETRIES):
        cx = Context(scope.copy(), node, dict(choices), hints, elaborate)
        try:
            return cx, job(cx)
        except Retry:
            continue
        except FormulaError as error:
            return cx, error
        except TermTypeError:
            return cx, Unread("its parts are of kinds that do not fit together", node.span)
        except RecursionError:
            return cx, Unread(f"it is nested more than {MAX_NESTING} deep", node.span)
    return cx, Unread("the kinds of its symbols could not be worked out", node.span)


def every_way(node: Node, scope: Scope, job: Callable[[Context], Result]) -> list[tuple[Context, Result]]:
    """The attempts that succeed, the likeliest first. Raises if none does."""
    pending: list[dict[str, int]] = [{}]
    found: list[tuple[Context, Result]] = []
    errors: list[FormulaError] = []
    last_resorts: set[str] = set()  # the usual way has tried the other shapes and meanings already
    for choices in pending:
        if len(pending) > _MAX_READINGS:
            raise Unread(f"it can be read in more than {_MAX_READINGS} ways; brackets would settle it", node.span)
        if any(map(choices.get, last_resorts)):
            cx, result = _fitted(node, scope, job, choices, _TRIALS_WITHOUT)
        else:
            cx, result = attempt(node, scope, job, choices)
        last_resorts |= cx.last_resorts
        if isinstance(result, FormulaError):
            errors.append(result)
        else:
            found.append((cx, result))
        settled = dict(choices)
        for ambiguity, ways in cx.options.items():
            if ambiguity not in choices and (isinstance(result, FormulaError) or ambiguity not in cx.last_resorts):
                pending += [{**settled, ambiguity: way} for way in range(1, ways)]
                settled[ambiguity] = 0
    if not found:
        raise next((error for error in errors if not isinstance(error, IllFormed)), errors[0])
    # A rival that needs a last resort is none, where the likeliest reading does without.
    plain = [(cx, result) for cx, result in found if not any(map(cx.choices.get, cx.last_resorts))]
    return plain if plain and plain[0][0] is found[0][0] else found
