"""What can be told from a formula's syntax alone: its lists, and the symbols that it mentions or introduces."""

from collections.abc import Sequence

from .syntax import Node, branch, kept_on_node, listed, spelled

ORDERS = ("<", r"\le", ">", r"\ge")
BINDERS = (
    r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf", r"\argmin", r"\argmax", r"\bigcup", r"\bigcap", r"\bigwedge",
    r"\bigvee", r"\lim",
)  # fmt: skip
MEASURES = (r"\Pr", r"\mathbb{E}", r"\mathrm{Var}", r"\mathrm{Cov}")
_OPERATORS = frozenset((*BINDERS, *MEASURES))
_SCRIPTED = frozenset(("sub", "sup", "apply"))


def peel(node: Node) -> tuple[Node, list[Node]]:
    """What carries the scripts, and the scripted nodes around it from the inside out."""
    layers: list[Node] = []
    while node.kind in _SCRIPTED and (node.kind != "apply" or not node.text.startswith("\\")):
        layers.insert(0, node)
        node = node.args[0]
    return node, layers


def script(node: Node, kind: str) -> Node | None:
    if node.kind not in _SCRIPTED:
        return None
    return next((layer.args[1] for layer in peel(node)[1] if layer.kind == kind), None)


def unbracketed(node: Node) -> Node:
    while node.is_("group", "()", "{}", r"\underbrace") and node.args and node.args[0].kind != "list":
        node = node.args[0]
    return node


def is_letter(node: Node) -> bool:
    """A symbol, with indices or without, but not raised to a power."""
    core, layers = peel(node)
    return core.kind == "symbol" and all(
        layer.kind == "sub" or (layer.kind == "sup" and layer.args[1].is_("group", "()")) for layer in layers
    )


def is_usual_index(name: str) -> bool:
    """Other small Latin letters in a subscript, as in `\\sigma_a`, are part of a name until they are bound."""
    return len(name) > 1 or name in "ijklmnrst" or not name.islower()


def is_optimum(node: Node) -> bool:
    first = next((part for part in node.walk() if not part.args and part.kind != "sign"), node)
    return first.is_("name", r"\argmin", r"\argmax")


def tuple_items(node: Node) -> tuple[Node, ...]:
    return node.args[0].args if node.is_("group", "()") and node.args and node.args[0].kind == "list" else ()


def family_item(node: Node) -> tuple[Node, ...]:
    """The `a_t` of `(a_t)_{t \\ge 0}` or `\\{a_t\\}_{t=1}^T`, if it is one of those."""
    core, below = peel(node)[0], script(node, "sub")
    if not (core.is_("group", "()", r"\{\}") and core.args and below and below.kind == "chain"):
        return ()
    item = core if core.args[0].kind == "list" else core.args[0]
    letters = tuple_items(item) or (item,)
    return (item,) if all(is_letter(letter) and below.args[0] in letter.walk() for letter in letters) else ()


def is_subject(node: Node) -> bool:
    """Something that a pattern can introduce."""
    items = node.args if node.kind == "list" else tuple_items(node) or family_item(node)
    if items[1:] and items[0].kind == "sup" and items[0].args[1].is_("number", "0", "1"):  # w^1, w^2
        return all(item.kind == "dots" or (item.kind == "sup" and item.args[0] == items[0].args[0]) for item in items)
    return (
        all(item.kind == "dots" or is_subject(item) for item in items)
        if items
        else is_letter(node) or _has_two_indices(node)
    )


def _has_two_indices(node: Node) -> bool:
    """`S_j^i`, which is no power."""
    return (
        node.kind == "sup"
        and node.args[1].is_("symbol", "i", "j")
        and node.args[0].kind == "sub"
        and is_letter(node.args[0])
    )


def regroup(chunks: Sequence[Node]) -> list[tuple[Node, int]]:
    """Statements from what stands between commas, each with the number of chunks that it takes.

    `a`, `b \\in A` is one statement, and so are `i = 1`, `\\dots`, `n` and `0 < \\epsilon`, `\\delta < 1`.
    """
    groups: list[tuple[Node, int]] = []
    at = 0
    while at < len(chunks):
        start = at
        while (
            at + 1 < len(chunks)
            and _is_plain(chunks[at])
            and (_is_plain(chunks[at + 1]) or chunks[at + 1].kind == "chain")
        ):
            at += 1
        node = listed(chunks[start : at + 1])
        if chunks[at].kind == "chain":
            args = [listed([*chunks[start:at], chunks[at].args[0]]), *chunks[at].args[1:]]
            end = at + 1
            while end < len(chunks) and _is_plain(chunks[end]):
                end += 1
            between = chunks[at + 1 : end]
            if end < len(chunks) and _share_bounds(args, between, chunks[end]):
                args[-1:] = [listed([args[-1], *between, chunks[end].args[0]]), *chunks[end].args[1:]]
                at = end
            elif between:
                dots = [n for n, chunk in enumerate(between) if chunk.kind == "dots"]
                ranged = dots and not is_letter(between[0]) and args[-1].kind != "sub"
                taken = len(between) if end == len(chunks) else min(dots[0] + 2, len(between)) if ranged else 0
                args[-1] = listed([args[-1], *between[:taken]])
                at += taken
            node = branch("chain", "", *args)
        at += 1
        groups.append((node, at - start))
    return groups


def _is_plain(node: Node) -> bool:
    logical = node.is_("infix", r"\land", r"\lor", r"\implies", r"\iff") or node.is_("apply", r"\lnot")
    return node.kind not in ("chain", "quantified") and not logical


def _share_bounds(first: Sequence[Node], between: Sequence[Node], second: Node) -> bool:
    if len(first) != 3 or second.kind != "chain" or len(second.args) != 3:
        return False
    same_way = {first[1].text, second.args[1].text} <= set(ORDERS[:2]) or {first[1].text, second.args[1].text} <= set(
        ORDERS[2:]
    )
    middle = listed([first[2], *between, second.args[0]])
    return same_way and not is_subject(first[0]) and is_subject(middle) and first[2] != second.args[0]


def clauses(node: Node) -> list[Node]:
    """The parts of a pattern or a condition, which commas, colons or "and" separate."""
    if node.is_("infix", ":", r"\mid", r"\land"):
        return clauses(node.args[0]) + clauses(node.args[1])
    if node.kind == "list":
        return [clause for clause, _ in regroup([piece for item in node.args for piece in clauses(item)])]
    return [node]


def measured_letter(pattern: Node) -> Node | None:
    """The `w` of `\\|w - v\\| \\le B`: as a pattern it is about `w`, not about `B`."""
    if pattern.kind != "chain" or len(pattern.args) != 3 or not peel(pattern.args[0])[0].is_("group", "||", r"\|\|"):
        return None
    inside = [part for part in peel(pattern.args[0])[0].walk() if is_letter(part)]
    return next((part for part in inside if peel(part)[0].text.islower()), inside[0] if inside else None)


def subject_side(pattern: Node) -> Node | None:
    """`a, b` in `a, b \\in A`, and `r` in `0 < r < 1`."""
    if pattern.kind != "chain":
        return pattern if is_subject(pattern) else None
    sides = pattern.args[::2]
    if measured_letter(pattern):
        return None
    between = len(sides) == 3 and pattern.args[1].text in ORDERS
    return next((side for side in (sides[1::-1] if between else sides[:2]) if is_subject(side)), None)


def letters_of(subject: Node) -> list[str]:
    items = subject.args if subject.kind == "list" else tuple_items(subject) or family_item(subject)
    if items:
        return list(dict.fromkeys(name for item in items for name in letters_of(item)))
    core = peel(subject)[0]
    return [core.text] if core.kind == "symbol" else []


def subjects(node: Node) -> list[str]:
    """The symbols that the formula would declare or define."""
    if node.kind == "chain" and node.args[1].text in ("=", ":=", r"\equiv", r"\leftarrow", ":"):
        left = node.args[0]
        if left.kind == "product" and all(peel(part)[0].is_("group", "()") for part in left.args[1:]):
            left = left.args[0]
        return letters_of(left)
    if node.kind == "chain" and node.args[1].text == "=:":
        return letters_of(node.args[2])
    if node.kind == "chain" and all(sign.text in ORDERS for sign in node.args[1::2]):
        sides = [side for side in node.args[::2] if is_subject(side)]
        if len(node.args) > 5:
            return [name for side in sides if side is not node.args[-1] for name in letters_of(side)]
    side = subject_side(node)
    return letters_of(side) if side else []


def without_braces(pattern: Node) -> Node:
    """Under a sum, `\\{i : y_i = 1\\}` says the same without its braces."""
    is_built = pattern.is_("group", r"\{\}") and pattern.args and pattern.args[0].is_("infix", ":", r"\mid")
    return pattern.args[0] if is_built else pattern


def is_value_of(clause: Node) -> bool:
    """`X = x`."""
    is_equation = clause.kind == "chain" and len(clause.args) == 3 and clause.args[1].text == "="
    return is_equation and clause.args[0].text.isupper() and clause.args[0].text.lower() == clause.args[2].text


@kept_on_node
def bound_by(pattern: Node) -> list[str]:
    """The symbols that a binder with this pattern binds."""
    if pattern.is_("infix", r"\to"):
        return letters_of(pattern.args[0])
    found: list[str] = []
    for number, clause in enumerate(clauses(without_braces(pattern))):
        if is_value_of(clause):
            found.append(clause.args[2].text)
        elif clause.kind == "chain" and clause.args[1].text in ORDERS and len(clause.args) > 5:
            found += subjects(clause)
        elif (side := subject_side(clause) or measured_letter(clause)) and (
            not number or (clause.kind == "chain" and clause.args[1].text in (r"\in", r"\sim"))
        ):
            found += letters_of(side)
    return found


@kept_on_node
def names(node: Node) -> list[str]:
    """The symbols that are free in it. A binder is taken to reach to the end of its bracket or side."""
    found: dict[str, None] = {}
    _find_free(node, frozenset(), found)
    return list(found)


def _find_free(part: Node, bound: frozenset[str], found: dict[str, None]) -> frozenset[str]:
    """Returns what stays bound for the factors and terms that follow."""
    if part.kind == "symbol" and part.text not in bound:
        found[part.text] = None
    if not part.args:
        return bound
    pattern = _pattern_of(part)
    inner = bound.union(bound_by(pattern)) if pattern else bound
    for arg in part.args:
        after = _find_free(arg, inner, found)
        if part.kind in ("product", "term", "sum"):
            inner = after
    return inner if part.kind in ("product", "term") or is_operator(part) else bound


@kept_on_node
def bare_letters(node: Node) -> frozenset[str]:
    """The symbols that stand in it without a subscript."""
    return frozenset(
        arg.text for part in node.walk() for arg in part.args[part.kind == "sub" :] if arg.kind == "symbol"
    )


def stands_apart(node: Node, letter: str) -> bool:
    """Whether the letter occurs outside all terms whose operators have it in their subscript."""
    factors = [part for arg in node.args for part in (arg.args if arg.kind == "product" else (arg,))]
    for at, factor in enumerate(factors if node.kind in ("product", "term") else ()):
        below = script(factor, "sub") if is_operator(factor) else None
        if below and any(part.is_("symbol", letter) for part in below.walk()):
            return any(stands_apart(earlier, letter) for earlier in factors[:at])
    return node.is_("symbol", letter) or any(stands_apart(arg, letter) for arg in node.args)


def is_operator(node: Node) -> bool:
    core = peel(node)[0]
    if core.kind == "name":
        return core.text in _OPERATORS
    return core is not node and core.is_("symbol", "E", "P") and _is_drawing(script(node, "sub"))


def _is_drawing(pattern: Node | None) -> bool:
    return pattern is not None and any(part.is_("sign", r"\sim") for part in pattern.walk())


def _pattern_of(node: Node) -> Node | None:
    if node.kind == "quantified" or node.is_("infix", r"\mapsto"):
        return node.args[0]
    if node.is_("group", r"\{\}") and node.args and node.args[0].is_("infix", ":", r"\mid"):
        head, condition = node.args[0].args
        return head if head.kind in ("chain", "symbol") else condition
    core, below = peel(node)[0], script(node, "sub")
    if below and (core.is_("name", *BINDERS) or _is_drawing(below) or (core.kind == "group" and below.kind == "chain")):
        return below
    return None


def quoted(node: Node) -> str:
    return f"${spelled(node)}$"
