"""What the pattern under a `\\sum` or after a `\\forall` binds, and over which sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ....printing import latex
from ....terms import AMBIENT, INTEGERS, ONE, TRUE, Term, beta, conjunction, fresh, implies, lam, num, op, substitute
from ..parse.ellipses import Progression, has_dots, runs_and_items
from ..patterns import (
    ORDERS,
    bound_by,
    clauses,
    is_letter,
    is_subject,
    is_value_of,
    measured_letter,
    names,
    peel,
    quoted,
    script,
    stands_apart,
    subject_side,
    tuple_items,
    unbracketed,
    without_braces,
)
from ..scope import OMEGA
from ..shapes import NATURALS, NUMBER, POSITIVE_INTEGERS, Shape, Value, map_shape, set_shape
from ..syntax import Node, Unread, quantified, spelled
from .coercion import components, is_capital, number, paired, truth
from .context import Context
from .indices import index_nodes, indexed_by, is_time
from .sets import NUMBERS, as_set, set_of_node
from .sizes import shifted

_INDICES = (*"ijklmnrst", r"\ell")


@dataclass
class Binder:
    """Variables, outermost first, each with its set; and what else the pattern demands of them."""

    variables: list[tuple[Value, Term]] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    parts: dict[Term, Term] = field(default_factory=dict)  # for variables that were joined: their components

    def quantify(self, quantifier: str, body: Term) -> Term:
        condition = conjunction(self.conditions)
        body = implies(condition, body) if quantifier == "forall" else conjunction([condition, body])
        for variable, domain in reversed(self.variables):
            body = op(quantifier, domain, lam(variable.term, body))
        return body

    def ranges(self) -> list[tuple[Value, Term]]:
        """The variables, with the conditions as part of the last one's set."""
        if (condition := conjunction(self.conditions)) is TRUE:
            return self.variables
        *outer, (variable, domain) = self.variables
        return [*outer, (variable, op("filter", domain, lam(variable.term, condition)))]

    def joined(self) -> "Binder":
        """With one variable, the tuple of them all."""
        if len(self.variables) == 1:
            return self
        shape = paired([variable for variable, _ in self.variables]).shape
        point = rest = Value(fresh(shape.type, "z"), shape)
        parts, inside = {}, []
        for variable, domain in self.variables:
            own, rest = (rest, rest) if variable is self.variables[-1][0] else components(rest)
            parts[variable.term] = own.term
            inside += [op("member", variable.term, domain)] * (domain is not variable.shape.everything)
        conditions = [substitute(condition, parts) for condition in (*inside, *self.conditions)]
        return Binder([(point, shape.everything)], conditions, self.names, parts)

    def fold(self, operator: str, body: Term) -> Term:
        body = substitute(body, self.parts)
        for variable, domain in reversed(self.ranges()):
            body = op(operator, domain, lam(variable.term, body))
        return body


def bind(
    cx: Context, pattern: Node, body: Sequence[Node], *, upper: Node | None = None, finite: bool = False
) -> Binder:
    """Bind the pattern's symbols in the current scope. A `finite` binder, such as a sum, counts in integers."""
    binder = Binder()
    parts = [_as_range(cx, clause) for clause in clauses(without_braces(pattern))]
    for at, clause in enumerate(parts):
        if clause.kind == "product" and all(part.kind == "symbol" for part in clause.args):
            clause = replace(clause, kind="list")
        later = [other for other in parts[at + 1 :] if other.kind == "chain" and other.args[0] == clause]
        if is_subject(clause) and any(other.args[1].text in (r"\in", r"\subseteq") for other in later):
            continue  # `x : x \in A`
        if not _bind_clause(cx, binder, clause, [*body, *parts[at:]], upper, finite):
            letter = measured_letter(clause)
            if letter and letter.kind == "symbol" and not binder.variables:
                _bind_bare(cx, binder, letter, [*body, clause], finite)
            if not binder.variables:
                for name in [
                    name for name in names(clause) if not cx.known(name) and _may_be_bound(cx, name, clause, body)
                ]:
                    _bind_bare(cx, binder, Node("symbol", name, (), clause.span), [*body, clause], finite)
            binder.conditions.append(truth(cx, clause))
    if not binder.variables:
        raise Unread(f"{quoted(pattern)} does not say what varies", pattern.span)
    return binder


def _as_range(cx: Context, clause: Node) -> Node:
    """`\\sum_{X = x}` runs over `x`."""
    return clause.args[2] if is_value_of(clause) and not cx.known(clause.args[2].text) else clause


def _may_be_bound(cx: Context, name: str, clause: Node, body: Sequence[Node]) -> bool:
    subscripted = any(part.kind == "sub" and part.args[0].is_("symbol", name) for part in clause.walk())
    return not subscripted and (
        any(name in names(part) for part in body) or (name == "i" and _is_index(name, [clause]))
    )


def _bind_clause(cx: Context, binder: Binder, clause: Node, body: list[Node], upper: Node | None, finite: bool) -> bool:
    side = subject_side(clause)
    if side is None or any(spelled(item) in binder.names for item in side.items):
        return False
    if clause.kind != "chain":
        for bare in runs_and_items(tuple_items(side) or side.items):
            bare = summed_family(cx, bare, body) or bare
            if isinstance(bare, Progression):
                _bind_in(cx, binder, bare, Value(NUMBER.everything, NUMBERS))
            elif upper:
                _bind_in(cx, binder, bare, Value(op("range", ONE, number(cx, upper)), NUMBERS))
            else:
                _bind_bare(cx, binder, bare, body, finite)
        return True
    relation, right = clause.args[1].text, clause.args[2]
    if relation in ORDERS and not binder.variables and (run := summed_family(cx, side, body)):
        _bind_in(cx, binder, run, Value(NUMBER.everything, NUMBERS))
        binder.conditions.append(truth(cx, quantified(r"\forall", [run.pattern], clause)))
        return True
    indexed = any(item.kind != "symbol" and is_letter(item) for item in side.items)
    if (
        indexed
        and not has_dots(side.items)
        and (binder.variables or relation not in (r"\in", r"\subseteq") or _has_free_index(cx, side))
    ):
        return False
    if side is clause.args[0] and relation in (r"\in", ":", r"\subseteq", r"\subset", "="):
        if relation == "=" and not upper and right.kind != "list":
            return finite and not binder.variables and side.kind == "symbol" and _bind_from(cx, binder, clause, body)
        if relation == "=":
            whole = (
                Value(op("range", number(cx, right), number(cx, upper)), NUMBERS)
                if upper
                else cx.value(Node("group", r"\{\}", (right,), right.span))
            )
        else:
            whole = set_of_node(cx, right, pattern_shape(cx, side.items[0]))
        if whole.shape.kind == "truth":
            return False
        if (
            whole.term is NATURALS
            and cx.choose("naturals", r"$\mathbb{N}$ read without 0", r"$\mathbb{N}$ read with 0") == 0
        ):
            whole = Value(POSITIVE_INTEGERS, NUMBERS)
        if relation in (r"\subseteq", r"\subset"):
            whole = as_set(cx, right)
            whole = Value(op("subsets", whole.term), set_shape(replace(whole.shape, domain=whole.term)))
        for subject in runs_and_items(side.items):
            _bind_in(cx, binder, summed_family(cx, subject, body) or subject, whole)
        if len(clause.args) > 3:
            binder.conditions.append(truth(cx, replace(clause, args=clause.args[2:])))
        return True
    if binder.variables and all(cx.known(spelled(item)) for item in side.items):
        return False
    return _bind_compared(cx, binder, clause, side, body, upper, finite)


def _bind_from(cx: Context, binder: Binder, clause: Node, body: Sequence[Node]) -> bool:
    """`\\sum_{i=1}` without an upper limit goes on to the last place of what `i` indexes."""
    index, _, start = clause.args[:3]
    if is_capital(index.text):
        return False
    places = next((whole.term for whole in places_of(cx, index.text, body) if whole.term.op == "range"), None)
    if places is None:
        places = (cx.sums.get(index.text) or cx.scope.ranges.get(index.text) or _usual_range(cx, index)).term
        if places.op != "range":
            return False
        cx.presume(f"the upper limit of ${index.text}$, which is not given, read as ${latex(places.args[1])}$")
    _bind_in(cx, binder, index, Value(op("range", number(cx, start), places.args[1]), NUMBERS))
    return True


def summed_family(cx: Context, subject: Node | Progression, body: Sequence[Node]) -> Progression | None:
    """Before `\\sum_{i=1}^n`, the `a_i` under an operator stands for `a_1, \\dots, a_n`."""
    if isinstance(subject, Progression):
        return None
    letter = next(iter(tuple_items(subject)), subject)
    index = unbracketed(letter.args[1]) if is_letter(letter) and letter.args else subject
    if index is subject or index.kind != "symbol" or cx.known(index.text):
        return None
    for part in (part for node in body for part in node.walk() if peel(part)[0].is_("name", r"\sum", r"\prod")):
        below, above = script(part, "sub"), script(part, "sup")
        if below and index.text in bound_by(below):
            first = below.args[2] if below.kind == "chain" and above else Node("number", "1", (), index.span)
            return Progression(subject, index, first, above or Node("symbol", "n", (), index.span), 0, 1)
    return None


def _has_free_index(cx: Context, side: Node) -> bool:
    """`x_i \\in A` under a sum picks the `i`, unless `x_i` is just a name."""
    return any(
        item.kind == "sub" and cx.known(peel(item)[0].text + "_") and not cx.known(spelled(item.args[1]))
        for item in side.items
    )


def _bind_compared(
    cx: Context, binder: Binder, clause: Node, side: Node, body: list[Node], upper: Node | None, finite: bool
) -> bool:
    """`1 \\le i < j \\le n`, `t > 0`, `j \\ne i`."""
    sides, signs = clause.args[::2], [sign.text for sign in clause.args[1::2]]
    subjects = [item for inner in sides[1:-1] for item in inner.items] or list(side.items)
    other = sides[1].text if len(sides) == 2 and side is sides[0] and sides[1].kind == "symbol" else ""
    is_index = other in ("i", "j", "k") or (signs == [r"\ne"] and _is_index(other, body))
    if is_index and not cx.known(other) and not stands_apart(cx.root, other):
        subjects.append(sides[1])
    if not all(item.kind == "symbol" for item in subjects):
        return False
    counts = finite or all(item.text in "ijmn" or _is_index(item.text, body) for item in subjects)
    if counts and len(sides) > 2 and set(signs) <= set(ORDERS[:2]):
        low, high = number(cx, sides[0]), number(cx, sides[-1])
        whole = op("range", shifted(low, int(signs[0] == "<")), shifted(high, -int(signs[-1] == "<")))
        for item in subjects:
            _bind_in(cx, binder, item, Value(whole, NUMBERS))
        if len(sides) > 3:
            binder.conditions.append(truth(cx, replace(clause, args=clause.args[2:-2])))
        return True
    for item in subjects:
        if upper:
            _bind_in(cx, binder, item, Value(op("range", ONE, number(cx, upper)), NUMBERS))
        else:
            _bind_bare(cx, binder, item, body, finite, counts)
    binder.conditions.append(truth(cx, clause))
    return True


def pattern_shape(cx: Context, subject: Node) -> Shape | None:
    """The element shape that an undeclared set must have for this subject."""
    if items := tuple_items(subject):
        *firsts, shape = [pattern_shape(cx, item) or NUMBER for item in items]
        for first in reversed(firsts):
            shape = Shape("pair", (first, shape))
        return shape
    return None


def _bind_in(cx: Context, binder: Binder, subject: Node | Progression, whole: Value) -> None:
    if isinstance(subject, Progression):
        places = op("range", number(cx, subject.first), number(cx, subject.last))
        shape = map_shape(NUMBER, whole.shape.parts[0], places)
        key = peel(subject.general)[0].text
        value = Value(fresh(shape.type, key), shape)
        cx.bind(key + "_", value, subscripts=1)
        binder.variables.append((value, op("tables", places, whole.term)))
        return None
    if whole.shape.kind == "map" and whole.shape.domain:  # over a tuple, with its repeats
        index = Value(fresh(whole.shape.parts[0].type, "i"), whole.shape.parts[0])
        binder.variables.append((index, whole.shape.domain))
        return name_parts(cx, subject, Value(beta(whole.term, index.term), whole.shape.parts[1]))
    shape = whole.shape.parts[0]
    value = Value(fresh(shape.type, spelled(subject) if is_letter(subject) else "z"), shape)
    cx.elements[value.term] = whole
    name_parts(cx, subject, value)
    binder.variables.append((value, whole.term))
    binder.names += [spelled(item) for item in tuple_items(subject) or (subject,)]
    return None


def name_parts(cx: Context, subject: Node, value: Value) -> None:
    """Let a symbol stand for the value, or the symbols of a tuple for its components."""
    items = tuple_items(subject)
    if not items:
        if not is_letter(subject):
            raise Unread(f"{quoted(subject)} cannot be a variable", subject.span)
        return cx.bind(spelled(subject), value)
    if value.shape.is_vector and value.shape.size[0] is num(len(items)):
        value = paired([Value(op("entry", value.term, at + 1, 1)) for at in range(len(items))])
    for item in items[:-1]:
        if value.shape.kind != "pair":
            cx.revise(value, pattern_shape(cx, subject) or NUMBER)
            raise Unread(f"{quoted(subject)} is a tuple, but its set holds none of that length", subject.span)
        first, value = components(value)
        name_parts(cx, item, first)
    return name_parts(cx, items[-1], value)


def _bind_bare(
    cx: Context, binder: Binder, subject: Node, body: Sequence[Node], finite: bool, counts: bool = False
) -> None:
    """A symbol without a range runs over where the things that it indexes are defined."""
    if not is_letter(subject):
        raise Unread(f"{quoted(subject)} needs a set to range over", subject.span)
    name = spelled(subject)
    found = [
        whole for whole in places_of(cx, name, body) if not finite or whole.term not in (NATURALS, POSITIVE_INTEGERS)
    ]
    earlier = cx.scope.entries.get(name)
    if earlier and earlier.value.term in cx.scope.laws and not finite:
        # The drawn symbol is bound as itself, so that its components and all that is defined from it vary too.
        binder.variables.append((earlier.value, cx.scope.carrier(earlier.value.term)))
        binder.names.append(name)
        return
    if found:
        whole = found[0]
        if any(other.term is not whole.term for other in found) and finite:
            cx.note(f"${name}$ read as running over the places of the first thing that it indexes")
    elif finite and (taken := _values_taken(cx, name, body)):
        whole = taken
        cx.presume(f"${name}$ read as running over the values of its random variable")
    elif finite:
        keys = [name, *indexed_by(name, body), name.rstrip("'")]
        summed = next((sums[key] for key in keys for sums in (cx.sums, cx.scope.ranges) if key in sums), None)
        whole = summed or _usual_range(cx, subject)
        (cx.note if summed else cx.presume)(f"the range of ${name}$, which is not given, read as ${latex(whole.term)}$")
    elif counts or (_is_index(name, body) and name in _INDICES):
        summed = cx.scope.ranges.get(name) if not counts else None
        whole = summed or Value(INTEGERS if counts else POSITIVE_INTEGERS, NUMBERS)
    else:
        value = cx.bind_fresh(
            name,
            earlier.value.shape if earlier and earlier.value.shape != NUMBER and name not in cx.hints.shapes else None,
        )
        binder.variables.append((value, value.shape.everything))
        binder.names.append(name)
        return
    _bind_in(cx, binder, subject, whole)


def _values_taken(cx: Context, name: str, body: Sequence[Node]) -> Value | None:
    """In a sum with `P(X = x)`, the `x` runs over the values of `X`."""
    equations = (part for node in body for part in node.walk() if part.kind == "chain" and len(part.args) == 3)
    for left, sign, right in (part.args for part in equations):
        if sign.text == "=" and right.is_("symbol", name) and left.kind == "symbol" and is_capital(left.text):
            value = cx.value(left)
            if OMEGA not in value.term.variables and (found := cx.open_entry(value.term)):
                cx.randomise([found[0]])
            if OMEGA in value.term.variables and value.shape == NUMBER:
                return Value(op("image", op("carrier", AMBIENT), lam(OMEGA, value.term)), NUMBERS)
    return None


def _usual_range(cx: Context, index: Node) -> Value:
    if index.text.rstrip("'") not in ("i", "j", "k", "l", "n", "t", r"\ell"):
        key = rf"\mathcal{{{index.text[-1:].upper()}}}" if len(index.text) == 1 else r"\mathcal{X}"
        return as_set(cx, Node("symbol", key, (), index.span), NUMBER)
    letters = {"t": "T", "n": "N", "k": "nKmN"}.get(index.text.rstrip("'"), "nmN")
    letter = next((letter for letter in letters if letter in names(cx.root) or cx.find(letter)), letters[0])
    return Value(op("range", ONE, number(cx, Node("symbol", letter, (), index.span))), NUMBERS)


def _is_index(name: str, body: Sequence[Node]) -> bool:
    return any(
        part.kind == "sub" and part.args[0].kind == "symbol" and name in names(part.args[1])
        for node in body
        for part in node.walk()
    )


def places_of(cx: Context, name: str, body: Sequence[Node]) -> Iterator[Value]:
    for part in (part for node in body for part in node.walk()):
        uses: list[tuple[Node, str, Sequence[Node]]] = []
        if part.kind == "sub" and part.args[0].kind == "group":
            yield from _sides_indexed(cx, name, *part.args)
        elif part.kind == "sub":
            uses = [(part.args[0], scripts, index_nodes(cx, part.args[1])) for scripts in ("_", "")]
        elif part.kind == "sup":
            uses = [(part.args[0], "^", [unbracketed(part.args[1])])]
        elif part.is_("apply", r"\binom") and part.args[1].is_("symbol", name) and cx.known(part.args[0].text):
            yield Value(op("range", 0, number(cx, part.args[0])), NUMBERS)
        elif part.kind in ("product", "term"):
            pairs = zip(part.args, [peel(factor)[0] for factor in part.args[1:]], strict=False)
            uses = [
                (head, "()", group.args[0].items) for head, group in pairs if group.is_("group", "()") and group.args
            ]
        for head, scripts, indices in uses:
            entry = cx.known(head.text + scripts.strip("()")) if head.kind == "symbol" else None
            if entry is None and not scripts and len(indices) == 2 and not cx.known(head.text + "_"):
                entry = cx.known(head.text.upper())  # a_{ij} of A
            if entry is None and not scripts and (guess := cx.find(head.text)) and guess.value.shape.kind == "matrix":
                entry = guess if len(indices) == 2 or (name == "j" and guess.value.shape.is_vector) else None
            if entry is None or (scripts == "" and cx.known(head.text + "_")):
                continue
            shape = entry.value.shape
            for at, index in enumerate(indices):
                if index.is_("symbol", name) and shape.kind == "matrix" and not scripts and at < 2:
                    if shape.is_vector and is_time(index):
                        continue
                    yield Value(op("range", ONE, shape.size[at]), NUMBERS)
                elif (
                    index.is_("symbol", name)
                    and shape.kind == "map"
                    and shape.domain
                    and (len(indices) == 1 or shape.parts[0].kind != "pair")
                ):
                    yield Value(shape.domain, set_shape(shape.parts[0]))
                shape = shape.parts[1] if shape.kind == "map" else shape


def _sides_indexed(cx: Context, name: str, bracket: Node, below: Node) -> Iterator[Value]:
    """What `i` runs over in `(BA)_{ii}`."""
    if all(map(cx.known, names(bracket))) and (shape := cx.value(bracket).shape).kind == "matrix":
        sides = [side for side in shape.size if cx.size(side) is not ONE]
        for index, side in zip(index_nodes(cx, below, len(sides)), sides, strict=False):
            if index.is_("symbol", name):
                yield Value(op("range", ONE, side), NUMBERS)


def free_indices(cx: Context, body: Sequence[Node]) -> list[Node]:
    """What a `\\sum` without limits sums over: the indices in its term that nothing else accounts for."""
    scripts = [
        part.args[1]
        for node in body
        for part in node.walk()
        if part.kind in ("sub", "sup")
        and peel(part)[0].kind in ("symbol", "group")
        and (part.kind == "sub" or part.args[1].is_("group", "()"))
    ]
    free = {name for node in body for name in names(Node("product", "", tuple(body), node.span))}
    letters = {
        part.text: part for below in scripts for part in below.walk() if part.kind == "symbol" and part.text in free
    }
    indices = [node for name, node in letters.items() if not cx.known(name) and name.islower() and name not in "nmd"]
    fixed = [node for name, node in letters.items() if name in "ijkt" and (entry := cx.known(name)) and entry.variable]
    return indices or fixed[:1] or [node for name, node in letters.items() if name == "n" and not cx.known(name)]
