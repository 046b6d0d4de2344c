"""Definitions. One by a formula becomes a `named` term; a recursion or a choice is a new symbol with facts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ....terms import ONE, REAL, REALS, ZERO, Term, Trait, beta, fresh, having, lam, make, named, op, substitute
from ..elaborate.binders import Binder, name_parts, pattern_shape, places_of
from ..elaborate.coercion import bare_letter, is_capital, number, paired, truth
from ..elaborate.context import Context, Retry
from ..elaborate.customary import is_about_a_matrix
from ..elaborate.draws import name_sample, sample_item
from ..elaborate.families import is_other_family, namesake
from ..elaborate.growth import compares_growth
from ..elaborate.indices import index_nodes, is_sequence
from ..elaborate.intervals import is_interval
from ..elaborate.notations import as_call, defines_notation, doubt_about
from ..elaborate.relations import has_two_signs, operand
from ..elaborate.sets import membership
from ..elaborate.symbols import IDENTITIES, likely_shape
from ..infer.attempts import again, every_way
from ..meaning import Declared
from ..parse.ellipses import has_dots
from ..patterns import (
    is_letter,
    is_optimum,
    is_subject,
    is_usual_index,
    names,
    peel,
    quoted,
    subjects,
    tuple_items,
    unbracketed,
)
from ..reading import generalised
from ..scope import OMEGA, Entry, Scope, term_name
from ..shapes import NATURALS, NUMBER, POSITIVE_INTEGERS, TRUTH, Shape, Value, integers_from, map_shape
from ..syntax import Node, Unread, branch, chain, listed, quantified, spelled
from .declarations import Draft, bind_all, commit, draft, quantify_used

_DEFINING = (":=", "=:", r"\leftarrow")
_OPERATORS = ("P", "E", "O", r"\mathbf{P}", r"\mathbf{E}", r"\mathrm{P}", r"\mathrm{E}", r"\mathcal{O}", r"\mathbf{1}")


def is_definition(node: Node, scope: Scope) -> bool:
    """Whether it is a `:=`, or an equation with a fresh symbol alone on its left."""
    if node.kind != "chain" or not subjects(node):
        return defines_notation(node) and node.args[1].text == ":="
    left, sign, right = node.args[:3]
    if sign.text in _DEFINING:
        return True
    head, groups = _head(left)
    head = head.args[0] if _is_variance(head) else head
    if sign.text not in ("=", r"\equiv") or not is_letter(head) or right.kind == "list":
        return False
    letter = peel(head)[0].text
    if groups and (letter in _OPERATORS or not all(_is_parameter(item) for group in groups for item in group.items)):
        return False
    if groups and is_about_a_matrix(scope, head, groups[0]):
        return False
    unprimed = letter.rstrip("'")
    if groups and unprimed != letter and (scope.lookup(unprimed) or unprimed in names(right)):
        return False  # a derivative
    if _is_power(scope, head, right):
        return False
    fresh = not scope.lookup(letter) or (head.kind != "symbol" and _is_new_label(scope, head, letter))
    return (
        fresh
        and spelled(head) not in scope.entries
        and not any(part == head for part in right.walk())
        and (groups != [] or letter not in ("e", r"\pi", *IDENTITIES) or (letter == "e" and "y" in names(right)))
        and not has_two_signs(right)
    )


def _is_power(scope: Scope, head: Node, right: Node) -> bool:
    """`x^{(n+1)}` of a declared number `x`, where no `x^{(n)}` shows a sequence."""
    entry = scope.entries.get(head.args[0].text) if head.kind == "sup" else None
    is_number = entry is not None and entry.origin == "declared" and entry.value.shape == NUMBER
    is_rule = any(is_letter(part) and _family_key(part) == _family_key(head) for part in right.walk())
    return is_number and unbracketed(head.args[1]).kind != "number" and not is_rule


def _is_variance(node: Node) -> bool:
    squared = node.kind == "sup" and node.args[1].is_("number", "2") and is_letter(node.args[0])
    return squared and bare_letter(peel(node)[0].text) in (r"\sigma", r"\tau", "s")


def _is_new_label(scope: Scope, head: Node, letter: str) -> bool:
    """`L_1` beside the number or the function `L`, but not `w_1` beside the vector `w`."""
    return all(
        entry.name == letter and entry.value.shape.kind != "matrix" and not entry.value.shape.domain
        for entry in scope.lookup(letter)
    )


def _head(left: Node) -> tuple[Node, list[Node]]:
    """What is defined, and the insides of the brackets after it."""
    if left.kind == "product" and all(part.is_("group", "()") and part.args for part in left.args[1:]):
        return left.args[0], [part.args[0] for part in left.args[1:]]
    return left, []


def _is_parameter(node: Node) -> bool:
    """A symbol, a tuple of them, or the `h(x)` in `\\ell(h(x), y)`."""
    if node.is_("infix", r"\mid"):
        return False
    head, groups = _head(node)
    return is_subject(head) and all(is_subject(group) for group in groups)


def define(node: Node, scope: Scope, *, over: Sequence[Node] = ()) -> Declared:
    """Give a meaning to the symbol on the left of the first link."""
    depends: list[Term] = []
    doubt = doubt_about(node) if defines_notation(node) else ""
    if defines_notation(node):
        node = replace(node, args=(as_call(node.args[0]), *node.args[1:]))

    def job(cx: Context) -> Draft:
        if doubt:
            cx.presume(doubt)
        return _draft(cx, node, over, depends)

    ways = every_way(listed([node, *over]), scope, job)
    cx, made = ways[0]
    if cx.natural_logs and len(made.entries) == 1 and made.entries[0].variable is None:
        other, in_bits = again(cx, job, {"log": 2})
        if isinstance(in_bits, Draft):
            value = in_bits.entries[0].value
            made.entries[0] = replace(made.entries[0], in_bits=replace(value, term=other.finished(value.term)))
    return commit(ways, scope)


def _draft(cx: Context, node: Node, over: Sequence[Node], depends: list[Term]) -> Draft:
    if node.kind != "chain":
        raise Unread(node.text if node.kind == "error" else f"{quoted(node)} is no definition", node.span)
    if node.args[-2].text == r"\sim" or node.args[2].kind == "list" and node.args[0].kind != "list":
        return draft(cx, node, "", None, over, (), depends)
    left, right = node.args[2::-2] if node.args[1].text == "=:" else node.args[:3:2]
    lefts, rights = tuple_items(left) or left.items, tuple_items(right) or right.items
    if len(lefts) > 1 and is_optimum(right):
        together = left if tuple_items(left) else branch("group", "()", left)
        return draft(cx, chain(together, r"\in", right), "", None, over, (), depends)
    if compares_growth(cx, left, right):
        raise Unread("an order of growth defines nothing", right.span)
    if has_two_signs(right) and is_subject(left):
        return draft(cx, chain(left, "=", right), "", None, over, (), depends)
    if len(lefts) > 1:
        pairs = zip(lefts, rights, strict=False) if len(lefts) == len(rights) else ()
        parts = [_draft(cx, chain(one, "=", other), over, depends) for one, other in pairs]
        if not parts:
            raise Unread(f"{quoted(left)} is not one symbol", left.span)
        return Draft(
            [entry for part in parts for entry in part.entries], [fact for part in parts for fact in part.facts]
        )
    head, groups = _head(left)
    if left.kind == "sup" and left.args[0].kind == "symbol" and left.args[1].is_("number", "0"):
        key, start = spelled(left), operand(cx, right)  # the first iterate
        return Draft([Entry(key, Value(named(key, start.term), start.shape))])
    if _is_variance(left):
        key = spelled(left.args[0])
        return Draft([Entry(key, Value(named(key, op("sqrt", named(spelled(left), number(cx, right))))))])
    if not is_letter(head):
        return _as_equation(cx, left, right, over)
    if is_optimum(right) and not groups:
        return draft(cx, chain(left, r"\in", right), "", None, over, (), depends)
    sequence = cx.known(peel(head)[0].text) if head.kind == "sub" else None
    if sequence and sequence.variable and is_sequence(sequence.value.shape):
        cx.scope.entries.setdefault(sequence.name + "_", replace(sequence, name=sequence.name + "_", subscripts=1))
    if not groups and _is_recursion(cx, head, right):
        return _recursion(cx, head, right, over)
    if groups and any(_head(part)[0] == head for part in right.walk()) and not cx.known(spelled(head)):
        return _as_equation(cx, left, right, over)
    scripts = [index for indices in _scripts(cx, head) for index in indices if index.kind == "symbol"]
    items = [item for group in groups if not has_dots(group.items) for item in group.items]
    if not all(map(_is_parameter, items)) or len({*scripts}) < len(scripts):
        return _as_equation(cx, left, right, over)
    with cx.nested():
        former = cx.known(head.text)
        if former and former.variable is None and head.text not in names(right):
            del cx.scope.entries[head.text]  # its range says nothing of the new definition's
        binder = bind_all(cx, over, [left, right])
        entry = _by_formula(cx, head, groups, right, binder)
    earlier = cx.known(entry.name)
    if earlier and head.kind == "sub" and entry.subscripts and is_other_family(cx, earlier, head.args[1]):
        entry = replace(entry, name=namesake(entry.name[:-1]) + "_")
    return Draft([_joined(earlier, entry) if earlier and not cx.may_be_reused(entry.name) else entry])


def _as_equation(cx: Context, left: Node, right: Node, over: Sequence[Node]) -> Draft:
    """`p(y = 1 | x) := …` and `H^2(P, Q) := …` say something of a function, but give no formula for it."""
    point = _point_of_an_entry(left)
    if not point and (peel(_head(left)[0])[0].kind != "symbol" or cx.known(peel(_head(left)[0])[0].text)):
        raise Unread(f"{quoted(left)} is not a symbol that can be defined", left.span)
    with cx.nested():
        binder = bind_all(cx, over, [left, right])
        equation = chain(left, "=", right)
        is_general = point and cx.known(left.args[0].text) and not cx.known(point.text)
        equation = quantified(r"\forall", [point], equation) if point and is_general else equation
        return Draft(guessed=[generalised(cx, quantify_used(binder, truth(cx, equation)))])


def _point_of_an_entry(left: Node) -> Node | None:
    """The `v` of `B(v)_i`."""
    is_entry = left.kind == "product" and len(left.args) == 2 and left.args[1].kind == "sub"
    group = left.args[1].args[0] if is_entry and left.args[0].kind == "symbol" else left
    return group.args[0] if group.is_("group", "()") and [one.kind for one in group.args] == ["symbol"] else None


def _joined(earlier: Entry, entry: Entry) -> Entry:
    """A function that was just defined on another stretch of the line is being defined piece by piece."""
    old, new = earlier.value.shape.domain, entry.value.shape.domain
    alike = earlier.value.term.op == "named" and earlier.value.shape == entry.value.shape == map_shape(NUMBER, NUMBER)
    if not (alike and old and new and old is not new and is_interval(old) and is_interval(new)):
        return entry
    point = fresh(REAL, "x")
    body = make("undefined", (), REAL)
    both = op("filter", REALS, lam(point, op("or", membership(point, old), membership(point, new))))
    for piece, places in ((earlier, old), (entry, new)):
        body = op("ite", membership(point, places), beta(piece.value.term.args[0], point), body)
    return replace(entry, value=Value(named(entry.value.term.name, lam(point, body)), map_shape(NUMBER, NUMBER, both)))


def _scripts(cx: Context, head: Node) -> tuple[list[Node], list[Node]]:
    layers = peel(head)[1]
    below = [index for layer in layers if layer.kind == "sub" for index in index_nodes(cx, layer.args[1])]
    return below, [unbracketed(layer.args[1]) for layer in layers if layer.kind == "sup"]


def _family_key(head: Node) -> str:
    core, layers = peel(head)
    return core.text + "".join("_" if layer.kind == "sub" else "^" for layer in layers)


def _by_formula(cx: Context, head: Node, groups: list[Node], right: Node, binder: Binder) -> Entry:
    below, above = _scripts(cx, head)
    family = bool(below or above) and all(
        index.kind == "symbol" and not _is_part_of_name(cx, index) for index in below + above
    )
    scripts = below + above if family else []
    items = [
        item for group in groups for item in ([branch("group", "()", group)] if has_dots(group.items) else group.items)
    ]
    earlier = cx.known(_family_key(head) if family else spelled(head))
    shapes = _argument_shapes(earlier.value.shape, len(scripts + items)) if earlier and earlier.variable else []
    parameters: list[Value] = []
    for at, item in enumerate(scripts + items):
        if not _is_parameter(item) or (scripts + items).count(item) > 1:
            raise Unread(f"{quoted(head)} is defined only at {quoted(item)}", item.span)
        if item.kind == "product":
            stand_in = Node("symbol", r"\hat{y}", (), item.span)
            item, right = stand_in, _replaced(right, item, stand_in)
        parameters.append(_parameter(cx, item, shapes[at] if shapes else None, binder, at < len(scripts)))
    value = operand(cx, right)
    if value.shape == TRUTH and not cx.scope.random_in(value.term):  # an event
        used = [entry for variable, entry in cx.open.items() if variable in value.term.variables]
        cx.randomise([entry for entry in used if entry in cx.guessed.values() and bare_letter(entry.name) in "XYZ"])
    if value.term.op in having(Trait.BEST_POINTS) and groups:
        value = Value(op("choose", value.term), value.shape.parts[0])
    # A letter that the formula does not depend on is only part of the name: `L_S` says nothing of `L_T`.
    if any(
        parameter.term not in value.term.variables and (is_capital(index.text) or not is_usual_index(index.text))
        for index, parameter in zip(scripts, parameters, strict=False)
    ):
        family, parameters = False, parameters[len(scripts) :]
    domains = {variable.term: domain for variable, domain in binder.variables}
    indexed = {
        parameter.term: whole.term
        for index, parameter in zip(scripts if family else (), parameters, strict=False)
        for whole in islice(places_of(cx, index.text, [right]), 1)
    }
    for parameter in reversed(parameters):
        domain = domains.get(parameter.term) or indexed.get(parameter.term)
        domain = (
            domain if domain and domain.variables.isdisjoint([*domains, *(one.term for one in parameters)]) else None
        )
        value = Value(lam(parameter.term, value.term), map_shape(parameter.shape, value.shape, domain))
    loose = [name for name, (variable, _) in cx.implicit.items() if variable in value.term.variables]
    if loose:
        cx.hints.particular.update(loose)
        cx.hints.indices = {name: found for name, found in cx.hints.indices.items() if name not in loose}
        raise Retry
    if not value.term.variables.isdisjoint(domains):
        raise Unread(f"{quoted(head)} depends on an index that it does not show", head.span)
    key, subscripts = (_family_key(head), len(below)) if family else (spelled(head), 0)
    return Entry(key, Value(named(term_name(key, subscripts), value.term), value.shape), subscripts=subscripts)


def _is_part_of_name(cx: Context, index: Node) -> bool:
    """A word, or the random variable in `M_X(t)`."""
    entry = cx.find(index.text)
    random = OMEGA in entry.value.term.variables if entry else index.text in ("X", "Y", "Z")
    return random or index.text.startswith(r"\mathrm")


def _argument_shapes(shape: Shape, count: int) -> list[Shape]:
    """What a declaration of the function said of its arguments, if it took as many."""
    shapes: list[Shape] = []
    while shape.kind == "map" and len(shapes) < count:
        argument, shape = shape.parts
        while argument.kind == "pair" and shape.kind != "map" and len(shapes) + 1 < count:
            shapes.append(argument.parts[0])
            argument = argument.parts[1]
        shapes.append(argument)
    return shapes if len(shapes) == count else []


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    args = [_replaced(arg, old, new) for arg in node.args]
    for at in reversed(range(len(args)) if node.kind == "product" else ()):
        if tuple(args[at : at + len(old.args)]) == old.args:
            args[at : at + len(old.args)] = [new]
    return replace(node, args=tuple(args))


def _parameter(cx: Context, item: Node, shape: Shape | None, binder: Binder, is_index: bool) -> Value:
    """A variable in scope is the parameter itself, so that earlier definitions which use it vary with it."""
    if has_dots(tuple_items(item)) and (found := sample_item(item)) and found[1]:
        general, key = found[0], r"\mathbf{z}"
        places = op("range", ONE, number(cx, found[1]))
        value = cx.bind_fresh(key, shape, map_shape(NUMBER, pattern_shape(cx, general) or NUMBER, places))
        if value.shape.kind != "map":
            raise Unread(f"{quoted(item)} is not what the function was declared to take", item.span)
        name_sample(cx, general, value)
        return value
    if parts := tuple_items(item):
        shape = shape or paired([_parameter(cx, part, None, binder, False) for part in parts]).shape
        value = cx.bind_fresh("z", shape)
        name_parts(cx, item, value)
        return value
    name = spelled(item)
    entry = cx.known(name)
    labels = cx.known("y") if name in ("y", r"\hat{y}") and name not in binder.names else None
    is_vector = labels is not None and labels.value.shape.is_vector
    if is_vector and cx.falls_back("label", "the parameter $y$ read as one label"):
        return cx.bind_fresh(name, shape)
    if entry and entry.value.term.op == "var" and (shape in (None, entry.value.shape) or name in binder.names):
        return cx.value(item)
    entry = cx.scope.entries.get(name)
    if entry and entry.value.shape != NUMBER:
        return cx.bind_fresh(name, shape, entry.value.shape)
    return cx.bind_fresh(name, shape, NUMBER if is_index else likely_shape(cx, name))


def _is_recursion(cx: Context, head: Node, right: Node) -> bool:
    """Whether it gives some members of a family, rather than a formula for them all."""
    below, above = _scripts(cx, head)
    key, indices = _family_key(head), below + above
    family = cx.scope.entries.get(key)
    if not indices or (all(index.kind == "number" for index in indices) and not (family and family.variable)):
        return False
    repeated = any(is_letter(part) and _family_key(part) == key for part in right.walk())
    fixed = family is not None and family.origin == "declared" and family.variable is not None
    return (
        fixed
        or (repeated and not any(map(is_capital, names(listed(indices)))))
        or any(index.kind == "sum" for index in indices)
    )


def _recursion(cx: Context, head: Node, right: Node, over: Sequence[Node]) -> Draft:
    key, (below, above) = _family_key(head), _scripts(cx, head)
    form = peel(head)[0].text + ("_%d" if below else "^{(%d)}")
    starts = {start: entry for start in (0, 1) if len(below + above) == 1 and (entry := cx.known(form % start))}
    family = cx.known(key)
    made = Draft()
    with cx.nested():
        if family is None or family.variable is None:
            result = next((entry.value.shape for entry in starts.values() if entry.value.shape != NUMBER), None)
            relative = cx.find(peel(head)[0].text)
            shape = result or (
                relative.value.shape
                if relative and relative.value.shape.kind == "matrix"
                else likely_shape(cx, peel(head)[0].text)
            )
            for _ in below + above:
                shape = map_shape(NUMBER, shape, POSITIVE_INTEGERS if list(starts) == [1] else NATURALS)
            family = replace(cx.guess(key, shape, len(below)), origin="declared", settled=False)
            family = replace(family, from_zero=0 in starts)
            cx.scope.entries[key] = family
            del cx.guessed[key]
            made.entries.append(family)
        first = Node("number", "", (), head.span)
        for start, entry in starts.items():
            member = replace(head, args=(head.args[0], replace(first, text=str(start))))
            member = (
                member if below else replace(head, args=(head.args[0], replace(head.args[1], args=member.args[1:])))
            )
            cx.scope.entries.pop(entry.name)
            cx.bind("", Value(ZERO) if entry.value.term.args == (ZERO,) else entry.value)
            made.facts.append(truth(cx, chain(member, "=", Node("symbol", "", (), head.span))))
            made.dropped.append(entry.name)
        binder = bind_all(cx, over, [head])
        for name in names(listed(below + above)):
            if not cx.known(name):
                # The rule starts where the text's first member lets it.
                ahead = any(
                    index.kind == "sum" and index.args[2].text == "+" for index in below + above if len(index.args) > 2
                )
                least = (0 if 0 in starts else 1) + (not ahead)
                cx.hints.indices.setdefault(name, (NUMBER, integers_from(least)))
        rule = quantify_used(binder, truth(cx, chain(head, "=", right)))
        if OMEGA in rule.variables:
            cx.randomise(made.entries)
        made.facts.append(generalised(cx, rule))
        if not starts and len(cx.implicit) == 1 and family.value.shape.domain in (NATURALS, POSITIVE_INTEGERS):
            # The text does not say where the sequence starts.
            ((index, later),) = cx.implicit.values()
            made.guessed.append(substitute(rule, {index: ZERO if later is POSITIVE_INTEGERS else ONE}))
    return made
