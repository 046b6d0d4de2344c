"""A sentence as clauses, each led by the cue that gives its formulas their role, with the clauses that qualify it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from ..formula import Mark, Node, names, subjects
from ..formula.patterns import bound_by
from .items import Item
from .phrases import items_of
from .sentences import ROW, Atom, Math, Word, text_of
from .vocabulary import ADJECTIVES, ARROWS, CUES, FILLERS, NO_CONDITION, NOUNS, Cue, phrase_at

CLAIMING = ("then", "so", "note")
INTRODUCING = ("let", "choose", "define", "assume")
RANGING = ("each", "for")
QUALIFYING = ("each", "for", "if", "otherwise", "setting", "where", "exists", "some", "since", "using")
_STARTS = frozenset(("", ",", ";", ":", "(", "and", "we", "now", "then", "so", "us", "can", "first", "next", "also"))
_STARTING = re.compile("start|begin|initiali")
_COORDINATORS = frozenset(("and", "but", ";", "while", "whereas", ROW, "⇒"))


@dataclass(eq=False)
class Clause:
    cue: Cue
    atoms: list[Atom] = field(default_factory=list)
    trailing: list[Clause] = field(default_factory=list)  # the qualifying clauses that stand after it
    words: str = ""  # of its cue

    @cached_property
    def _scanned(self) -> tuple[list[Item], list[str]]:
        return items_of(self.atoms)

    @property
    def items(self) -> list[Item]:
        return self._scanned[0]

    @property
    def stray_words(self) -> list[str]:
        """Unknown words that describe no formula."""
        return self._scanned[1]

    @property
    def has_math(self) -> bool:
        return any(isinstance(atom, Math) for atom in self.atoms)

    @property
    def names(self) -> set[str]:
        return {name for atom in self.atoms if isinstance(atom, Math) for name in names(atom.node)}


def clauses_of(atoms: list[Atom], first: Cue = "none") -> list[Clause]:
    """Main clauses and the qualifiers that lead them, in order. `first` is the cue of words that have none."""
    pending = _cut(_with_arrows(atoms), first)[::-1]
    clauses: list[Clause] = []
    mood: Cue = first  # the cue of a main clause that is still waiting for its formula
    while pending:
        clause = pending.pop()
        main = clauses[-1] if clauses and clauses[-1].cue not in QUALIFYING else None
        if clause.cue not in QUALIFYING:
            if mood in ("assume", "goal", "demand") and clause.cue in (*CLAIMING, "goal"):
                clause.cue = mood
            elif mood == "demand" and clause.cue in ("let", "choose", "define"):
                clause.cue = "demand"
            purpose = clause.cue == "demand" and len(clause.atoms) > 1 and _last_words(clause, 1) == [","]
            waits = not (clause.has_math or purpose) or _last_words(clause, 1) == ["that"] or clause.cue == "goal"
            mood = ("assume" if clause.has_math and clause.cue in INTRODUCING else clause.cue) if waits else "none"
            clauses.append(clause)
        elif clauses and not pending and _ends_existence(clause, clauses[-1]):
            clauses[-1].trailing.append(clause)
        elif main and mood != "assume" and _trails(clause, main):
            following = pending[-1].cue if pending else None
            if rest := _after_trailing(clause, main, following):
                pending.append(rest)
            inner = main.trailing and _ranges_over(clause, main.trailing[-1]) and main.names.isdisjoint(_bound(clause))
            (main.trailing[-1] if inner else main).trailing.append(clause)
        else:
            resolved = bool(pending) and pending[-1].cue in ("then", "goal", "demand", *INTRODUCING, *QUALIFYING)
            if rest := _after_leading(clause, resolved, pending[-1].cue if pending else None):
                rest.cue = mood if mood != "none" else "none" if clause.cue in ("where", "for") else "then"
                pending.append(rest)
            (clauses[-1].trailing if clauses and _ranges_over(clause, clauses[-1]) else clauses).append(clause)
    return clauses


def _with_arrows(atoms: list[Atom]) -> list[Atom]:
    """ "Implies" and "if and only if" between two formulas."""
    result: list[Atom] = []
    at = 0
    while at < len(atoms):
        found = phrase_at(atoms, at, ARROWS)
        after = atoms[at + found[0]] if found and at + found[0] < len(atoms) else None
        if found and isinstance(after, Math) and result and text_of(result[-1]) in ("@", "holds"):
            result.append(Mark("iff" if found[1] == "iff" else "implies", after.statement.tokens[:1]))
            at += found[0]
        else:
            result.append(atoms[at])
            at += 1
    return result


def _cut(atoms: list[Atom], first: Cue) -> list[Clause]:
    clauses = [Clause(first)]
    at = 0
    while at < len(atoms):
        found = phrase_at(atoms, at, CUES)
        if found and _is_cue(atoms, at, *found, clauses[-1]):
            clauses.append(Clause(found[1], words=" ".join(map(text_of, atoms[at : at + found[0]]))))
            at += found[0]
        else:
            starts = at and text_of(atoms[at]) == "we" and text_of(atoms[at - 1]) in (",", "@")
            if starts and clauses[-1].cue in QUALIFYING:  # a main clause, though its verb is not known
                clauses.append(Clause("none"))
            clauses[-1].atoms.append(atoms[at])
            at += 1
    return clauses


def _is_cue(atoms: list[Atom], at: int, size: int, cue: Cue, clause: Clause) -> bool:
    """Many cues are also plain words: "a set", "given by", "solve for"."""
    word = text_of(atoms[at])
    before = text_of(atoms[at - 1]) if at else ""
    rest = atoms[at + size : at + size + 12]
    after = text_of(rest[0]) if rest else ""
    formula = _formula_ahead(rest)
    stated = formula is not None and bool(formula.links)
    if word == "given" and size == 1 and clause.cue == "assume":
        return False
    if word in ("set", "put", "write", "call", "take", "draw", "given", "find") and size == 1:
        return before in (*_STARTS, "to") and formula is not None and (word != "write" or _may_define(formula.node))
    if word == "consider" and formula is not None and stated:
        return bool(subjects(formula.node))
    if word in ("denote", "defined"):
        return not (clause.has_math and clause.cue in (*INTRODUCING, "where"))
    if word == "so" and after == "that":
        first = next((atom.node for atom in clause.atoms if isinstance(atom, Math)), None)
        defined = first is not None and first.kind == "chain" and first.args[1].text in ("=", ":=")
        return clause.cue not in (*INTRODUCING, "exists", "demand") or (defined and clause.cue in INTRODUCING)
    if word == "on" and size == 2:  # French, but also "on a set"
        return after in ("@", ":", "donc", "alors")
    if word == "is" and cue == "then":  # "$f$ is given by" may define it
        return not any(isinstance(atom, Math) and atom.links for atom in clause.atoms) and clause.cue not in (
            *INTRODUCING, "where", "goal",
        )  # fmt: skip
    if word == "may" and size == 2:  # "may use Markov's inequality" assumes nothing
        return any(isinstance(atom, Math) and atom.links for atom in atoms[at:])
    if word == "in" and cue == "if" and before == "as":
        return False
    if word == "let" and after in ("us", "me"):
        return False
    if word == "with":
        return after == "@" and stated and clause.cue in ("none", *CLAIMING, "using", "goal")
    if word == "at" and _STARTING.match(before):  # "starts at $w_1 = 0$" lasts beyond its sentence
        return False
    if word in ("as", "at"):
        return size > 1 or (after == "@" and stated and (word == "at" or before in ("", ",", "(", "@")))
    if cue == "for":
        if clause.cue == "define" and after in ("the", "its", "their"):  # "write $m$ for the mean"
            return False
        if formula is not None:
            return stated or after != "@" or before in ("", ",")
        return after not in ("which", "example", "instance") and NO_CONDITION.isdisjoint(map(text_of, rest[:3]))
    if cue in ("setting", "using"):
        reaches = next((atom for atom in rest if text_of(atom) in ("@", ",", ":", "we")), None)
        stated = isinstance(reaches, Math) and bool(reaches.links) and (not reaches.display or cue == "setting")
        return stated and clause.cue not in INTRODUCING
    return True


def _may_define(node: Node) -> bool:
    letters = subjects(node)
    return bool(letters) and (node.kind != "chain" or letters[0] not in names(node.args[-1]))


def _formula_ahead(atoms: list[Atom]) -> Math | None:
    """The formula that comes next, after nothing but a noun phrase."""
    at = 0
    while at < len(atoms):
        atom = atoms[at]
        if isinstance(atom, Math):
            return atom
        known = phrase_at(atoms, at, NOUNS) or phrase_at(atoms, at, ADJECTIVES)
        if not known and text_of(atom) not in FILLERS:
            return None
        at += known[0] if known else 1
    return None


def _last_words(clause: Clause, count: int) -> list[str]:
    return [text_of(atom) for atom in clause.atoms[-count:]]


def _trails(clause: Clause, main: Clause) -> bool:
    last = main.trailing[-1] if main.trailing else main
    if not main.has_math or clause.cue == "exists":
        return False
    if clause.cue in ("where", "some"):
        return True
    if main.cue == "none" and not any(isinstance(atom, Math) and atom.links for atom in main.atoms):
        return False
    ending = _last_words(last, 2)[-1 - (_last_words(last, 1) == [","]) :]
    if last is not main and clause.cue == last.cue == "each" and ending == ["and"]:
        return not any(text_of(atom) == "," for atom in clause.atoms[:-1])
    return _COORDINATORS.isdisjoint(ending)


def _ranges_over(clause: Clause, before: Clause) -> bool:
    """In "if $f(x) > 0$ for all $x$, then", the range belongs to the condition."""
    last = before.atoms[-1] if before.atoms else None
    stated = isinstance(last, Math) and bool(last.links) and not before.trailing
    shared = stated and not clause.names.isdisjoint(before.names)
    return clause.cue in RANGING and before.cue in ("if", "since", "using") and shared and not _is_value(clause)


def _bound(clause: Clause) -> set[str]:
    return {name for atom in clause.atoms if isinstance(atom, Math) for name in bound_by(atom.node)}


def _is_value(clause: Clause) -> bool:
    return not all(_is_range(atom) for atom in clause.atoms if isinstance(atom, Math) and atom.links)


def with_statement_apart(clause: Clause) -> list[Clause]:
    """ "For all $x$, $A$" as a range and a statement."""
    starts = _statement_starts(clause) if clause.atoms and clause.cue in RANGING else []
    if not starts:
        return [clause]
    return [Clause(clause.cue, clause.atoms[: starts[-1]]), Clause("none", clause.atoms[starts[-1] :])]


def _ends_existence(clause: Clause, before: Clause) -> bool:
    """In "there is an $M$ with $f(x) < M$ for all $x$", the range belongs to the condition."""
    if before.cue != "exists" or clause.cue not in RANGING or not clause.atoms or _statement_starts(clause):
        return False
    return any(item.condition and item.math.links for item in before.items)


def _statement_starts(clause: Clause) -> list[int]:
    """Where a formula that may start a clause of its own stands, after another and a comma, "and" or line break."""
    starts, seen = [], clause.cue == "otherwise" or (clause.cue != "where" and text_of(clause.atoms[0]) != "@")
    for at, atom in enumerate(clause.atoms):
        after = [text_of(other) for other in clause.atoms[at + 1 : at + 2]]
        if isinstance(atom, Math):
            before = text_of(clause.atoms[at - 1]) if at else ""
            apart = before in (",", "and", ":", ";", ")", ROW) or (atom.display and before not in ("⇒", "that", "all"))
            if seen and (apart or not at) and (atom.links or after in (["is"], ["are"])):
                starts.append(at)
            seen = True
    return starts


def _split(clause: Clause, at: int, cue: Cue) -> Clause:
    rest = Clause(cue, clause.atoms[at:])
    clause.atoms = clause.atoms[:at]
    return rest


def _after_leading(clause: Clause, resolved: bool, following: Cue | None) -> Clause | None:
    """The main clause in "If $A$, $B$", which no cue announces."""
    if not clause.atoms or clause.cue in ("exists", "where"):
        return None
    starts = _statement_starts(clause)
    arrow = next((at for at, atom in enumerate(clause.atoms) if isinstance(atom, Mark) and at), None)
    if clause.cue == "otherwise":
        return _split(clause, 0, "none")
    if clause.cue == "if" and arrow and not resolved and not any(at < arrow for at in starts):
        return _split(clause, arrow + 1, "none")
    # A qualifier that comes next may trail the main clause, unless "and" or a comma leads up to it.
    may_trail = following in QUALIFYING and _last_words(clause, 1) not in (["and"], [","])
    if resolved and not may_trail and following not in ("where", "since", "using"):
        return None
    displayed = [at for at in starts if getattr(clause.atoms[at], "display", False)]
    first = next((atom for atom in clause.atoms if isinstance(atom, Math)), None)
    if displayed and first and (not first.display or first is clause.atoms[displayed[0]]):
        return _split(clause, displayed[0], "none")
    starts = [at for at in starts if text_of(clause.atoms[at - 1]) != "and" and (not arrow or at < arrow)]
    return _split(clause, starts[-1], "none") if starts else None


def _after_trailing(clause: Clause, main: Clause, following: Cue | None) -> Clause | None:
    """The next main clause in "$A$ for $x > 0$, and $B$ for $x < 0$"."""
    if clause.cue == "otherwise":
        return _split(clause, 0, main.cue) if clause.has_math else None
    if at := _condition_on_all(clause, main):
        rest = _split(clause, at, "assume")
        del clause.atoms[1:]
        return rest
    starts = _statement_starts(clause) if clause.atoms else []
    starts = [at for at in starts if any(isinstance(atom, Math) for atom in clause.atoms[:at])]
    for at in starts:
        math = clause.atoms[at]
        assert isinstance(math, Math)
        if text_of(clause.atoms[at - 1]) in (ROW, ")") and clause.cue != "where":
            return _split(clause, at - 1, main.cue)
        if clause.cue in RANGING:
            earlier = [atom.node for atom in clause.atoms[:at] if isinstance(atom, Math)]
            bound = {name for node in earlier for name in bound_by(node)}
            binds = not main.names.isdisjoint(bound_by(math.node)) and math.node.args[1:2] != () and _is_range(math)
            if not binds and (bound.isdisjoint(names(math.node)) or following in RANGING):
                return _split(clause, at, main.cue)
    if starts and clause.cue == "if" and following in ("if", "otherwise"):
        return _split(clause, starts[-1], main.cue)
    for at, atom in enumerate(clause.atoms):
        if isinstance(atom, Mark) and clause.cue != "if":
            return _split(clause, at, main.cue)
        described = isinstance(atom, Word) and atom.text == "be" and main.cue in INTRODUCING
        if described and at > 2 and text_of(clause.atoms[at - 2]) in (",", "and"):
            return _split(clause, at - 1, main.cue)
    return None


def _condition_on_all(clause: Clause, main: Clause) -> int:
    """Where the sum stands in "let $p_i \\ge 0$ for $i \\in [n]$ with $\\sum_i p_i = 1$". It does not restrict `i`."""
    found = re.match("@ (, )?(with|such that|satisfying) (?=@)", " ".join(map(text_of, clause.atoms)))
    if not (found and clause.cue in RANGING and main.cue in INTRODUCING):
        return 0
    at = found[0].count(" ")
    condition = Clause("none", clause.atoms[at:]).names
    return at if _bound(Clause("for", clause.atoms[:1])).isdisjoint(condition) and condition & main.names else 0


def _is_range(math: Math) -> bool:
    return math.node.kind != "chain" or math.node.args[1].text != "=" or math.node.args[2].kind == "list"
