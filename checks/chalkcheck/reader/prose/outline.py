"""Sections, theorems, proofs and cases: which blocks are open at each sentence."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...errors import internal_error
from ..formula import Unread, spelled, subjects
from ..formula.scalar import called_in
from ..statements import Fact
from .blocks import Block
from .claims import contradiction, reach_goal
from .clauses import clauses_of
from .context_parts import ContextParts
from .harmless import is_topic
from .induction import assume_goal, base_assumption, doubt_new_families, inherit_range, omits_its_start, size_of
from .interpreting import Interpreter
from .lines import note_lines
from .markers import CONTRADICTION, CONTRADICTION_REACHED, FOR_CONTRADICTION, Marker, Unit, without
from .qualifiers import Leftovers
from .sentences import Sentence, Word
from .softening import disown_paragraph, hypotheses_on, letters_of, soften, soften_values, take_gap
from .state import State, letter_of
from .suppositions import deny_goal, end_arbitrary, end_suppositions
from .vocabulary import Cue

_SUPPOSING = re.compile(r"(?:\w+ ,? ?){0,3}?(?:suppose|assume)\b")
_SUPPOSING_NOT = re.compile(r"(?:now )?(?:suppose|assume) (?:not|otherwise|the contrary|the opposite)\b")
_SPELT_OUT = re.compile(r"(?:not|otherwise|the contrary) [,:;] (?:so that|i\.e\.|that is|so)(?: ,)?")
_ALL_CASES = re.compile(
    r"(?:\w+ ,? ?){0,2}?(?:combining(?! \w+ (?:\w+ )?cases)|overall|altogether|(?P<words>"
    r"(?:in|combining) (?:both|all|the|these) (?:two |three )?cases|in (?:either|each|every|any) case|either way|"
    r"by induction(?! on|$)|by the principle of (?:mathematical )?induction))\b"
)
_CONCLUDING = re.compile(r"(?:therefore|hence|thus|so|in conclusion|we conclude|this (?:shows|proves))\b")
_ARBITRARY = re.compile(r"(?:since|as|because) @ (?:(?:,|and|, and) @ )*(?:was|is|were|are) arbitrary(?: ,)?")
_SEEKING = re.compile(
    r"we (?:will |shall |now )?(?:(?:derive|reach|obtain|get|seek) a contradiction|"
    r"show (?:that )?this (?:is impossible|leads to a contradiction))"
)
_CASES = ("case", "induction")
_LOOK_AHEAD = 200  # sentences


class Outline:
    def __init__(self, state: State) -> None:
        self.state, self.blocks = state, state.blocks
        self.leftovers = Leftovers(state)
        self.interpreter = Interpreter(state, self.leftovers)
        self.floor = 1  # no heading ends the blocks below this
        self.context = ContextParts()
        self.called: set[str] = set()  # the letters that are used as functions
        self.mood: Cue = "none"  # of the next sentence
        self.at_base = False  # the next sentence follows "Base case"
        self.after_display = False  # a blank line after one ends no paragraph
        self.spoken = ""  # the last sentence, if it was all words: it may give the reason for the next
        self.inductions: list[tuple[int, str]] = []  # the sentences that announce one, after how many steps
        self.last_result: tuple[Block, list[Fact]] | None = None  # a corollary may go on with its hypotheses

    def take(self, units: Sequence[Unit]) -> None:
        self.called |= called_in(math.node for unit in units if isinstance(unit, Sentence) for math in unit.maths)
        for at, unit in enumerate(units):
            ahead = units[at + 1 : at + _LOOK_AHEAD]
            self.leftovers.settle(unit if isinstance(unit, Sentence) else None)
            if isinstance(unit, Marker):
                self._marker(unit, ahead)
            else:
                self._sentence_safely(unit, ahead)

    def _sentence_safely(self, sentence: Sentence, ahead: Sequence[Unit]) -> None:
        """A fault of ours costs one sentence, and the right to accuse what follows it."""
        depth = len(self.blocks.stack)
        try:
            self._sentence(sentence, ahead)
            note_lines(self.state, sentence, self.called)
        except Exception as error:
            self.state.faults.append(internal_error(error))
            del self.blocks.stack[depth:]
            take_gap(self.state, sentence, "a sentence", sentence.place)
            cause = f"an internal error ({type(error).__name__}) stopped the reading of its sentence"
            for math in sentence.maths[:1]:
                self.state.fail(math.node, Unread(cause, math.node.span))

    def _find(self, wanted: Callable[[Block], bool], *, beyond: Sequence[str] | None = None) -> int | None:
        """The depth of the innermost such block, looking only past blocks of the kinds in `beyond`."""
        for depth in range(len(self.blocks.stack) - 1, self.floor - 1, -1):
            block = self.blocks.stack[depth]
            if wanted(block):
                return depth
            if beyond is not None and block.kind not in beyond:
                break
        return None

    def close_to(self, depth: int | None) -> None:
        self.leftovers.settle()
        while depth is not None and len(self.blocks.stack) > depth:
            self._close()

    def _close(self) -> None:
        state, block = self.state, self.blocks.top
        for goal in block.goals:
            reach_goal(state, goal, [hint for steps, hint in self.inductions if steps >= block.first_step])
        if block.name == "setting" or (block.kind == "item" and len(state.steps) == block.first_step):
            self.blocks.merge()
            return
        if block.kind == "induction":
            sizes = (name for _, hint in self.inductions for name in hint.split()[2:])
            for variable in state.variables_named(sizes):
                self.blocks.generalise(variable)
        _, hypotheses = self.blocks.close(only_results=block.kind in ("section", "statement", "aside"))
        state.mention(
            block.scope.entries.keys() - state.scope.entries.keys(), "an earlier part of the text declares it"
        )
        if block.kind in ("statement", "section"):
            self.last_result = (block, hypotheses) if block.kind == "statement" else None
        if block.kind == "section" and block.name != "problem":
            self.blocks.keep_definitions(block)
        elif block.kind in ("item", "aside") and not any(
            step.role == "goal" for step in state.steps[block.first_step :]
        ):
            self.blocks.linger(block, hypotheses)
        elif block.kind == "case":
            state.block.presumed += [
                fact.term for fact in hypotheses if fact.term.variables.isdisjoint(block.variables)
            ]
        self.interpreter.before = None
        self.leftovers.ifs.clear()

    def _marker(self, marker: Marker, ahead: Sequence[Unit]) -> None:
        if marker.kind == "bullet":
            end_suppositions(self.state, "another item of the list has begun")
            return
        if marker.kind == "frame":
            self.blocks.top.unclear = self.blocks.top.unclear or f"its environment “{marker.name}” is not known"
            return
        self.mood, self.spoken, self.interpreter.wanting = "none", "", False
        self.state.paragraph = len(self.state.steps)
        self.state.paragraphs += marker.kind != "item"
        match marker.kind:
            case "section" | "problem":
                self._section(marker)
            case "statement":
                self._end_unenclosed(("aside",) if marker.name == "claim" else ("statement", "aside"))
                self.blocks.open(
                    "statement", name=marker.name * marker.enclosed, title=marker.title, level=marker.level
                )
                if marker.name == "corollary" and self.last_result:
                    self.blocks.linger(*self.last_result)
            case "proof":
                self._end_unenclosed(("aside",))
                depth = self._find(lambda block: block.kind == "statement", beyond=("item",))
                while depth is not None and len(self.blocks.stack) > depth + 1:
                    self.blocks.merge()
                if depth is not None or marker.enclosed:
                    self._start_proof(marker.name * marker.enclosed)
            case "aside":
                self._end_unenclosed(("aside",))
                self.blocks.open("aside", name=marker.name * marker.enclosed, level=marker.level)
            case "qed" | "end":
                self._end(marker, ahead)
            case "case" | "base" | "induction":
                self._case(marker)
            case "item":
                while depth := self._find(
                    lambda one: one.kind == "item" and one.level >= marker.level, beyond=self._loose()
                ):
                    self.close_to(depth)
                if self.blocks.top.kind != "statement":
                    self.blocks.open("item", level=marker.level)

    def _loose(self) -> list[str]:
        """The kinds of block that end with the item they stand in, unless an environment is open among them."""
        return ["item", "case", "contradiction", *([] if self.blocks.top.name else ["statement", "proof"])]

    def _section(self, marker: Marker) -> None:
        outer = self._find(lambda block: block.kind == "section" and block.level < marker.level)
        self.close_to(self.floor if outer is None else outer + 1)
        name = "problem" if marker.kind == "problem" else marker.name
        self.blocks.open("section", level=marker.level, name=name).first_line = len(self.state.lines)
        if name == "problem":
            self.blocks.top.unclear = ""
        elif not is_topic(marker.title):
            self.blocks.top.unclear = f"its heading “{marker.title}” was not understood"
        self.take(self.context.enter(marker, self.state.scope))

    def _end_unenclosed(self, kinds: Sequence[str]) -> None:
        """Without an environment, a theorem and its proof last until the next one."""
        stack = self.blocks.stack
        inside = self._find(lambda block: block.kind == "section" or (block.kind == "proof" and bool(block.name)))
        start = self.floor if inside is None else inside + 1
        self.close_to(
            next((at for at in range(start, len(stack)) if stack[at].kind in kinds and stack[at].level), None)
        )

    def _start_proof(self, name: str = "") -> None:
        """Where one sentence holds all the goals, their proof may use that sentence's symbols and hypotheses."""
        block = self.blocks.top
        if len({(goal.variables, tuple(fact.term for fact in goal.hypotheses)) for goal in block.goals}) == 1:
            goal = block.goals[0]
            block.scope.entries |= {entry.name: entry for entry in goal.entries}
            block.lingering -= {entry.name for entry in goal.entries}
            for variable in goal.variables:
                block.doubted.pop(variable, None)
            block.variables += goal.variables
            block.facts += goal.hypotheses
            block.goals = [replace(goal, hypotheses=(), variables=(), entries=()) for goal in block.goals]
        self.blocks.open("proof", name=name)

    def _end(self, marker: Marker, ahead: Sequence[Unit]) -> None:
        if marker.kind == "qed":
            depth = self._find(lambda block: block.kind == "proof")
            depth = None if depth and self.blocks.stack[depth].name else depth
        else:
            depth = self._find(lambda block: block.name == marker.name and block.kind != "section")
        if depth is None:
            return
        kind = self.blocks.stack[depth].kind
        if kind == "statement" and _proof_follows(ahead):
            self.close_to(depth + 1)
            self.blocks.top.name = ""
        else:
            self.close_to(
                depth - (kind == "proof" and depth > self.floor and self.blocks.stack[depth - 1].kind == "statement")
            )

    def _case(self, marker: Marker) -> None:
        inner = ("contradiction", "item")
        depth = self._find(lambda block: block.kind in _CASES, beyond=inner)
        if depth is not None and not (marker.kind == "case" and self.blocks.stack[depth].kind == "induction"):
            if marker.kind == "induction" and self.blocks.stack[depth].kind == "induction":
                return
            presumed = self.blocks.stack[depth - 1].presumed[:]
            self.close_to(depth)
            self.blocks.top.presumed = presumed
        self.blocks.open("induction" if marker.kind == "induction" else "case")
        self.mood = "assume" if marker.kind == "case" else "none"
        self.at_base = marker.kind == "base"
        if self.at_base:
            self.inductions.append((len(self.state.steps), "by induction"))

    def _sentence(self, sentence: Sentence, ahead: Sequence[Unit]) -> None:
        state, outline, unchanged = self.state, sentence.outline, sentence
        self._end_before(sentence, ahead)
        if sentence.opens_paragraph and not self.after_display:
            state.paragraphs += 1
            state.paragraph = len(state.steps)
        self.after_display = bool(sentence.maths) and sentence.maths[-1].display
        seeking = self.blocks.top.kind == "contradiction" and _SEEKING.fullmatch(outline)
        if seeking or state.notation.settle(sentence):
            return
        state.hints = tuple(filter(None, (sentence.prose, self.spoken)))
        arrows = (math.node.args for math in sentence.maths if math.node.is_("infix", r"\to"))
        state.tending = tuple((letter.text, spelled(target).lstrip("+ ")) for letter, target in arrows)
        self.spoken = "" if any(math.links for math in sentence.maths) else sentence.prose
        if "induction" in outline:
            sizes = [name for math in sentence.maths[:1] if "induction on @" in outline for name in subjects(math.node)]
            self.inductions.append((len(state.steps), " ".join(["by induction", *sizes])))
        if found := _ARBITRARY.search(outline):
            self.leftovers.settle()
            sentence = end_arbitrary(state, sentence, found)
        if found := _ALL_CASES.match(sentence.outline):
            sentence = without(sentence, *found.span("words")) if found["words"] else sentence
        announced = FOR_CONTRADICTION.search(sentence.outline)
        if announced:
            sentence = without(sentence, *announced.span())
        supposing = _SUPPOSING.match(sentence.outline) and not CONTRADICTION.search(sentence.outline)
        if self.at_base and (parts := base_assumption(sentence)):
            self.interpreter.take(parts[0], "assume", supposed=True)
            sentence = parts[1]
        elif self.at_base and omits_its_start(sentence):
            state.block.unclear = "its base case does not say where the induction starts"
        self.at_base = False
        if supposing and not announced and self._awaits_hypothesis() and _first_marker(ahead, ("item",)) != "base":
            self._take_hypothesis(sentence)
            return
        if supposing and self.mood == "none" and (announced or _SUPPOSING_NOT.match(outline) or _contradicted(ahead)):
            if not (sentence.maths or announced):  # "the opposite" may be that of the last supposition
                end_suppositions(state, f"line {sentence.place.line} supposes the opposite")
            self.blocks.open("contradiction")
            if not sentence.maths:
                deny_goal(state, sentence)
                return
            if spelt_out := _SPELT_OUT.search(sentence.outline):
                sentence = without(sentence, *spelt_out.span())
        elif "conversely" in outline:
            self._take_converse(sentence)
        state.seeks_contradiction = bool(CONTRADICTION.search(sentence.outline))
        under = any(block.kind in ("contradiction", "case") for block in self.blocks.stack) or " if " in f" {outline}"
        reached = CONTRADICTION_REACHED.search(sentence.outline) if under else None
        if announced and not supposing and not (ahead and _supposes(ahead[0])):
            take_gap(state, sentence, announced[0].strip(", "), unchanged.place)
            state.block.absurd = True
        elif state.seeks_contradiction and not under:
            disown_paragraph(state)
        self._interpret(without(sentence, *reached.span()) if reached else sentence)
        if reached or (state.seeks_contradiction and (sentence.maths or re.search(r"contradict(s|ing)", outline))):
            self._contradict(sentence)

    def _take_converse(self, sentence: Sentence) -> None:
        """The converse keeps only what stood before the proof."""
        state, stack = self.state, self.blocks.stack
        depth = max(at for at, block in enumerate(stack) if block.kind != "item")
        given = set(stack[depth - 1].facts) if stack[depth].kind == "proof" else set()
        reason, letters = f"line {sentence.place.line} starts the converse", letters_of(sentence)
        soften(state, [fact for fact in hypotheses_on(state, letters) if fact not in given], reason)
        soften_values(state, letters, reason)
        end_suppositions(state, reason)

    def _announced(self) -> list[str]:
        """The inductions of the innermost proof or section."""
        block = next(one for one in reversed(self.blocks.stack) if one.kind not in (*_CASES, "item", "clause"))
        return [hint for steps, hint in self.inductions if steps >= block.first_step]

    def _awaits_hypothesis(self) -> bool:
        depth = self._find(lambda block: block.kind == "induction", beyond=("item", "case"))
        return not self.blocks.own_facts(depth) if depth else bool(self._announced()) and self.mood == "none"

    def _take_hypothesis(self, sentence: Sentence) -> None:
        state = self.state
        self._case(Marker("induction"))
        size = size_of(state, [name for hint in self._announced() for name in hint.split()[2:]])
        if size and letter_of(size) not in " ".join(self._announced()).split()[2:]:
            self.inductions.append((len(state.steps), f"by induction {letter_of(size)}"))
        if not assume_goal(state, sentence, size):
            before = dict(state.scope.entries)
            self._interpret(sentence)
            doubt_new_families(state, before)
            if size:
                inherit_range(state, size, state.block.variables)

    def _interpret(self, sentence: Sentence) -> None:
        state, mood = self.state, self.mood
        block = self.blocks.top
        self.mood = "none"
        stating = block.kind == "statement"
        clauses = clauses_of(sentence.atoms) if sentence.maths and not stating else []
        asks = any(clause.cue == "goal" and clause.has_math for clause in clauses)
        asks = asks or (not stating and bool(re.search(r"\b(show|prove) that there\b.*@", sentence.outline)))
        if asks:
            self.leftovers.settle()
            self.blocks.open("statement")
        supposed = block.kind in ("case", "induction", "contradiction") and (
            block.kind == "induction" or len(state.steps) == block.first_step
        )
        self.interpreter.take(sentence, mood, supposed=supposed, stating=stating)
        if asks or stating:
            self.leftovers.settle()
        if asks and self.blocks.top.goals:
            self._start_proof()
        elif asks:
            self.blocks.merge()

    def _end_before(self, sentence: Sentence, ahead: Sequence[Unit]) -> None:
        """What a sentence's first words, or the blank line before them, end."""
        outline, block = sentence.outline, self.blocks.top
        depth = self._find(lambda block: block.kind in _CASES, beyond=("item",))
        if depth is not None and len(self.state.steps) > self.blocks.stack[depth].first_step:
            concludes = sentence.opens_paragraph and _CONCLUDING.match(outline) and not _case_follows(ahead)
            by_induction = self.blocks.stack[depth].kind == "induction" and "hypothesis" in outline
            if (_ALL_CASES.match(outline) and not by_induction and not _case_follows(ahead)) or concludes:
                self.close_to(depth)
        elif (
            (found := _ALL_CASES.match(outline))
            and found["words"]
            or (self.state.in_rival and sentence.opens_paragraph)
        ):
            end_suppositions(self.state, f"line {sentence.place.line} may leave the case behind")
            self.state.in_rival = False
        elif block.kind == "contradiction" and _CONCLUDING.match(outline):
            last = [step for step in self.state.steps[block.first_step :][-1:] if step.readings]
            claim = last[0].readings[0].term if last else None
            still_sought = CONTRADICTION.search(outline) or _contradicted(ahead)
            if claim and not (claim.variables or still_sought) and claim.op not in ("exists", "forall"):
                self._close()  # the last step may have been absurd, as 1 < 0 is
                if any(side.op != "num" for side in claim.args):
                    self.blocks.top.unclear = "it is not plain whether the supposition has ended"
        elif block.kind == "statement" and block.goals and not block.name and sentence.opens_paragraph:
            goes_on = outline.startswith(("@", "where", "moreover"))
            if not goes_on and not _proof_follows(ahead):
                self._close()

    def _contradict(self, sentence: Sentence) -> None:
        self.leftovers.settle()
        depth = self._find(lambda block: block.kind in ("contradiction", "case"), beyond=("item",))
        word = next(
            (atom for atom in sentence.atoms if isinstance(atom, Word) and CONTRADICTION.search(atom.text)), None
        )
        if depth is not None and word:
            contradiction(self.state, word.place, word.written)
            if self.blocks.stack[depth].kind == "contradiction":
                self.close_to(depth)


def _supposes(unit: Unit) -> bool:
    return isinstance(unit, Sentence) and _SUPPOSING.match(unit.outline) is not None


def _first_marker(ahead: Sequence[Unit], passing: Sequence[str]) -> str:
    return next(
        (unit.kind for unit in ahead if isinstance(unit, Marker) and unit.kind not in (*passing, "bullet", "frame")), ""
    )


def _proof_follows(ahead: Sequence[Unit]) -> bool:
    return _first_marker(ahead, ("item",)) == "proof"


def _case_follows(ahead: Sequence[Unit]) -> bool:
    return _first_marker(ahead, ("item",)) in ("case", "induction")


def _contradicted(ahead: Sequence[Unit]) -> bool:
    """Whether a contradiction comes before anything else is supposed."""
    for unit in ahead:
        if isinstance(unit, Marker):
            if unit.kind not in ("item", "case", "bullet", "frame"):
                return False
        elif FOR_CONTRADICTION.search(unit.outline) or _SUPPOSING.match(unit.outline):
            return False
        elif CONTRADICTION.search(unit.outline):
            return True
    return False
