"""Sentences put more plainly, before their clauses are taken in."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from ..formula import FormulaError, Link, Node, Span, chain, connect, spelled, subjects
from ..formula.patterns import ORDERS, subject_side
from ..formula.syntax import Token
from .clauses import Clause, with_statement_apart
from .propositions import proposition
from .sentences import Atom, Math, Sentence, Word, text_of
from .templates import filled
from .vocabulary import COMPARISONS, phrase_at

_REMARKS = (
    "( otherwise",
    "or else",
    "with equality",
    "and equality",
    "where equality",
    "since otherwise",
    "because otherwise",
    "as otherwise",
)
_CONCLUDING = ("so", "hence", "thus", "therefore")
_WHEN_EQUAL = re.compile(
    r"(?:holds |holding |attained |achieved )?(?:(?P<both>iff|(?:if|when) and only (?:if|when)|(?:exactly|precisely) "
    r"(?:if|when|at|for))|(?P<only>only )?(?:if|when|whenever|for|at)) @"
)
_NOT_CLAIMING = ("where", "demand", "assume", "if", "for", "each", "setting", "choose", "exists")
_PIECE = r"(?:@|\d+)(?: ,)? (?:if|when|for) @"
_AND = r" (?:[,;↵] )*(?:and )?"
_PIECEWISE = re.compile(
    rf"(?P<be>@ (?:be|is|equals?) )?(?(be)|(?=@)){_PIECE}(?:{_AND}{_PIECE}){{0,3}}"
    rf"{_AND}(?:{_PIECE}|(?:@|\d+)(?: ,)? (?:otherwise|else))"
)
_INTRODUCES = re.compile(r"\b(?:let|define|defined|set|put|where)\b[^@]*$")
_VALUES, _CONDITIONS = "abcdf", "pqrsu"  # letters for a template


def with_antecedent(sentence: Sentence, topic: Math | None) -> Sentence:
    """ "Assume that they are independent"."""
    found = re.match(r"(?:\w+ )?(?:assume|suppose) (?:\w+ )?(?:that )?(?=(?:it is|they are) )", sentence.outline)
    subject = subject_side(topic.node) if found and topic else None
    if not (found and topic and subject):
        return sentence
    atoms = list(sentence.atoms)
    atoms[found[0].count(" ")] = Math(replace(topic.statement, node=subject, links=()), display=False)
    return replace(sentence, atoms=atoms)


def without_remark(sentence: Sentence) -> Sentence:
    """ "With equality if $x = 1$" and "since otherwise …" set no condition on the formula before them."""
    words = [text_of(atom) for atom in sentence.atoms]
    for at, pair in enumerate(pairwise(words)):
        if " ".join(pair) in _REMARKS and "@" in words[:at]:
            end = next((n for n in range(at, len(words)) if words[n] in _CONCLUDING), len(words))
            before, remark = sentence.atoms[:at], sentence.atoms[at:end]
            claim = _case_of_equality(before, remark) if pair[1] == "equality" else []
            return replace(sentence, atoms=[*before, *claim, *sentence.atoms[end:]])
    return sentence


def _case_of_equality(before: list[Atom], remark: list[Atom]) -> list[Atom]:
    """The remark as a formula of its own, which is checked but never accused. In mere words, it is unread."""
    bounds = [atom for atom in before if isinstance(atom, Math) and any(one.relation in ORDERS for one in atom.links)]
    first, last = remark[0], remark[-1]
    if not bounds or not isinstance(first, Word):
        return []
    bounds = [one for one in bounds if not _is_a_range(one)] or bounds
    bound, said = bounds[-1], " ".join(map(text_of, remark[2:])).removesuffix(" ,")
    said = said.partition(" , and ")[0] if said.count("@") == 1 else said
    found = _WHEN_EQUAL.fullmatch(said)
    condition = next((atom for atom in remark if isinstance(atom, Math) and atom.links), None)
    if found and condition and len(bounds) == 1:
        equal = chain(bound.node.args[0], "=", bound.node.args[-1])
        sides = (equal, condition.node) if found["only"] else (condition.node, equal)
        node = replace(connect(r"\iff" if found["both"] else r"\implies", *sides), span=condition.node.span)
    else:
        end = last.end if isinstance(last, Word) and last.origin is first.origin else first.end
        token = Token("text", said, first.origin, first.start, end)
        node = Node("error", "the case of equality is claimed in words", (), Span(token, token))
    statement = replace(bound.statement, node=node, links=(Link(node, "", node.span),))
    return [
        replace(first, text="and"),
        Math(statement, display=False, doubt="it is only a remark on the case of equality"),
    ]


def _is_a_range(math: Math) -> bool:
    """`u > 0`."""
    return not math.display and all(side.kind in ("symbol", "number") for side in math.node.args[::2])


def with_plain_laws(sentence: Sentence) -> Sentence:
    """Beside the value -1, or two values other than 0 and 1, "Bernoulli" is not understood."""
    others = [math.node for math in sentence.maths if any(map(_has_other_values, math.node.walk()))]
    return (
        replace(sentence, atoms=[_without_bernoulli(atom, others) for atom in sentence.atoms]) if others else sentence
    )


def _without_bernoulli(atom: Atom, others: list[Node]) -> Atom:
    if isinstance(atom, Word) and atom.text == "bernoulli":
        return replace(atom, text="two-valued")
    if not isinstance(atom, Math) or all(part.text != r"\mathrm{Bernoulli}" for part in atom.node.walk()):
        return atom
    if not any(set(subjects(other)) <= set(subjects(atom.node)) for other in others if other is not atom.node):
        return atom
    node = Node("error", "a Bernoulli variable is read only with the values 0 and 1", (atom.node,), atom.node.span)
    links = tuple(replace(link, node=node) for link in atom.statement.links)
    return replace(atom, statement=replace(atom.statement, node=node, links=links))


def _has_other_values(node: Node) -> bool:
    values = [spelled(item) for item in node.args[0].items] if node.is_("group", r"\{\}") and node.args else []
    return spelled(node) in ("-1", r"\pm1") or (len(values) == 2 and sorted(values) != ["0", "1"])


def with_whole_conditions(clauses: list[Clause]) -> list[Clause]:
    """In "if there is an $x$ such that $A$, then", all between "if" and "then" as one formula."""
    cues = [clause.cue for clause in clauses]
    start = next((at for at, pair in enumerate(pairwise(cues)) if pair in (("if", "exists"), ("if", "each"))), None)
    if start is None or clauses[start].has_math or "then" not in cues[start:]:
        return clauses
    end = cues.index("then", start)
    inside = [*clauses[start + 1 : end - 1], *with_statement_apart(clauses[end - 1])]
    try:
        node = proposition(inside)
    except FormulaError:
        return clauses
    first = next((item.math for clause in inside for item in clause.items), None)
    if not (node and first):
        return clauses
    condition = Math(replace(first.statement, node=node, links=()), display=False)
    return [*clauses[:start], Clause("if", [condition]), *clauses[end:]]


def with_calculation_apart(sentence: Sentence, clauses: list[Clause], *, understood: bool) -> list[Sentence]:
    """A long displayed chain is a calculation, though a "where" or a "we want" stands somewhere before it."""
    every = (one for main in clauses for one in (main, *main.trailing))
    displays = [atom for one in every if one.cue in _NOT_CLAIMING for atom in one.atoms if isinstance(atom, Math)]
    long = [math for math in displays if math.display and len(math.links) > 1 + understood]
    at = next((at for at, atom in enumerate(sentence.atoms) if at and atom in long), 0)
    return [replace(sentence, atoms=sentence.atoms[:at], broken=[]), Sentence(sentence.atoms[at:])] if at else []


def with_cases(sentence: Sentence) -> Sentence:
    """ "Let $Y = 1$ if $X > 0$ and $0$ otherwise" as one definition by cases."""
    outline = sentence.outline
    found = _PIECEWISE.search(outline)
    if not found or not _INTRODUCES.search(outline, 0, found.start()):
        return sentence
    start = len(list(takewhile(lambda end: end <= found.start(), accumulate(_widths(sentence)))))
    end = start + len(found[0].split())
    first = sentence.atoms[start]
    assert isinstance(first, Math)
    span = first.node.span
    nodes = [
        atom.node if isinstance(atom, Math) else filled(text_of(atom), span)
        for atom in sentence.atoms[start:end]
        if isinstance(atom, Math) or text_of(atom).isdigit()
    ]
    left = nodes.pop(0) if found["be"] else nodes[0].args[0] if _is_equation(nodes[0]) else None
    values = [node.args[2] if _is_equation(node) and node.args[0] == left else node for node in nodes[::2]]
    stated = all(node.kind == "chain" and node.args[2].kind != "list" for node in nodes[1::2])
    if left is None or not stated or any(node.kind == "chain" for node in values):
        return sentence
    rows = [rf"{v} & {c}" for v, c in zip(_VALUES, _CONDITIONS[: len(nodes) // 2], strict=False)]
    rows += [rf"{_VALUES[len(rows)]} & \text{{otherwise}}"] * (len(nodes) % 2)
    parts = dict(zip(_VALUES, values, strict=False)) | dict(zip(_CONDITIONS, nodes[1::2], strict=False))
    node = filled(r"X = \begin{cases}" + r" \\ ".join(rows) + r"\end{cases}", span, X=left, **parts)
    whole = Math(replace(first.statement, node=node, links=(Link(node, "=", span, ()),)), first.display)
    return replace(sentence, atoms=[*sentence.atoms[:start], whole, *sentence.atoms[end:]])


def _widths(sentence: Sentence) -> list[int]:
    return [len(text_of(atom)) + 1 for atom in sentence.atoms]


def _is_equation(node: Node) -> bool:
    return node.kind == "chain" and len(node.args) == 3 and node.args[1].text in ("=", ":=")


def with_last_link(sentence: Sentence) -> Sentence:
    """ "$a = b$, which is at most $c$" goes on with `b \\le c`."""
    atoms = sentence.atoms
    for at, atom in enumerate(atoms):
        start = at + 1 + ([text_of(one) for one in atoms[at + 1 : at + 2]] == [","])
        found = phrase_at(atoms, start, COMPARISONS) if isinstance(atom, Math) and atom.node.kind == "chain" else None
        right = atoms[start + found[0]] if found and start + found[0] < len(atoms) else None
        if found and isinstance(atom, Math) and isinstance(right, Math) and right.node.kind != "chain":
            node = chain(atom.node.args[-1], found[1], right.node)
            link = Link(node, found[1], right.node.span, ())
            last = replace(right, statement=replace(right.statement, node=node, links=(link,)), doubt=atom.doubt)
            which = [replace(word, text="so") for word in atoms[start : start + 1] if isinstance(word, Word)]
            return replace(sentence, atoms=[*atoms[:start], *which, last, *atoms[start + found[0] + 1 :]])
    return sentence
