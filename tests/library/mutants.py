"""Damages a proved document one step at a time, and says which of the damaged steps are false."""

import re
from dataclasses import dataclass
from functools import cache

from chalkcheck.judge import judge
from chalkcheck.printing import latex
from chalkcheck.reader import read
from chalkcheck.reader.source import load, load_text
from chalkcheck.refuter import Counterexample, refute
from chalkcheck.terms import REAL, eq

TOKEN = re.compile(r"\\text\s*\{[^{}]*\}|\\(?:mathbf|mathbb|mathbbm)\s*\{?1|\\[a-zA-Z]+|:=|\d|.", re.DOTALL)
TURNED = {r"\le": ">", r"\leq": ">", r"\ge": "<", r"\geq": "<", "<": r"\ge ", ">": r"\le ", "=": "<"}
TURNED |= {r"\ne": "=", r"\neq": "=", r"\in": r"\notin ", r"\subseteq": r"\supseteq ", r"\preceq": r"\succeq "}
CHANGED = {"+": "-", "-": "+"} | {str(digit): str(digit + 1) for digit in range(10)}
ALLOWS = {"lt": "<", "le": "<=", "eq": "=", "ge": ">=", "gt": ">", "ne": "<>"}
KINDS = ("constant", "direction", "hypothesis")


@dataclass(frozen=True)
class Damage:
    kind: str
    step: int
    edit: tuple = ()  # the start, the end and the replacement of a piece of the text
    dropped: object = None  # a fact that the step's proof rests on
    claim: object = None  # what takes the step's place, if no edit of its text is known to make it false

    @property
    def is_last_resort(self):
        return self.claim is not None or (self.dropped is not None and self.dropped.kind != "assumed")


@dataclass(frozen=True)
class Mutant:
    where: str
    claim: object
    facts: list  # of the reader: what the text assumes there, and what it has proved from that
    is_false: bool


@cache
def proof_of(path):
    return Proof(load(path))


class Proof:
    def __init__(self, document):
        [self.source] = document.sources.values()
        self.judgement = judge(read(document))
        self.rulings = self.judgement.rulings

    def damages(self):
        """Each relation, sign and digit of each proved step, and each hypothesis that its proof rests on."""
        for number, ruling in enumerate(self.rulings):
            if ruling.result.verdict != "proved":
                continue
            for token in self._tokens(ruling.step.place):
                for kind, table in (("constant", CHANGED), ("direction", TURNED)):
                    if token[0] in table:
                        yield Damage(kind, number, (*token.span(), table[token[0]]))
            yield from (Damage("hypothesis", number, dropped=fact) for fact in ruling.assumptions)
            yield Damage("direction", number, claim=~ruling.claim)
            if ruling.claim.op == "eq" and ruling.claim.args[0].type is REAL:
                yield Damage("constant", number, claim=off_by_one(ruling.claim))

    def _tokens(self, place):
        lines = self.source.text.splitlines(keepends=True)
        start = sum(map(len, lines[: place.line - 1])) + place.column
        return TOKEN.finditer(self.source.text, start, sum(map(len, lines[: place.end_line - 1])) + place.end_column)

    def text_with(self, damage):
        start, end, replacement = damage.edit
        return self.source.text[:start] + replacement + self.source.text[end:]

    def mutant(self, damage):
        """None if the damaged text no longer has this step, or the step has lost its meaning."""
        ruling = self.rulings[damage.step]
        step, claim = ruling.step, ruling.claim
        facts = [fact for fact in step.facts if fact.kind != "guessed" and self._survives(fact, damage.dropped)]
        if damage.dropped:
            what = f"without a hypothesis of line {damage.dropped.place.line}"
        elif damage.claim is not None:
            what, claim = f"as {latex(damage.claim)}", damage.claim
        else:
            steps = read(load_text(self.text_with(damage), self.source.path)).steps
            if len(steps) != len(self.rulings) or not steps[damage.step].readings:
                return None
            what, claim = f"as {steps[damage.step].source}", steps[damage.step].readings[0].term
        return Mutant(f"{self.source.path}:{step.line} {what}", claim, facts, self._is_false(claim, facts, damage))

    def _survives(self, fact, dropped):
        if fact.kind != "claimed":
            return dropped is None or fact.term is not dropped.term
        earlier = self.rulings[fact.step]
        rests_on_it = dropped is not None and any(one.term is dropped.term for one in earlier.assumptions)
        return earlier.result.verdict == "proved" and not rests_on_it

    def _is_false(self, claim, facts, damage):
        """The prover has no say here: either the evaluator finds it false, or it denies what was proved."""
        stated = [fact for fact in facts if fact.kind != "claimed"]
        if denies(claim, self.rulings[damage.step].claim) and not any(fact.supposed for fact in stated):
            return True
        terms = [fact.term for fact in reversed(stated)]
        search = refute(claim, terms, self.judgement.derivation.symbols, effort="quick")
        return isinstance(search, Counterexample) or search.undefined is not None


def off_by_one(equation):
    return eq(equation.args[0], equation.args[1] + 1)


def denies(claim, original):
    """Whether the two cannot both hold, by their relations alone."""
    if claim.op in ALLOWS and original.op in ALLOWS and claim.args == original.args:
        return not set(ALLOWS[claim.op]) & set(ALLOWS[original.op])
    is_equation = original.op == "eq" and original.args[0].type is REAL
    return claim is ~original or (is_equation and claim is off_by_one(original))
