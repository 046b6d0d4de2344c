"""Runs the data files beside it.

A `## heading` starts an empty scope. Each later line is a command, and the indented lines after it are its outcome.

    let NOUN | PATTERN | in SET | for PATTERN     declare; the outcome is the facts
    define | FORMULA | for PATTERN                the outcome is the meanings and facts
    is WORD | SUBJECT | ARGUMENT                  a property in words
    parts | FORMULA                               how a span is cut up
    FORMULA                                       each link's readings: `or` is a rival, `else` only a fallback
"""

import re
from collections.abc import Iterator
from pathlib import Path

from chalkcheck.printing import latex
from chalkcheck.reader import formula as f
from chalkcheck.reader.document import Source, Text
from chalkcheck.terms import Term

Command = tuple[str, list[str]]


def sections(path: Path) -> Iterator[tuple[str, list[Command]]]:
    for section in re.split(r"(?m)^## ", path.read_text(encoding="utf-8"))[1:]:
        title, *blocks = re.split(r"\n+(?=\S)", section.strip())
        yield title, [(command, outcome) for command, *outcome in (block.split("\n    ") for block in blocks)]


def parts(source: str) -> list[f.Part]:
    return f.split(Text(source, Source("test", 0, source), range(len(source)), range(1, len(source) + 1)))


def node(source: str) -> f.Node:
    return f.whole(parts(source))


def shown(term: Term) -> str:
    plain = re.sub(r"\\(left|right)(?![a-z])|\\[,;!]", "", latex(term))
    return re.sub(r"\\(?:mathbb|mathrm|operatorname)\{([^{}]*)\}", r"\1", plain)


def outcome(command: str, scope: f.Scope) -> list[str]:
    if not re.match(r"(let|define|is|parts)\b[\w .-]* \| ", command):
        statements = [part for part in parts(command) if isinstance(part, f.Statement)]
        plain = len(statements) == 1 and not any(isinstance(part, f.Quantifier) for part in parts(command))
        links = [link.node for link in statements[0].links] if plain else [node(command)]
        return [line for link in links for line in _readings(link, scope)]
    head, subject, *rest = command.split(" | ")
    verb, _, word = head.partition(" ")
    if verb == "parts":
        return [_described(part) for part in parts(subject)]
    if verb == "is":
        return _readings(f.predicate(word, node(subject), *map(node, rest)), scope)
    over = [node(clause[4:]) for clause in rest if clause.startswith("for ")]
    within = next((node(clause[3:]) for clause in rest if clause.startswith("in ")), None)
    try:
        if verb == "let":
            return [shown(fact) for fact in f.declare(node(subject), scope, word, within=within, over=over).facts]
        made = f.define(node(subject), scope, over=over)
    except f.FormulaError as error:
        return [_failure(error)]
    meanings = [entry.value.term.args[0] for entry in made.entries if entry.value.term.op == "named"]
    return [shown(term) for term in (*meanings, *made.facts)]


def _readings(statement: f.Node, scope: f.Scope) -> list[str]:
    try:
        first, *others = f.read(statement, scope)
    except f.FormulaError as error:
        return [_failure(error)]
    return [shown(first.term), *(f"{'else' if other.fallback else 'or'} {shown(other.term)}" for other in others)]


def _failure(error: f.FormulaError) -> str:
    return f"{'ill-formed' if isinstance(error, f.IllFormed) else 'unread'}: {error}"


def _described(part: f.Part) -> str:
    if isinstance(part, f.Statement):
        reasons = "".join(f" [{reason}]" for link in part.links for reason in link.reasons)
        return f"statement {f.spelled(part.node)}{reasons}"
    if isinstance(part, f.Quantifier):
        return f"{part.kind} {f.spelled(part.pattern)}"
    return f"words {part.text.value.strip()}" if isinstance(part, f.Words) else part.kind
