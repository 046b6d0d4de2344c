"""Formulas with slips of the pen are read or refused, and a reading mentions only symbols that the scope knows."""

import re
from pathlib import Path
from random import Random

import pytest
from chalkcheck.reader import formula as f
from chalkcheck.terms import AMBIENT, BOOL

from formula.script import node, outcome, parts, sections

SECTIONS = [commands for path in sorted(Path(__file__).parent.glob("*.txt")) for _, commands in sections(path)]
TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
TOKENS = sorted({token for commands in SECTIONS for command, _ in commands for token in TOKEN.findall(command)})


def slipped(source: str, random: Random) -> str:
    tokens = TOKEN.findall(source)
    for _ in range(random.choice((1, 1, 2, 4))):
        at, other = random.randrange(len(tokens) + 1), random.randrange(len(tokens) + 1)
        inserted = random.choice(([], [random.choice(TOKENS)], tokens[other : other + random.choice((1, 3, 6))]))
        tokens[at : at + random.choice((0, 1, 1, 3))] = inserted
    return " ".join(tokens)


def try_every_role(source: str, scope: f.Scope, random: Random) -> None:
    statements = [part for part in parts(source) if isinstance(part, f.Statement)]
    wholes = [node(source)] if parts(source) else []
    for tree in [*wholes, *(link.node for statement in statements for link in statement.links)]:
        assert tree.span.place.line == 1
        assert set(f.subjects(tree)) <= {part.text for part in tree.walk()} >= set(f.names(tree))
        inner, role = scope.copy(), random.randrange(5)
        try:
            if role == 0:
                terms = list(f.declare(tree, inner, random.choice(sorted(f.NOUNS))).facts)
            elif role == 1 or f.is_definition(tree, inner):
                terms = list(f.define(tree, inner).facts)
            else:
                said = f.predicate(random.choice(sorted(f.PROPERTIES)), tree) if role == 2 else tree
                terms = [meaning.term for meaning in f.read(said, inner)]
        except f.FormulaError as error:
            assert str(error)
            continue
        for term in terms:
            assert term.type is BOOL and not term.loose
            assert term.variables <= {AMBIENT, *inner.symbols}


@pytest.mark.parametrize("seed", range(3))
def test_slips_never_crash(seed: int) -> None:
    random = Random(seed)
    for commands in SECTIONS:
        scope = f.Scope()
        for command, _ in commands:
            source = slipped(command.split(" | ")[1] if re.match(r"[\w .-]+ \| ", command) else command, random)
            try:
                try_every_role(source, scope, random)
            except Exception as error:
                error.add_note(source)
                raise
            outcome(command, scope)


@pytest.mark.parametrize(
    "source",
    [
        "x = " + "(" * 500 + "1" + ")" * 500,
        "x = " + "(" * 190 + "1" + ")" * 180,
        "x = " + r"\frac{1}{" * 500 + "1" + "}" * 500,
        "x = " + "-" * 5000 + "1",
        "x = " + "9" * 10_001,
        "x = " + "+".join("1" * 5000),
        "x = " + "|a" * 301,
        "x = y" + "!" * 900,
        "x = " + "y " * 5000,
    ],
    ids=["brackets", "unclosed", "fractions", "signs", "digits", "terms", "bars", "marks", "factors"],
)
def test_what_is_past_a_limit_is_unread(source: str) -> None:
    with pytest.raises(f.Unread):
        f.read(node(source), f.Scope())


def test_nesting_within_the_limit_is_read() -> None:
    (meaning,) = f.read(node("x = " + "(" * 199 + "y" + "+1)" * 199), f.Scope())
    assert meaning.term.size > 2 * 199
