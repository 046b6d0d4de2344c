"""What ordinary values say of a step: whether it holds, by which of the formulas around it, or why it is a suspect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal, NamedTuple

from ...reader.statements import Symbol
from ...runtime.answers import answers_in_use, digest
from ...terms import (
    AMBIENT,
    EQUATIONS,
    INTEGERS,
    MATRIX,
    ONE,
    ORDERS,
    REAL,
    Term,
    by_key,
    forall,
    make,
    op,
    over,
    subterms,
)
from ..context.grounds import Grounds
from ..context.premises import Premise, Standing, taken, terms_of, variables_of
from ..context.relevance import tied_to
from ..context.step_context import StepContext
from ..relations import relation_of, sides_of, subject_of
from .conventions import conventions_for
from .examining import Examination, closed, examine, is_range, opened, unspoken
from .repair import Repair, slips
from .signs import likely_signs, signs_of
from .solving import rows_solved
from .suspicion import (
    Sign,
    Signs,
    edit_that_mends,
    edit_that_rearranges,
    edit_that_solves,
    is_no_solution,
    second_sign,
)

Outcome = Literal["holds", "holds if", "fails", "untested"]

_USABLE = (Standing.PROVED, Standing.OPEN, Standing.SUSPECT)
_FORMULAS = 30
_ROUNDS = over("filter", INTEGERS, lambda number: op("ge", number, 1))
NO_SYMBOLS = "It has no symbols, so no assumption can make it true."
_SENTENCES = {
    "no symbols": NO_SYMBOLS,
    "never": "No value of its one symbol was found to make it true.",
    "recovers": "The next line returns to the right value.",
    "no solution": "Put back into the row above, its value does not make the sides equal.",
    "like sides": "Its sides have the same symbols, and differ at nearly all their values.",
}


@dataclass(frozen=True)
class Probe:
    outcome: Outcome
    ranges: Sequence[Premise]
    used: Sequence[Premise]  # the formulas that were taken in
    sign: str = ""  # why it is a suspect, as a sentence
    repair: Repair | None = None
    unspoken: Sequence[Term] = ()  # what it holds under, though the text was not seen to say so
    signs: Sequence[Premise] = ()  # that the values had on which it held
    left_out: Sequence[Premise] = ()  # the formulas that bear on it, but that no values were found to meet


class _Answer(NamedTuple):
    """Each formula is given by its place among the question's, and each sign among the likely ones."""

    outcome: Outcome
    used: list[int]
    sign: Sign | None = None
    signs: Sequence[int] = ()
    left_out: Sequence[int] = ()


@dataclass(frozen=True)
class _Question:
    """All that the answer depends on, so that it can be looked up."""

    claim: Term
    ranges: tuple[Term, ...]
    formulas: tuple[Term, ...]
    assumed: tuple[Term, ...]  # those of the formulas that are no earlier steps
    supposed: tuple[Term, ...]  # those that may be absurd
    rows: int  # so many of the first formulas are what the text draws it from
    following: Term | None
    signs: Signs  # that would make it a suspect
    is_wanted_row: bool  # the claim is that a new row, on its left, is enough for the row above

    @property
    def subject(self) -> Term:
        """The formula that an edit would mend."""
        return self.claim.args[0] if self.is_wanted_row else self.claim

    def key(self, symbols: Mapping[Term, Symbol]) -> tuple[object, ...]:
        domains = [symbols[one].domain for one in by_key(variables_of([self.claim, *self.formulas])) if one in symbols]
        groups = ([self.claim, self.following], self.ranges, self.formulas, self.assumed, self.supposed, domains)
        digests = [[digest(term) for term in terms if term] for terms in groups]
        return "probe", digests, self.rows, self.signs, self.is_wanted_row

    def answer(self, symbols: Mapping[Term, Symbol]) -> _Answer:
        stages = examine(self.claim, self.ranges, self.formulas, symbols, self.rows)
        last, sign = self._without_rewriting(stages[-1]) or stages[-1], None
        used = [self.formulas.index(one) for one in last.used]
        if last.holds and (number := self._edit_at_other_signs(stages[0], last)) is not None:
            return _Answer("fails", used, number)
        if last.holds:
            met = [at for at, one in enumerate(likely_signs(last.claim)) if last.is_true(one)]
            return _Answer("holds", used, signs=met)
        alone = examine(self.subject, self.ranges, (), symbols)[0] if self.is_wanted_row else stages[0]
        rows = list(rows_solved(alone, self.claim.args[1:] if self.is_wanted_row else self.formulas))
        solved = [formula for formula, _, back in rows if back.holds]
        if solved and alone.claim.op in EQUATIONS and not self.is_wanted_row:
            return _Answer("holds", [self.formulas.index(solved[0])])
        is_fair = last.models() and not last.is_rough and not any(one in last.left_out for one in self.assumed)
        hidden = unspoken(last) if last.models() else []
        # A mean that was replaced by its letter no longer answers to independence.
        tried = [last, stages[0]] if last.values and any(one.op == "independent" for one in hidden) else [last]
        is_excused = bool(hidden) and any(stage.given(*hidden).holds for stage in tried)
        # Under a supposition that has no model, a false step is just what the text is after.
        may_suspect = self.signs != "none" and not any(one in last.left_out for one in self.supposed)
        if may_suspect and not (is_excused and any(one.op == "symmetric" for one in hidden)):
            further = [last.given(*hidden)] if hidden and not is_excused else []
            sign = self._sign([*stages, *further], alone, [] if solved else rows, is_excused=is_excused)
        outcome: Outcome = "holds if" if is_excused and sign is None else "fails" if is_fair else "untested"
        return _Answer(outcome, used, sign, left_out=[self.formulas.index(one) for one in last.left_out])

    def _edit_at_other_signs(self, alone: Examination, last: Examination) -> int | None:
        """Ordinary vectors have positive entries, at which a wrong sign may only weaken the row above."""
        vectors = [one for one in by_key(alone.claim.variables) if one.type is MATRIX]
        if alone.claim.op not in ORDERS or self.signs != "all" or self.is_wanted_row or not vectors:
            return None
        for row in (row for row in self.formulas[: self.rows] if last.used in ((), (row,))):
            if (number := edit_that_rearranges(alone, row, is_above=True)) is not None:
                turned = (replace(alone.given(row), values=((one, op("mat_neg", one)),)) for one in vectors[:2])
                return number if any(one.models() and not one.holds for one in turned) else None
        return None

    def _without_rewriting(self, last: Examination) -> Examination | None:
        """A bound may hold by the sign of a part, which is lost when an earlier step's value is put in for it."""
        if last.holds or last.claim.op not in ORDERS or len(last.used) < 2:
            return None
        steps = [one for one in last.used if one not in self.assumed and relation_of(one).op in EQUATIONS]
        rewriting = [one for one in steps if not subject_of(relation_of(one))]
        if not rewriting:
            return None
        rest = [one for one in last.used if one not in rewriting]
        plain = examine(self.claim, self.ranges, rest, last.symbols)[-1]
        return plain if plain.holds else None

    def _sign(
        self,
        stages: Sequence[Examination],
        alone: Examination,
        unsolved: Sequence[tuple[Term, Term, Examination]],
        *,
        is_excused: bool,
    ) -> Sign | None:
        above = self.claim.args[1:] if self.is_wanted_row else self.formulas[: self.rows]
        signs = "edits" if is_excused else self.signs
        if (
            not self.is_wanted_row
            and (sign := second_sign(stages, self.following, self.assumed, above, signs)) is not None
        ):
            return sign
        near = above or [one for one in self.formulas[:1] if signs == "all" and one.op in ORDERS]
        # An earlier step that is put in first may hide what the text's own rules give at once.
        used = stages[-1].used
        rules = [one for one in used if one in self.assumed and relation_of(one).op in EQUATIONS]
        if rules and used[0] not in rules and not self.is_wanted_row and not subject_of(alone.claim):
            direct = examine(self.claim, self.ranges, rules, alone.symbols)[-1]
            if direct.values and not direct.holds and (number := edit_that_mends(direct, may_turn=False)) is not None:
                return number
        edits = chain(
            (edit_that_solves(alone.claim, row, back) for _, row, back in unsolved),
            (edit_that_rearranges(alone, row, is_above=row in near) for row in above or self.formulas[:3]),
        )
        if (number := next((one for one in edits if one is not None), None)) is not None:
            return number
        rows = ((row, back) for formula, row, back in unsolved if formula in above and signs != "edits")
        return "no solution" if any(is_no_solution(alone.claim, *one) for one in rows) else None


def probe(context: StepContext, grounds: Grounds) -> Probe:
    step, claim, symbols = context.step, grounds.claim, context.consistency.symbols
    given = [*grounds.scope.stated, *grounds.scope.guessed]
    given.sort(key=lambda premise: premise.fact.place.line if premise.fact else 0)
    given += [taken(term, Standing.GUESSED) for term in grounds.presumed if not step.wanted]
    premises = _formulas(context, grounds, [one for one in given if not is_range(one.term)])
    ranges = _ranges(claim, premises, given, symbols)
    is_excused = step.disowned or _follows_a_slip(context, claim) or _ends_a_range(context, claim)
    may_suspect = claim is step.readings[0].term and not is_excused
    question = _Question(
        claim,
        tuple(terms_of(ranges)),
        tuple(terms_of(premises)),
        tuple(one.term for one in premises if one.fact is None or one.fact.kind != "claimed"),
        tuple(one.term for one in premises if one.supposed and not _is_row(one)),
        sum(map(_is_row, premises)),
        context.following,
        "none" if not may_suspect else "edits" if step.in_passing else "taken" if step.taken else "all",
        step.wanted and claim.op == "implies",
    )
    answer = answers_in_use().to(question.key(symbols), lambda: tuple(question.answer(symbols)))
    outcome, used, sign, signs, left_out = _Answer._make(answer)
    found = Probe(
        outcome,
        ranges,
        [premises[at] for at in used],
        _SENTENCES[sign] if isinstance(sign, str) else "",
        signs=[taken(one, Standing.CONDITION) for one in signs_of(claim, signs)],
        left_out=[premises[at] for at in left_out],
    )
    if outcome == "holds if":
        return replace(found, unspoken=unspoken(Examination(opened(claim)[1], symbols, ())))
    if not isinstance(sign, int):
        return found
    conditions, relation = opened(question.subject)
    repair = next(islice(slips(relation, question.ranges, symbols), sign, None))
    repair = replace(repair, claim=closed(repair.claim, conditions))
    return replace(found, sign=repair.advice, repair=repair)


def _follows_a_slip(context: StepContext, claim: Term) -> bool:
    """One miscopied line makes two links fail, and is reported once."""
    return any(sides_of(link.term)[1:] == sides_of(claim)[:1] for link in context.false_links)


def _ends_a_range(context: StepContext, claim: Term) -> bool:
    """In `a \\le x \\le b`, the second link does not come from the first."""
    before = [one for one in context.ledger.rulings[-1:] if one.step.chain == context.step.chain is not None]
    is_about_a_symbol = claim.op in ORDERS and (claim.args[0].op in ("var", "named") or claim.args[0].size <= 3)
    return is_about_a_symbol and any(one.claim and one.claim.op in ORDERS for one in before)


def _ranges(
    claim: Term, formulas: Sequence[Premise], given: Sequence[Premise], symbols: Mapping[Term, Symbol]
) -> list[Premise]:
    """What the text says of each symbol alone, the latest first, and then what its letter or its use suggests."""
    variables = variables_of([claim, *terms_of(formulas)])
    said = [one for one in reversed(given) if is_range(one.term) and one.term.variables & variables]
    usual = [symbols[one].convention for one in by_key(variables) if one in symbols]
    ends = (end for part in subterms(claim) if part.op == "range" for end in part.args)
    counts = [op("member", one, INTEGERS) for one in by_key(variables_of(ends)) if one.type is REAL]
    return _distinct([*said, *(taken(term, Standing.CONVENTION) for term in (*usual, *counts) if term)])


def _formulas(context: StepContext, grounds: Grounds, given: Sequence[Premise]) -> list[Premise]:
    """The likeliest to help first: the row above, the earlier steps, and what is assumed."""
    rows = [one for one in given if _is_row(one)]
    earlier = grounds.earlier(*_USABLE)
    assumed = tied_to(grounds.claim.variables - {AMBIENT}, given)
    formulas = [*rows, *_whole_chains(context, earlier), *earlier, *assumed][:_FORMULAS]
    formulas += [taken(one, Standing.GUESSED) for one in conventions_for(grounds.claim, terms_of(formulas))]
    formulas += filter(None, map(at_new_arguments, formulas))
    return _distinct([*formulas, *grounds.earlier(Standing.FALSE, effort="quick")])


def _is_row(premise: Premise) -> bool:
    return premise.fact is not None and premise.fact.antecedent


def _distinct(premises: Sequence[Premise]) -> list[Premise]:
    first: dict[Term, Premise] = {}
    for premise in premises:
        first.setdefault(premise.term, premise)
    return list(first.values())


def _whole_chains(context: StepContext, earlier: Sequence[Premise]) -> list[Premise]:
    """A chain of equations is used for its two ends. So is a chain of bounds, by a bound that follows it."""
    chains: dict[int, list[Premise]] = {}
    for link in context.scope.claims:
        chain = context.chain_of(link)
        if chain is not None and chain != context.step.chain:
            chains.setdefault(chain, []).append(link)
    wanted = dict.fromkeys(map(context.chain_of, earlier))
    last = (
        chains[max(chains)] if chains and max(chains) in wanted and context.step.readings[0].term.op in ORDERS else []
    )
    return _bound_of(last) + [
        taken(make(links[0].term.op, (links[0].term.args[0], *links[-1].term.args[1:])), Standing.OPEN, links[-1].fact)
        for links in (chains[chain] for chain in wanted if chain in chains)
        if len(links) > 1 and links[0].term.op in EQUATIONS
        if all(one.term.op == links[0].term.op and one.standing in _USABLE for one in links)
        if links[0].term.args[0].type is links[-1].term.args[1].type
    ]


def _bound_of(links: Sequence[Premise]) -> list[Premise]:
    signs = {one.term.op for one in links} - {"eq"}
    if len(links) < 2 or signs not in ({"le"}, {"ge"}) or any(one.standing not in _USABLE for one in links):
        return []
    return [taken(op(signs.pop(), links[0].term.args[0], links[-1].term.args[1]), Standing.OPEN, links[-1].fact)]


def at_new_arguments(premise: Premise) -> Premise | None:
    """`f(x) = x^2` is likely to be meant of every `x`, and `w_{t+1} = w_t - g_t` of every round."""
    term = premise.term
    if term.op not in EQUATIONS or term.args[0].op != "apply":
        return None
    function, points = term.args[0], []
    while function.op == "apply":
        function, point = function.args
        points.append(point.args[0] if point.op == "table" or (point.op == "add" and point.args[1] is ONE) else point)
    if function.op not in ("var", "named") or not all(
        point.op == "var" and point in term.args[1].variables for point in points
    ):
        return None
    is_recursion = function.op == "var" and function in term.args[1].variables
    for point in points:
        term = forall(point, term, _ROUNDS if is_recursion and point.type is REAL else None)
    return taken(
        term, Standing.OPEN if premise.fact and premise.fact.step is not None else Standing.GUESSED, premise.fact
    )
