"""One sentence: each main clause goes to whatever takes in its role."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..formula import FormulaError, Mark, Node, names, subjects
from ..formula.patterns import peel
from .asserting import Asserter
from .attributes import take_attributes
from .claims import NOT_ASSERTED, SOLVED, WANTED, claim, doubt_on, is_law, set_goal, take_left_over
from .clauses import CLAIMING, INTRODUCING, QUALIFYING, RANGING, Clause, clauses_of
from .existence import claim_existence, is_bare, name_witness, take_apart
from .harmless import Plain, without_harmless
from .hypotheses import Introducer, Mode, is_formula, is_new_typing
from .items import Item
from .markers import without
from .propositions import is_bindable, joined, proposition
from .qualifiers import Leftovers, Qualifiers
from .rewording import (
    with_antecedent,
    with_calculation_apart,
    with_cases,
    with_last_link,
    with_plain_laws,
    with_whole_conditions,
    without_remark,
)
from .sentences import Math, Sentence, Word
from .softening import describe_new, letters_of, qualify_paragraph, take_broken, take_gap, take_update, withhold
from .state import State
from .suppositions import make_room
from .understanding import among_unknown_words, is_glossed, unknown_labels, unknown_words
from .vocabulary import SETTING_TO_ZERO, Cue
from .where import ranges_after, take_where, without_glosses

_FOR_EXAMPLE = re.compile(r"(?:for example|for instance|e\.g\.)(?: ,)?")
_SAID_AFTERWARDS = re.compile(r"\b(?:^where|here|throughout)\b")
_STANDING = re.compile(r"throughout (?:, )?@ (?:is |are |and @|, @|$)")
_AS_WRITTEN = "the words around the formula neither deny it nor go on with it"
_ADDING = re.compile(r"(?:also|moreover|furthermore|further|in addition|additionally)(?: ,| :)? @")


@dataclass
class Interpreter:
    """What one sentence leaves for the next."""

    state: State
    leftovers: Leftovers
    before: Item | None = None  # the last statement, for an arrow that starts a sentence
    topic: Math | None = None  # the only formula of the last sentence, which "it" or "they" would mean
    steps_before: int = 0  # the last sentence
    sentence: Sentence = field(default_factory=Sentence)  # as it was written
    wanting: bool = False  # a demand is being worked on

    def take(self, sentence: Sentence, first: Cue = "none", *, supposed: bool = False, stating: bool = False) -> None:
        """`stating` makes its claims the goals of the top block."""
        state = self.state
        state.sentence += 1
        self.sentence, state.mentioned_before = sentence, frozenset(state.mentioned)
        state.topic = [] if sentence.opens_paragraph else state.topic
        self.wanting = self.wanting and not sentence.opens_paragraph
        before = len(state.steps), len(state.introduced), len(state.demands)
        take_broken(state, sentence)
        example = _FOR_EXAMPLE.match(sentence.outline)
        adds = _ADDING.match(sentence.outline) and first == "none"
        plain = without_harmless(
            without(sentence, *example.span()) if example else sentence, state.adjectives, state.titles
        )
        plainly = with_cases(with_last_link(without_remark(with_plain_laws(plain.sentence))))
        plainly = with_antecedent(plainly, self.topic)
        self.topic = plainly.maths[0] if len(plainly.maths) == 1 else None
        opening: Cue = "then" if adds else "let" if first == "none" and _STANDING.match(plainly.outline) else first
        clauses = with_whole_conditions(clauses_of(plainly.atoms, opening))
        if plain.solves and len(state.steps) > self.steps_before:
            state.steps[-1] = replace(state.steps[-1], role="unmarked", doubt=SOLVED, taken=True, in_passing=True)
        drawn = next(
            (at for at, one in enumerate(clauses) if one.cue == "so" and any(c.has_math for c in clauses[:at])), None
        )
        own = [atom for clause in clauses[drawn:] for atom in clause.atoms] if drawn else []
        words = unknown_words(plainly, clauses)
        if parts := with_calculation_apart(sentence, clauses, understood=not words):
            self.take(parts[0], first, supposed=supposed, stating=stating)
            self.wanting = False
            withhold(state, f"it is not plain what line {sentence.place.line} says of its calculation")
            self.take(parts[1], stating=stating)
            return
        for math in plainly.maths:
            math.doubt = math.doubt or doubt_on(state, math, Plain(plainly) if math in own else plain)
            if adds and len(state.steps) == self.steps_before and not is_law(math):
                math.doubt = math.doubt or "it may add to the assumptions before it"
        self.steps_before = len(state.steps)
        if not any(one.cue in ("if", "otherwise") for main in clauses for one in (main, *main.trailing)):
            self.leftovers.ifs.clear()
        if words:
            state.glossed = is_glossed(clauses)
            take_gap(state, sentence, words, sentence.place)
            state.cut_off = [(math.node.span.place, _AS_WRITTEN) for math in among_unknown_words(plainly, clauses)]
        elif plain.may_update:
            take_update(state, sentence)
        elif label := unknown_labels(plainly):
            withhold(state, f"“{label}” on line {sentence.place.line} was not understood")
        elif _SAID_AFTERWARDS.search(plainly.outline) and not any(clause.cue in CLAIMING for clause in clauses):
            qualify_paragraph(state, f"line {sentence.place.line} may say afterwards what it assumes")
        if plainly.maths:
            _Sentence(self, plainly, clauses, supposed, stating, for_example=bool(example)).run()
        take_left_over(state, sentence, *before)
        if words:
            take_attributes(state, sentence)
            describe_new(state, sentence)
        state.topic = letters_of(sentence) or state.topic
        state.old_topic = state.topic or state.old_topic
        state.gap, state.glossed, state.cut_off = "", False, []


def _is_new_point(state: State, item: Item) -> bool:
    """Only of a space of reals, which is sure to have one."""
    node, letters = item.node, subjects(item.node)
    in_space = node.kind == "chain" and node.args[1].text == r"\in" and peel(node.args[2])[0].text == r"\mathbb{R}"
    return in_space and bool(letters) and not any(map(state.is_declared, letters))


class _Sentence:
    def __init__(
        self,
        outer: Interpreter,
        sentence: Sentence,
        clauses: list[Clause],
        supposed: bool,
        stating: bool,
        *,
        for_example: bool,
    ) -> None:
        self.outer, self.state, self.clauses = outer, outer.state, clauses
        self.supposed, self.stating = supposed, stating
        self.blocks = Qualifiers(outer.leftovers, sentence, stating=stating, for_example=for_example)
        self.doubt = ""
        self.written = outer.sentence
        self.standing = "throughout" in sentence.outline
        self.zeroing = any(SETTING_TO_ZERO.search(hint) for hint in self.state.hints)

    def run(self) -> None:
        every = [one for main in self.clauses for one in (main, *main.trailing)]
        self.state.ranging = frozenset(name for clause in every if clause.cue == "each" for name in clause.names)
        wheres = {one: take_where(one, self.clauses, self.blocks) for one in every if one.cue == "where"}
        waiting: list[Clause] = []
        for at, clause in enumerate(self.clauses):
            if clause.cue == "exists" or any(one.cue == "some" for one in clause.trailing):
                self._existence(waiting, self.clauses[at:], self._mood(at))
                waiting = []
                break
            if clause.cue in QUALIFYING:
                waiting.append(clause)
            elif clause.has_math:
                self._main(clause, waiting, self.clauses[at + 1 :])
                waiting = []
        if any(wheres.values()):  # they wait for what such a clause defines
            self._enter([one for one in waiting if one.cue == "using"])
            waiting = [one for one in waiting if one.cue != "using"]
        for clause, items in wheres.items():
            Introducer(self.state, "assume", ranges_after(clause, self.clauses), self.supposed).take(items)
        self._enter(waiting)
        self.blocks.close_to(0, last=True)

    def _mood(self, at: int) -> Cue:
        cues = [clause.cue for clause in self.clauses[: at + 1] if clause.cue not in QUALIFYING]
        return cues[-1] if cues else "none"

    def _main(self, clause: Clause, leading: list[Clause], rest: Sequence[Clause]) -> None:
        state = self.state
        trailing = without_glosses(clause.trailing)
        # One "for all" at the end may cover several clauses.
        for later in rest:
            if trailing or later.cue in QUALIFYING or (later.cue in INTRODUCING) != (clause.cue in INTRODUCING):
                break
            trailing = [one for one in later.trailing if one.cue in RANGING and one.names & clause.names]
        defines = clause.cue == "none" and all(is_formula(state, item.node) for item in clause.items if item.math.links)
        if clause.cue in INTRODUCING or (defines and any(one.cue in RANGING for one in (*leading, *trailing))):
            self._introduce(clause, leading, trailing)
            return
        self._enter(leading)
        outside = len(self.blocks.opened)
        trailing.reverse()  # the last qualifier reaches furthest
        self._enter(sorted(trailing, key=lambda one: one.cue in ("since", "using")))
        if clause.cue == "goal" or (self.stating and clause.cue != "demand"):
            self._goals(clause)
        else:
            self._assert(clause)
        self.blocks.close_to(outside)

    def _assert(self, clause: Clause) -> None:
        outer = self.outer
        doubt = self.doubt or (WANTED if outer.wanting else "")
        asserter = Asserter(self.state, clause.cue, doubt, outer.before)
        asserter.zeroing = self.zeroing
        if clause.items and not isinstance(clause.items[0].joiner, Mark) and clause.cue != "none":
            asserter.before = None
        asserter.take(clause.items)
        self.zeroing = asserter.zeroing
        outer.before = asserter.before if clause.cue not in ("since", "using") else outer.before
        stated = clause.cue == "demand" and any(item.says_something for item in clause.items)
        outer.wanting |= stated and not self.state.announces_a_proof

    def _goals(self, clause: Clause) -> None:
        state, groups = self.state, list[list[Item]]()
        for item in clause.items:
            if groups and (isinstance(item.joiner, Mark) or item.joiner == "or"):
                groups[-1].append(item)
            else:
                groups.append([item])
        for group in groups:
            first = group[0]
            silent = not first.says_something or (first.is_lone and first.description.unknown)
            alone = len(group) == len(first.math.links) == 1 and clause.cue != "goal"
            if silent or (alone and is_formula(state, first.node)):
                Asserter(state, "none").take(group)
            elif alone and state.gap and is_new_typing(state, first):
                take_apart(state, [replace(first, embedded=False)])
            elif not self.stating and len(first.math.links) > 2 and first.embedded:
                Asserter(state, "none", "it may be a goal").take(group)  # a calculation, rather than what is asked
            else:
                self._goal(first.node, [], group)

    def _goal(self, about: Node, clauses: Sequence[Clause], items: Sequence[Item] = ()) -> None:
        try:
            if node := joined(items) if items else proposition(clauses):
                set_goal(self.state, node, self.blocks.depth, "it is a goal")
        except FormulaError as error:
            if self.stating:
                take_apart(self.state, items or [item for clause in clauses for item in clause.items])
            else:
                self.state.fail(about, error)

    def _introduce(self, clause: Clause, leading: list[Clause], trailing: list[Clause]) -> None:
        state = self.state
        conditions = [one for one in leading if one.cue in ("if", "otherwise") and clause.cue != "assume"]
        conditions += [one for one in leading if one.cue in ("since", "using", "setting")]
        # "For $x > 0$, let $y = x^2$" introduces both, while "for each $i$, let $y_i$" introduces a family.
        for one in leading:
            own = [item.subject for item in clause.items if subjects(item.node)]
            shown = any(not one.names.isdisjoint(names(subject)) for subject in own)
            family = shown and all(map(is_bindable, one.items))
            if one.cue in RANGING and one.has_math and not family and clause.cue != "assume":
                Introducer(state, "let", indices=self.blocks.indices).take(one.items)
                conditions.append(one)
        self._enter([one for one in conditions if one.cue not in RANGING])
        qualifiers = [one for one in (*leading, *reversed(trailing)) if one not in conditions and one.cue != "where"]
        qualifiers = [one for one in qualifiers if one.has_math or one.cue == "if"]
        mode: Mode = "assume" if clause.cue == "assume" else "let"
        first = clause.atoms[0]
        title = first.written.strip("()") if isinstance(first, Word) and first.is_aside and mode == "assume" else ""
        items = Clause(clause.cue, clause.atoms[1:]).items if title else clause.items
        supposed = self.supposed or any(one.cue == "if" for one in self.blocks.opened)
        introducer = Introducer(state, mode, qualifiers, supposed, title=title, indices=self.blocks.indices)
        if clause.cue == "choose" and any(item.condition for item in items) and not items[0].description.arbitrary:
            introducer.witness = claim_existence(
                state, [Clause("exists", clause.atoms, clause.trailing)], "a choice is no claim"
            )
        # After "for $w \in \mathbb{R}^d$ define $J(w)$", the text goes on with such a `w`.
        points = [item for one in qualifiers if one.cue == "for" and mode == "let" for item in one.items]
        Introducer(state, "let").take([item for item in points if _is_new_point(state, item)])
        introducer.new |= self.blocks.introduced
        state.supposing = self._supposes(clause)
        if state.supposing:
            make_room(state, self.written)
        introducer.take(items)
        state.supposing = False
        for item in items:
            if len(item.math.links) > 1 and item.math.links[0].relation in ("=", ":=") and mode == "let":
                for link in item.math.links[1:]:
                    if link.relation not in (r"\sim", r"\in") and not item.condition and not qualifiers:
                        claim(state, link.node, "it is part of a definition", link)
        self._enter([one for one in trailing if one.cue in ("since", "using")])

    def _supposes(self, clause: Clause) -> bool:
        """Not so a theorem, a setting, a context, or the "let" that brings in a letter: their hypotheses stand."""
        state = self.state
        own = clause.items[0].node.span.place.path in state.own_paths if clause.items else False
        if self.standing or not own or not state.is_running:
            return False
        letters = [
            name for item in clause.items if not item.condition for name in subjects(item.node) or names(item.node)
        ]
        return clause.cue in ("assume", "choose") or any(map(state.is_declared, letters))

    def _existence(self, leading: list[Clause], clauses: list[Clause], mood: Cue) -> None:
        state, first = self.state, clauses[0]
        about = next((item.node for clause in clauses for item in clause.items), None)
        # What follows a "so" is a conclusion about the object, and no part of what is said to exist.
        end = next(
            (at for at, one in enumerate(clauses) if at and one.cue in ("so", "note", *INTRODUCING)), len(clauses)
        )
        clauses, rest = clauses[:end], clauses[end:]
        named = [one.cue for one in first.trailing] == ["some"] and not leading
        ranged = named and (
            state.block.kind == "induction" or not any(map(self.blocks.is_index, first.trailing[0].items))
        )
        if mood in ("assume", "let") and ranged:
            Introducer(state, "let", supposed=self.supposed).take(first.trailing[0].items)
            self._main(Clause(mood, first.atoms), [], [])
            rest = clauses[1:] + rest
        elif about and mood in ("assume", "let", "demand") and (leading or first.cue != "exists" or len(clauses) > 1):
            try:
                if (node := proposition([*leading, *clauses])) and mood != "demand":
                    Introducer(state, "assume", supposed=self.supposed).assume(node)
            except FormulaError as error:
                stated = [item.node for clause in clauses for item in clause.items if item.math.links]
                if stated:
                    state.fail(stated[0], error, doubt="it is an assumption")
                state.suspect(first.names, "an assumption about it was not read")
            if mood == "demand":
                state.suspect(first.names, "the text asks something of it")
        elif about and mood in ("assume", "let"):
            Introducer(state, "let", first.trailing, self.supposed).take(first.items)
        elif about and is_bare(clauses, claimed=mood in ("goal", *CLAIMING) or self.stating):
            take_apart(state, first.items)
        elif about:
            self._enter(leading)
            if mood == "goal" or self.stating:
                self._goal(about, clauses)
                return
            doubt = next((item.math.doubt for one in clauses for item in one.items if item.math.doubt), self.doubt)
            witness = claim_existence(state, clauses, doubt or ("" if mood in CLAIMING else NOT_ASSERTED))
            name_witness(state, clauses, witness)
        for clause in rest:
            if clause.cue not in QUALIFYING and clause.has_math:
                self._main(clause, [], [])

    def _enter(self, qualifiers: Sequence[Clause]) -> None:
        for clause in qualifiers:
            if clause.cue in ("since", "using"):
                self._main(Clause("note" if clause.cue == "since" else "none", clause.atoms, clause.trailing), [], [])
            elif clause.cue == "setting" and self.zeroing and not any(item.math.links for item in clause.items):
                continue  # the equation follows
            elif clause.cue in ("if", "otherwise", "setting", *RANGING):
                self.blocks.suppose(clause)
                if "solv" in " ".join(self.state.hints).lower():
                    self.doubt = SOLVED
