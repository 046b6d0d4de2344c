"""Read what changed: a part that cannot be read, but stands alike on both sides, is an unknown."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ..patterns import BINDERS, MEASURES, bound_by, is_letter, is_operator, names, peel, script
from ..syntax import Node, Span, branch, listed, spelled

Run = tuple[Node, ...]  # one operand, or factors side by side

_CALCULATING = ("sum", "term", "product", "chain")
_OPERATORS = (*BINDERS, *MEASURES, r"\nabla", r"\int")


def with_unknown(link: Node, trouble: Span) -> Node | None:
    """The link with the smallest shared part round the trouble replaced by a symbol. None if there is no such part."""
    if link.kind != "chain" or len(link.args) != 3:
        return None
    for run in filter(partial(_may_be_unknown, link), _parts_around(link, trouble)):
        sides = [_replaced(side, run, link) for side in link.args[::2]]
        if all(new != old for new, old in zip(sides, link.args[::2], strict=True)):
            return replace(link, args=(sides[0], link.args[1], sides[1]))
    return None


def _may_be_unknown(link: Node, run: Run) -> bool:
    """A letter is no better as an unknown, and an integral sign or a differential is nothing without the rest."""
    products = (part.args for part in link.walk() if part.kind == "product")
    is_differential = any(d.is_("symbol", "d") and after == run[0] for args in products for d, after in pairwise(args))
    is_part = len(run) == 1 and (is_letter(run[0]) or (_is_prefix(run[0]) and r"\int" in link.texts))
    parts = [part for node in run for part in node.walk()]
    is_nameless = any(part.kind != "dots" and spelled(part) == r"\dots" for part in parts)  # two such would be one
    return not (is_part or is_differential or is_nameless)


def _covers(node: Node, trouble: Span) -> bool:
    first, last = node.span.first, node.span.last
    alike = first.origin is last.origin is trouble.first.origin is trouble.last.origin
    return alike and first.start <= trouble.first.start and trouble.last.end <= last.end


def _parts_around(node: Node, trouble: Span) -> Iterator[Run]:
    """What may stand for a value, the innermost first."""
    for at, part in enumerate(node.args):
        if part.kind == "sign" or not _covers(part, trouble):
            continue
        if not (node.kind == "sub" and at):
            yield from _parts_around(part, trouble)
        if node.kind == "product":
            yield from _factors_around(node.args, at)
        elif _holds_values(node) and part.kind not in ("chain", "list", "infix", "number"):
            yield (part,)
        return
    if node.kind == "product":  # the trouble is in several factors
        inside = [at for at, part in enumerate(node.args) if _covers(replace(part, span=trouble), part.span)]
        if inside and _is_prefix(node.args[inside[0]]):
            yield node.args[inside[0] : inside[0] + 1]
        if inside:
            yield node.args[inside[0] : inside[-1] + 1]


def _holds_values(node: Node) -> bool:
    return node.kind in _CALCULATING or node.is_("apply", r"\frac", r"\sqrt") or node.is_("group", "()", "[]", "||")


def _factors_around(factors: Run, at: int) -> Iterator[Run]:
    """A function goes with its bracket. An operator goes alone, or else with all that it reaches."""
    start = at - (at > 0 and _is_bracket(factors[at]) and peel(factors[at - 1])[0].kind in ("symbol", "name"))
    if _is_prefix(factors[start]):
        yield factors[start : start + 1]
    is_called = start + 1 < len(factors) and _is_bracket(factors[start + 1]) and not _is_bracket(factors[start])
    if is_called:
        yield factors[start : start + 2]
    if not _is_prefix(factors[start]) and not (is_called and peel(factors[start])[0].kind in ("symbol", "name")):
        yield factors[start : start + 1]
    for before in reversed(range(start + 1)):
        if _is_prefix(factors[before]):
            yield factors[before : before + 1]
            yield factors[before:]


def _is_bracket(node: Node) -> bool:
    return peel(node)[0].is_("group", "()", "[]")


def _is_prefix(node: Node) -> bool:
    is_leibniz = node.is_("apply", r"\frac") and peel(node.args[0])[0].text in (r"\partial", "d")
    if node.kind == "error":
        return spelled(node).partition(" ")[0] in _OPERATORS
    return is_leibniz or is_operator(node) or peel(node)[0].is_("name", *_OPERATORS)


def _replaced(node: Node, run: Run, link: Node) -> Node:
    if (node,) == run or (node.kind == "product" and node.args == run):
        factors = _unknown(run, link, node.span)
        return branch("product", "", *factors) if factors[1:] else factors[0]
    if node.kind == "error":
        return node
    if node.kind != "product":
        return replace(node, args=tuple(_replaced(arg, run, link) for arg in node.args))
    factors, at = [], 0
    while at < len(node.args):
        if node.args[at : at + len(run)] != run:
            factors.append(_replaced(node.args[at], run, link))
            at += 1
            continue
        span, at = node.args[at].span.to(node.args[at + len(run) - 1].span), at + len(run)
        rest = node.args[at:] if len(run) == 1 and _is_prefix(run[0]) else ()  # an unknown function of what follows
        factors += _unknown(run, link, span, tuple(_replaced(factor, run, link) for factor in rest))
        at += len(rest)
    return replace(node, args=tuple(factors)) if factors[1:] else factors[0]


def _unknown(run: Run, link: Node, span: Span, operand: Run = ()) -> list[Node]:
    """A symbol that is spelled like the run, and depends on the letters in it that vary."""
    whole = branch("product", "", *run)
    guess = f"${spelled(whole)}$ is outside the language, so it was read as an unknown that both sides share"
    marked = Span(replace(span.first, guess=guess), span.last)
    head = Node("symbol", rf"\mathrm{{{{{spelled(whole)}}}}}", (), marked)
    own = [Node("symbol", name, (), span) for name in names(whole)]
    indices = [letter for letter in own if letter.text in "ijkt"]
    given = [letter for letter in own if letter.text in _varying(link, run) and letter not in indices]
    if operand:
        return [Node("unknown", head.text, (*indices, *given, branch("product", "", *operand)), marked)]
    head = Node("sub", "", (head, listed(indices)), span) if indices else head
    return [head, Node("group", "()", (listed(given),), span)] if given else [head]


def _varying(link: Node, run: Run) -> set[str]:
    """The letters that some other part of the link binds, or differentiates in."""
    letters: set[str] = set()
    for part in link.walk():
        if part not in run and _is_prefix(part):
            below = part.args[1] if part.is_("apply", r"\frac") else script(part, "sub")
            letters.update(bound_by(below) or names(below) if below else ())
    return letters - {"d"}
