"""Declarations: new symbols with the shapes that their pattern and noun give them, and the facts that it states."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ....terms import INTEGERS, REAL, TRUE, Term, Trait, conjunction, conjuncts, having, op, var
from ..elaborate import draws
from ..elaborate.binders import Binder, bind, name_parts, pattern_shape
from ..elaborate.coercion import is_capital, number, truth
from ..elaborate.context import Context, Retry, dependent_term, dependent_type
from ..elaborate.indices import index_nodes
from ..elaborate.sets import as_set
from ..elaborate.spaces import abstract_element
from ..elaborate.symbols import likely_shape
from ..infer.attempts import every_way
from ..infer.solution import Solution, is_count
from ..meaning import Declared
from ..parse.ellipses import Progression, has_dots, runs_and_items, spelled_out
from ..patterns import (
    ORDERS,
    bound_by,
    family_item,
    is_subject,
    is_usual_index,
    names,
    peel,
    quoted,
    subject_side,
    tuple_items,
    unbracketed,
)
from ..reading import generalised
from ..scope import OMEGA, Entry, Scope, term_name
from ..shapes import NUMBER, POSITIVE_INTEGERS, TRUTH, Shape, Value, integers_from, map_shape, set_shape
from ..syntax import FormulaError, Node, Unread, chain, listed, predicate, spelled

_RANDOM = ("event", "random variable", "random vector")
_COUNTING = ("integer", "natural")
_OBJECTS = ("number", "element", "set", "function", "sequence", "vector", "matrix", "distribution", "sample")
NOUNS = frozenset(("", *_OBJECTS, *_COUNTING, *_RANDOM))


@dataclass
class Draft:
    """What one attempt at a declaration or a definition made, still with placeholders."""

    entries: list[Entry] = field(default_factory=list)  # those without a variable are aliases or definitions
    facts: list[Term] = field(default_factory=list)
    laws: dict[Term, Value] = field(default_factory=dict)
    guessed: list[Term] = field(default_factory=list)  # facts that are only likely
    dropped: list[str] = field(default_factory=list)  # the names that lose their meaning


def declare(
    node: Node,
    scope: Scope,
    noun: str = "",
    *,
    within: Node | None = None,
    over: Sequence[Node] = (),
    given: Sequence[Node] = (),
) -> Declared:
    """Make the pattern's subjects anew. The package's docstring explains the arguments."""
    depends: list[Term] = []  # learnt in one attempt for the next
    root = listed([node, *over, *([within] if within else [])])
    return commit(every_way(root, scope, lambda cx: draft(cx, node, noun, within, over, given, depends)), scope)


def commit(ways: list[tuple[Context, Draft]], scope: Scope) -> Declared:
    """Put the likeliest attempt into the scope. Of facts that the attempts differ on, only "one of them" is certain."""
    cx, made = ways[0]
    subjects = [entry for entry in made.entries if entry.variable]
    terms = [
        *made.facts,
        *made.guessed,
        *(entry.value.term for entry in made.entries),
        *(law.term for law in made.laws.values()),
    ]
    terms += [entry.value.shape.everything for entry in made.entries]
    # What is used as a size, a set or a distribution comes with the subjects.
    along = [
        replace(entry, origin="declared", settled=entry.value.shape.kind != "set")
        for entry in cx.guessed.values()
        if subjects and entry.origin == "undeclared" and (entry.variable in cx.counts or entry.value.shape.parts)
    ]
    for entry in along:
        del cx.guessed[entry.name]
    rivals = [(other, draft) for other, draft in ways[1:] if _same_symbols(made, draft)]
    for other, draft in rivals:
        # A rival may take a letter for a function where the likeliest reading has a number.
        namesakes = {
            f"{key}#{len(terms)}": entry
            for key, entry in other.guessed.items()
            if key in cx.guessed and entry.variable is not cx.guessed[key].variable
        }
        cx.guessed = namesakes | other.guessed | cx.guessed
        terms += [other.finished(term) for term in (*draft.facts, *(entry.value.term for entry in draft.entries))]
    cx.guessed = {key: entry for key, entry in cx.guessed.items() if key not in {entry.name for entry in along}}
    settled = Solution(cx, scope, terms, [*along, *subjects])
    counts = [settled.term(size) for size in cx.counts if size.op == "var"]
    counts = [size for size in counts if size not in scope.guessed_facts and size not in scope.counted]
    scope.counted.update(counts)
    stated = [
        conjunction(settled.term(other.finished(fact)) for fact in draft.facts) for other, draft in [ways[0], *rivals]
    ]
    certain = stated[0] if len(set(stated)) == 1 else op("or", *dict.fromkeys(stated))
    facts = [*conjuncts(conjunction(map(is_count, counts))), *conjuncts(certain)]
    facts = [fact for fact in facts if not _is_trivial(fact)]
    settled.keep()
    for name in made.dropped:
        scope.entries.pop(name, None)
    entries = [settled.entry(entry) for entry in (*along, *made.entries)]
    for variable, law in made.laws.items():
        scope.laws[settled.term(variable)] = settled.value(law)
    for raw, entry in zip((*along, *made.entries), entries, strict=True):
        if entry.variable:
            variable = entry.variable
            is_integer = variable.type is REAL and op("member", variable, INTEGERS) in facts
            domain = INTEGERS if is_integer else settled.domain(raw)
            domain = scope.carrier(variable) if variable in scope.laws else domain
            unsized = any(size in scope.guessed_sizes for size in domain.variables)
            scope.register(
                variable, domain, "guessed" if unsized and not entry.settled else "declared", cx.root.span.place
            )
        elif entry.value.term.op == "named" and len(made.entries) == 1 and (cx.notes or rivals):
            ways_to_read = [
                (other.notes, settled.value(Value(other.finished(draft.entries[0].value.term), entry.value.shape)))
                for other, draft in [ways[0], *rivals]
            ]
            entry = replace(entry, rivals=tuple(("; ".join(notes), value) for notes, value in ways_to_read))
        presumptions = tuple(cx.presumptions) if entry.value.term.op == "named" else ()
        scope.entries[entry.name] = replace(entry, place=cx.root.span.place, presumptions=presumptions)
        scope.draws.pop(entry.name, None)
    variables = tuple(entry.variable for entry in entries if entry.variable and entry.variable not in scope.laws)
    closed = tuple(dict.fromkeys(map(scope.close, facts)))
    likeliest = [
        scope.close(fact) for fact in (*[stated[0]] * (certain is not stated[0]), *map(settled.term, made.guessed))
    ]
    if cx.presumptions:
        closed, likeliest = (), [*closed, *likeliest]
    return Declared(
        tuple(entries),
        closed,
        variables,
        (*settled.facts(*closed, *likeliest, *(entry.value.term for entry in entries)), *likeliest),
        tuple(cx.presumptions) if likeliest else (),
    )


def _is_trivial(fact: Term) -> bool:
    while fact.op == "forall" and fact.args[1].op == "lambda":
        fact = fact.args[1].args[0]
    return fact is TRUE or (fact.op == "member" and fact.args[1].op == "universe")


def _same_symbols(first: Draft, second: Draft) -> bool:
    both = [[(entry.name, entry.variable, entry.value.shape) for entry in made.entries] for made in (first, second)]
    return both[0] == both[1]


def draft(
    cx: Context,
    node: Node,
    noun: str,
    within: Node | None,
    over: Sequence[Node],
    given: Sequence[Node],
    depends: list[Term],
) -> Draft:
    if node.kind == "error":
        raise Unread(node.text, node.span)
    if node.kind == "chain" and node.args[1].text == ":" and node.args[0].kind == "product":  # `f(x) : A \to B`
        node = replace(node, args=(node.args[0].args[0], *node.args[1:]))
    if node.kind == "chain" and node.args[-2].text == r"\sim" and _is_draw(cx, node, noun):
        return _drawn(cx, node)
    if node.kind == "chain" and has_dots(tuple_items(node.args[0])) and node.args[2].kind == "sup":
        node = chain(node.args[0].args[0], node.args[1].text, node.args[2].args[0])  # `(x_1, \dots, x_n) \in A^n`
    if node.kind == "chain" and family_item(node.args[0]):
        sign = node.args[1].text
        node = chain(spelled_out(node.args[0]), r"\in" if sign.startswith(r"\subset") else sign, node.args[2])
    node = spelled_out(node)
    side = _subjects(cx, node, noun)
    made = Draft()
    with cx.nested():
        if noun == "vector" or (node.kind == "chain" and node.args[1].text == r"\in" and node.args[2].kind == "sup"):
            _hide_vectors(cx, side)
        binder = bind_all(cx, over, [node])
        shape, certain = _shape(cx, node, side, noun, within)
        if any(spelled(item) in cx.guessed for item in side.items):
            raise Unread(f"{quoted(side)} is declared in terms of itself", node.span)
        random = noun in _RANDOM or (node.kind == "chain" and node.args[1].text == r"\sim")
        for item in runs_and_items(side.items):
            _introduce(cx, made, item, binder, shape, certain, [OMEGA] if random else depends)
        statements = [node] if node.kind == "chain" else []
        if within is not None and (shape is None or shape.kind not in ("distribution", "map") or noun == "element"):
            statements.append(chain(side, r"\subseteq" if noun == "set" else r"\in", within))
        statements += [predicate(noun, side)] if noun in _COUNTING else []
        facts = [truth(cx, statement) for statement in statements]
        if noun == "distribution" and within is not None:
            facts += [
                op("member", entry.value.term, entry.value.shape.everything)
                for entry in made.entries
                if entry.value.shape == shape
            ]
        if not random:
            _learn_from(cx, given, made, facts, depends)
        for _, domain in binder.variables:
            if domain.op == "range" and domain.args[1] in cx.open:
                cx.counts[domain.args[1]] = None
        made.facts = [generalised(cx, quantify_used(binder, fact)) for fact in conjuncts(conjunction(facts))]
    return made


def _hide_vectors(cx: Context, side: Node) -> None:
    """New vectors `w_i` are not the entries of an earlier `w`."""
    for letter in (item.args[0].text for item in side.items if item.kind == "sub"):
        if (entry := cx.known(letter)) and entry.value.shape.is_vector:
            del cx.scope.entries[letter]


def bind_all(cx: Context, over: Sequence[Node], body: Sequence[Node]) -> Binder:
    """Bind those of the patterns that the body mentions."""
    binder = Binder()
    wanted = {name for part in (*body, *over) for name in names(part) if part in body or name not in bound_by(part)}
    for pattern in over:
        if not wanted.isdisjoint(bound_by(pattern)):
            inner = bind(cx, pattern, body)
            binder.variables += inner.ranges()
            binder.names += inner.names
    return binder


def quantify_used(binder: Binder, fact: Term) -> Term:
    for variable, domain in reversed(binder.variables):
        if variable.term in fact.variables:
            fact = Binder([(variable, domain)]).quantify("forall", fact)
    return fact


def _subjects(cx: Context, node: Node, noun: str) -> Node:
    side = subject_side(node)
    if node.kind == "chain" and all(sign.text in ORDERS for sign in node.args[1::2]):
        # `k < n` may introduce both.
        sides = [part for part in node.args[::2] if is_subject(part)]
        several = len(node.args) > 5 or noun in (*_COUNTING, "number")
        new = [part for part in sides if part is side or (several and not any(map(cx.find, names(part))))]
        side = listed(new) if new else side
    if side is None:
        raise Unread(f"{quoted(node)} does not introduce a symbol", node.span)
    return side


def _shape(cx: Context, node: Node, side: Node, noun: str, within: Node | None) -> tuple[Shape | None, bool]:
    """The subjects' shape, if anything gives it, and whether their use may still overrule it."""
    relation, right = (node.args[1].text, node.args[2]) if node.kind == "chain" and node.args[0] is side else ("", node)
    first = side.items[0]
    letter = peel(first)[0].text
    if relation == "=" and right.kind == "list":
        return NUMBER, True
    if (
        relation in (r"\subseteq", r"\subset", r"\subsetneq") and cx.value(right).shape == TRUTH
        if cx.find(right.text)
        else False
    ):
        return TRUTH, True
    if relation in (r"\subseteq", r"\subset", r"\subsetneq") or (within and noun == "set"):
        whole = as_set(cx, right if relation.startswith(r"\subset") or within is None else within)
        return replace(whole.shape, domain=whole.term), True
    if relation == r"\sim":
        return draws.distribution(cx, right, pattern_shape(cx, first)).shape.parts[0], True
    if relation in (r"\in", ":") or within:
        whole = as_set(cx, right if relation in (r"\in", ":") or within is None else within, pattern_shape(cx, first))
        element = whole.shape.parts[0]
        if noun == "distribution" and element.kind != "distribution":
            return Shape("distribution", (element,), domain=whole.term), True
        if noun == "function" and element.kind != "map" and not relation:
            return map_shape(element, NUMBER, whole.term), False
        guessed = any(variable in cx.open for variable in whole.term.variables if variable.type is not REAL)
        return element, not guessed and (bool(noun) or element != NUMBER or not is_capital(letter))
    if noun in ("number", *_COUNTING, "random variable", "event"):
        return TRUTH if noun == "event" else NUMBER, True
    guesses = {
        "set": set_shape(abstract_element(letter)),
        "function": map_shape(NUMBER, NUMBER),
        "sequence": map_shape(NUMBER, NUMBER, POSITIVE_INTEGERS) if first.kind == "symbol" else NUMBER,
        "distribution": Shape("distribution", (NUMBER,)),
    }
    if noun in guesses:
        return guesses[noun], False
    if noun in ("vector", "random vector", "matrix"):
        return cx.open_matrix(letter, noun != "matrix"), False
    ordered = node.kind == "chain" and node.args[1].text in ORDERS
    return (NUMBER, not is_capital(letter)) if ordered else (None, False)


def _introduce(
    cx: Context,
    made: Draft,
    item: Node | Progression,
    binder: Binder,
    shape: Shape | None,
    certain: bool,
    depends: list[Term],
) -> None:
    subject = item.general if isinstance(item, Progression) else item
    if parts := tuple_items(subject):
        for at, part in enumerate(parts):
            if shape is not None and shape.kind != "pair" and at < len(parts) - 1:
                raise Unread(f"{quoted(subject)} is a tuple, but its set holds none of that length", subject.span)
            own, shape = (shape.parts if at < len(parts) - 1 else (shape, None)) if shape else (None, None)
            _introduce(
                cx,
                made,
                replace(item, general=part) if isinstance(item, Progression) else part,
                binder,
                own,
                certain,
                depends,
            )
        return
    core, layers = peel(subject)
    if core.kind != "symbol":
        raise Unread(f"{quoted(subject)} is not a symbol", subject.span)
    below = [index for layer in layers if layer.kind == "sub" for index in index_nodes(cx, layer.args[1])]
    indices = below + [unbracketed(layer.args[1]) for layer in layers if layer.kind == "sup"]
    whole = cx.find(core.text) if shape is None and item is subject and subject.kind == "sub" else None
    if whole and whole.value.shape.is_vector and subject.args[1].is_("symbol", "j", "k"):
        return  # "any component $w_j$"
    places = [_places(cx, index, item, binder) for index in indices]
    if not any(places):
        key, indices, places, below = spelled(subject), [], [], []
    else:
        key = core.text + "_" * bool(below) + "^" * (len(indices) > len(below))
    if any(entry.name == key for entry in made.entries):
        return
    if shape is None:
        earlier = cx.scope.entries.get(key)
        shape = earlier.value.shape if earlier and not indices else likely_shape(cx, core.text)
    for found in reversed(places):
        shape = map_shape(found.shape.parts[0], shape, found.term) if found else map_shape(NUMBER, shape)
    shape = shape if certain else cx.expected_shape(key, shape)
    depends = [OMEGA] if not certain and cx.is_expected_random(key) else depends
    variable = var(
        term_name(key, len(below)) + "#!", dependent_type(shape, len(indices), [part.type for part in depends])
    )
    entry = Entry(
        key, Value(dependent_term(variable, len(indices), depends), shape), variable, "declared", len(below), certain
    )
    stale = [name for name in cx.scope.entries if _is_replaced(cx, name, key, core.text)]
    for name in stale:
        del cx.scope.entries[name]
    cx.scope.entries[key] = entry
    if not certain:
        cx.open[variable] = entry
    made.entries.append(entry)
    made.dropped += stale


def _is_replaced(cx: Context, name: str, key: str, letter: str) -> bool:
    """A new family hides `x_1`, and a new vector hides an earlier family of its letter that was only guessed."""
    if key == letter + "_":
        return name.startswith(key) and name[len(key) :].strip("{}").isdigit()
    return key == letter and name == letter + "_" and cx.scope.entries[name].origin != "declared"


def _places(cx: Context, index: Node, item: Node | Progression, binder: Binder) -> Value | None:
    """The set that an index of a subject runs over. None if it is only part of the name, as in `c_1` or `h_S`."""
    if isinstance(item, Progression) and index == item.index:
        if item.is_endless:
            return Value(integers_from(int(item.first.text)), set_shape(NUMBER))
        if item.last.kind == "symbol" and (last := number(cx, item.last)) in cx.open:
            cx.counts[last] = None
        return Value(op("range", number(cx, item.first), number(cx, item.last)), set_shape(NUMBER))
    letters = [
        name
        for name in names(index)
        if name in binder.names or (not is_capital(name) and (is_usual_index(name) or cx.known(name)))
    ]
    if not letters:
        return None
    known = cx.known(letters[0])
    for variable, domain in binder.variables:
        if known and variable.term is known.value.term and index.kind == "symbol":
            closed = all(other.term not in domain.variables for other, _ in binder.variables)
            return Value(domain if closed else variable.shape.everything, set_shape(variable.shape))
    shape = known.value.shape if known else NUMBER
    return Value(
        INTEGERS if known and shape == NUMBER else shape.everything if known else POSITIVE_INTEGERS, set_shape(shape)
    )


def _learn_from(cx: Context, given: Sequence[Node], made: Draft, facts: list[Term], depends: list[Term]) -> None:
    """Start again if the conditions show another shape for a subject, or that it is chosen by something random."""
    terms = list(facts)
    for statement in given:
        probe = replace(cx, root=statement, guessed=dict(cx.guessed), counts={}, options={}, notes=[], implicit={})
        with suppress(FormulaError):
            terms.append(truth(probe, statement))
    # "A number M with X ≤ M" is a constant, but "an index j with X_j ≥ 0" is not.
    picked = any(
        part.op == "member" and part.args[1].op in ("range", *having(Trait.BEST_POINTS))
        for fact in facts
        for part in conjuncts(fact)
    )
    if picked or any(entry.value.shape != NUMBER and entry.name[-1] not in "_^" for entry in made.entries):
        random = [part for part in cx.scope.random_in(conjunction(terms)) if part not in cx.scope.held]
        if not set(random) <= set(depends):
            depends[:] = random
            raise Retry


def _is_draw(cx: Context, node: Node, noun: str) -> bool:
    """`x \\sim D` draws a point, but `X \\sim D` and `x_1, x_2 \\sim D` speak of variables of the ambient space."""
    left = node.args[-3]
    sample = draws.sample_item(left)
    if len(node.args) > 3 or node.args[-1].kind == "sup" or (sample and left.kind != "list"):
        return True
    letters = names(left)
    if (
        noun in _RANDOM
        or (node.args[-1].kind == "product" and not tuple_items(left))
        or not letters
        or (is_capital(letters[0]) and letters[0] != "S")
    ):
        return False
    if sample:
        return noun == "sample" or any("iid" in reason.replace(".", "") for reason in node.args[-2].span.first.reasons)
    return left.kind == "symbol" or (
        bool(tuple_items(left)) and all(item.kind == "symbol" for item in tuple_items(left))
    )


def _drawn(cx: Context, node: Node) -> Draft:
    sides = node.args[:-2:2]
    law = draws.law_for(cx, sides, node.args[-1])
    shape = law.shape.parts[0]
    letter = next((side.text for side in sides if side.kind == "symbol"), "")
    key = letter or (r"\mathbf{S}" if shape.kind == "map" else r"\mathbf{z}")
    value = Value(var(key + "#!", shape.type), shape)
    with cx.nested():
        before = dict(cx.scope.entries)
        cx.elements[value.term] = law
        for side in sides:
            if found := draws.sample_item(side):
                draws.name_sample(cx, found[0], value)
            elif side.kind != "symbol":
                name_parts(cx, side, value)
        aliases = [entry for name, entry in cx.scope.entries.items() if before.get(name) is not entry]
    return Draft([Entry(key, value, value.term), *aliases], laws={value.term: law})
