"""Distributions, and what `\\sim` or the subscript of an expectation draws from them."""

from collections.abc import Sequence
from dataclasses import replace

from ....printing import latex
from ....terms import AMBIENT, ONE, REAL, Term, fresh, lam, op
from ..infer.usage import outside_averages
from ..parse.ellipses import Progression, has_dots, runs_and_items
from ..patterns import MEASURES, clauses, is_letter, is_subject, names, peel, quoted, tuple_items, unbracketed
from ..scope import OMEGA, Entry
from ..shapes import NUMBER, Shape, Value, map_shape
from ..syntax import Misfit, Node, Unread, branch, chain, listed, spelled
from .binders import name_parts, pattern_shape, summed_family
from .coercion import bare_letter, components
from .context import Context
from .distributions import named_law
from .indices import size_of
from .sets import as_set

Draw = tuple[Term, Value]  # a variable and its distribution
AMBIENT_DRAW: Draw = (OMEGA, Value(AMBIENT))
_PARAMETERS = (r"\theta", r"\lambda", r"\beta")
_LAWS, _DATA = ("D", "P", "Q", "p", "q", r"\pi", r"\nu"), "XYZxyz"


def distribution(cx: Context, node: Node, element: Shape | None = None) -> Value:
    """What stands after `\\sim`. A finite set stands for the uniform distribution on it."""
    node = unbracketed(node)
    if (
        node.kind == "sup"
        and not cx.find(spelled(node))
        and not any(cx.find(peel(node)[0].text + s) for s in ("^", "_^"))
    ):
        return power(
            cx,
            distribution(cx, node.args[0], element.parts[1] if element and element.kind == "map" else element),
            node.args[1],
        )
    if peel(node)[0].is_("name", r"\Pr") and node.kind != "sup":
        node = Node("symbol", spelled(node).replace(r"\Pr", r"\mathbb{P}"), (), node.span)
    if law := named_law(cx, node):
        return law
    if node.kind == "product" and node.args[0].is_("symbol", "U", r"\mathcal{U}") and not cx.known(node.args[0].text):
        return uniform(cx, node.args[1])
    if node.kind == "product" and not cx.known(peel(node.args[0])[0].text) and node.args[0].kind != "name":
        raise Unread(f"the distribution {quoted(node)} is not in the language", node.span)
    if node.kind == "symbol" and not cx.find(node.text):
        cx.guess(node.text, Shape("distribution", (element or NUMBER,)), plain=True)
    value = cx.value(node)
    if value.shape.kind != "distribution":
        cx.revise(value, Shape("distribution", (element or NUMBER,)))
    if value.shape.kind == "set" or node.is_("group", "[]"):
        return uniform(cx, node)
    if value.shape.kind != "distribution":
        raise Misfit(f"{quoted(node)} is {value.shape.described}, where a distribution is needed", node.span)
    return value


def uniform(cx: Context, node: Node) -> Value:
    whole = as_set(cx, node)
    if whole.term.op.startswith("interval"):
        return Value(op("uniform_between", *whole.term.args), Shape("distribution", (NUMBER,)))
    return Value(op("uniform", whole.term), Shape("distribution", whole.shape.parts, domain=whole.term))


def power(cx: Context, law: Value, above: Node) -> Value:
    length = size_of(cx, above)
    sample = map_shape(NUMBER, law.shape.parts[0], op("range", ONE, length))
    return Value(op("power", law.term, length), Shape("distribution", (sample,)))


def sample_item(node: Node) -> tuple[Node, Node | None] | None:
    r"""The general item of `(x_1, \dots, x_n)`, `\{(x_i, y_i)\}_{i=1}^n` or `\{z_i : i \in [n]\}`, and the length."""
    core, layers = peel(node)
    inner = core.args[0] if core.is_("group", "()", r"\{\}") and core.args else core
    if has_dots(inner.items):
        run, *others = runs_and_items(inner.items)
        return (
            (run.general, run.last) if isinstance(run, Progression) and not others and run.first.text == "1" else None
        )
    if core.kind == "group" and (layers or inner.is_("infix", ":", r"\mid")):
        item = inner.args[0] if inner.kind == "infix" else core if inner.kind == "list" else inner
        if all(is_letter(part) and part.kind != "symbol" for part in tuple_items(item) or (item,)):
            return item, next((layer.args[1] for layer in layers if layer.kind == "sup"), None)
    return None


def name_sample(cx: Context, item: Node, sample: Value) -> list[str]:
    """Let `x_i` and `y_i` stand for the components of the sample's `i`-th entry."""
    index = fresh(REAL, "i")
    keys = []

    def name(part: Node, value: Value) -> None:
        items = tuple_items(part)
        for inner in items[:-1]:
            if value.shape.kind != "pair":
                raise Unread(f"{quoted(part)} is a tuple, but the distribution is not on tuples", part.span)
            first, value = components(value)
            name(inner, first)
        if items:
            return name(items[-1], value)
        if not is_letter(part) or part.kind == "symbol":
            raise Unread(f"{quoted(part)} is not an indexed symbol", part.span)
        keys.append(peel(part)[0].text + ("_" if part.kind == "sub" else "^"))
        shape = map_shape(NUMBER, value.shape, sample.shape.domain)
        return cx.bind(keys[-1], Value(lam(index, value.term), shape), subscripts=int(part.kind == "sub"))

    name(item, Value(sample.term(index), sample.shape.parts[1]))
    return keys


def drawn_shape(cx: Context, sides: Sequence[Node]) -> Shape | None:
    """The shape that the left of `\\sim` suggests for a distribution that nothing declares."""
    found = sample_item(sides[-1])
    return pattern_shape(cx, found[0] if found else sides[-1])


def law_for(cx: Context, sides: Sequence[Node], node: Node) -> Value:
    """The distribution of all that stands on the left: `x_1, \\dots, x_n \\sim D` draws from `D^n`."""
    shape = drawn_shape(cx, sides)
    law = distribution(cx, node, shape)
    found = sample_item(sides[-1])
    single = (
        Value(law.term.args[0], Shape("distribution", law.shape.parts[0].parts[1:])) if law.term.op == "power" else law
    )
    if shape and single.shape.parts[0].kind != "pair":
        cx.revise(single, Shape("distribution", (shape,)))
    if found and law.term.op != "power":
        if found[1] is None:
            raise Unread(f"{quoted(node)} is not the distribution of a whole sample", node.span)
        return power(cx, law, found[1])
    return law


def stated_draws(cx: Context, below: Node, argument: Node) -> list[Draw] | None:
    """Bind what the subscript draws. None if it only names the random variables of the ambient space."""
    draws: list[Draw] = []
    for clause in (_as_draw(cx, clause, argument) for clause in clauses(below)):
        if clause.kind == "chain" and clause.args[-2].text in (r"\sim", r"\in", r"\leftarrow"):
            sides = clause.args[:-2:2]
            if run := summed_family(cx, sides[-1], [argument]):
                sides = (listed([run.at(run.first), Node("dots", "", (), clause.span), run.at(run.last)]),)
            law = law_for(cx, sides, clause.args[-1])
            cx.draws |= {side.text: clause for side in sides if side.kind == "symbol"}
            several = sides[-1].kind == "list" and not has_dots(sides[-1].args)
            if several and law.shape.parts[0].kind == "pair":
                sides, several = (Node("group", "()", (sides[-1],), clause.span),), False
            draws += [_draw(cx, [item], law) for item in sides[-1].args] if several else [_draw(cx, sides, law)]
            continue
        listed_items = [part for item in clause.items for part in (item.args if item.kind == "product" else (item,))]
        items = tuple_items(clause) or tuple(listed_items)
        items = tuple(dict.fromkeys(letter for item in items for letter in _whole_families(cx, item, items)))
        if (
            len(items) > 1
            and not any(_is_indexed(cx, item) for item in items)
            and all(item.kind == "symbol" and not cx.known(item.text) for item in items)
        ):
            items = () if _are_ambient(cx, items) else (Node("group", "()", (listed(items),), clause.span),)
            draws += [_draw_somehow(cx, item, pattern_shape(cx, item)) for item in items] or [AMBIENT_DRAW]
            continue
        for item in items:
            if not is_letter(item) and item.kind != "sup":
                raise Unread(f"the subscript {quoted(below)} does not say what is drawn", below.span)
            letter = peel(item)[0].text
            keys = (letter + _is_indexed(cx, item), spelled(item), letter, letter + "_")
            known = next(filter(None, map(cx.known, keys)), None)
            as_family = item.kind == "symbol" and known is not None and known.name != letter
            value = known.value if known and as_family else cx.value(item) if known else None
            if value and value.shape.kind == "distribution":
                draws += [(variable, law) for variable, law in cx.scope.laws.items() if law.term is value.term][-1:]
            elif value and (random := cx.scope.random_in(value.term)):
                partial_run = has_dots(clause.items) and any(part.kind == "sum" for part in clause.walk())
                if partial_run or (item.kind == "sub" and known and known.subscripts):
                    cx.presume(f"the average over {quoted(clause)} read as one over its whole family")
                draws += [
                    (variable, cx.scope.laws[variable]) if variable is not OMEGA else AMBIENT_DRAW
                    for variable in random[-1:]
                ]
            elif not known and _are_ambient(cx, [item]):
                draws.append(AMBIENT_DRAW)
            else:
                draws.append(_draw_somehow(cx, item, value.shape if value else None))
    return list(dict.fromkeys(draws)) or None


def is_label(cx: Context, below: Node, argument: Node) -> bool:
    """The `\\theta` of `E_\\theta[X]` and the `D` of `E_D[\\hat f(x)]` draw nothing that the formula shows.

    Two different subscripts are two distributions.
    """
    measures = [part for part in cx.parts if part.kind == "sub" and _is_measure(part.args[0])]
    letters = [part for part in below.walk() if part.kind == "symbol"]
    is_plain = all(part.kind in ("symbol", "list") or part.is_("infix", r"\mid") for part in below.walk())
    if not is_plain or any(part.args[1] != below for part in measures):
        return False
    entries = [entry for letter in letters for entry in cx.scope.lookup(letter.text)]
    if any(entry.value.shape.kind == "distribution" or cx.scope.random_in(entry.value.term) for entry in entries):
        return False
    if below.kind == "symbol" and bare_letter(below.text) in _PARAMETERS and {"X", "Y"} & argument.texts:
        return True
    shown = (entry.value.term.variables for name in names(argument) for entry in cx.scope.lookup(name))
    is_hidden = all(variables.isdisjoint(entry.variable for entry in entries) for variables in shown)
    sets = [letter for letter in letters if letter.text.startswith(r"\mathcal") and below.kind != "symbol"]
    is_absent = all(letter in sets or cx.parts.count(letter) == len(measures) for letter in letters)
    return is_absent and is_hidden and not (bare_letter(below.text) in _LAWS and _data_in(cx, argument))


def _is_measure(head: Node) -> bool:
    return head.text in MEASURES or (head.kind == "symbol" and bare_letter(head.text) in ("E", "P"))


def _data_in(cx: Context, argument: Node) -> list[Node]:
    """The letters that a distribution in a subscript may draw, but not the point at which an estimate is taken."""
    data = (part for part in argument.walk() if part.is_("symbol", *_DATA) and part.text in names(argument))
    is_estimate = any(text.startswith(r"\hat") for text in cx.root.texts)
    return [part for part in dict.fromkeys(data) if not (is_estimate and part.text in outside_averages(cx.root))]


def _as_draw(cx: Context, clause: Node, argument: Node) -> Node:
    """A distribution alone, as in `E_{q(z|x)}` or `E_Q[g(X)]`, with what it draws."""
    drawn, law = clause.args[::2] if clause.kind == "chain" and len(clause.args) == 3 else (None, clause)
    if law.kind == "product" and len(law.args) == 2 and law.args[1].is_("group", "()") and law.args[1].args:
        inner = law.args[1].args[0]
        first = inner.args[0] if inner.is_("infix", r"\mid") else inner.items[0] if inner.text == ";" else inner
        is_density = first == drawn or first.is_("symbol", r"\cdot") if drawn else is_subject(first)
        if not is_density or cx.known(peel(law.args[0])[0].text):
            return clause
        cx.presume(f"{quoted(law)} read as the name of some distribution")
        return chain(drawn or first, r"\sim", Node("symbol", rf"\mathrm{{{{{spelled(law)}}}}}", (), law.span))
    if drawn or not is_letter(law) or bare_letter(peel(law)[0].text) not in _LAWS or law in argument.walk():
        return clause
    entry = cx.known(spelled(law))
    if entry and (
        (entry.settled and entry.value.shape.kind != "distribution") or entry.value in cx.scope.laws.values()
    ):
        return clause
    data = _data_in(cx, argument)
    if not data or any(_is_indexed(cx, letter) for letter in data):
        return clause
    laws = {below for part in cx.parts if part.kind == "sub" and (below := part.args[1]).text in _LAWS}
    if len(laws) < 2 and all((known := cx.known(one.text)) and cx.scope.random_in(known.value.term) for one in data):
        return listed(data)
    cx.note(f"{quoted(listed(data))} read as drawn from {quoted(law)}")
    whole = branch("group", "()", listed(sorted(data, key=spelled))) if data[1:] else data[0]
    return chain(whole, r"\sim", Node("symbol", spelled(law), (), law.span))


def _whole_families(cx: Context, item: Node, items: Sequence[Node]) -> list[Node]:
    """The letter alone, for `z_1, \\dots, z_n`, `\\{z_i\\}` and a `z_i` whose `i` is no particular one."""
    core = peel(item)[0]
    inner = tuple_items(item) or (core.args[0].items if core.is_("group", r"\{\}") and core.args else ())
    if inner or item.kind == "dots":
        return [letter for part in inner for letter in _whole_families(cx, part, inner)]
    indices = [name for layer in peel(item)[1] for name in names(layer.args[1])] if is_letter(item) else []
    is_general = indices and all(name in "ijkt" and not cx.known(name) for name in indices)
    return [core if is_letter(item) and (has_dots(items) or is_general) else item]


def _is_indexed(cx: Context, letter: Node) -> str:
    """`_` or `^`, if the formula has the letter with such an index."""
    kinds = {part.kind for part in cx.parts if part.args[:1] == (letter,) and is_letter(part)}
    return "_" if "sub" in kinds else "^" if kinds else ""


def _are_ambient(cx: Context, items: Sequence[Node]) -> bool:
    """Undeclared `X`, `Y` and `Z` are random variables of one space, and so are small ones beside a condition."""
    letters = _DATA if r"\mid" in cx.root.texts else _DATA[:3]
    if not all(item.is_("symbol", *letters) and not _is_indexed(cx, item) for item in items):
        return False
    cx.randomise([found[0] for item in items if (found := cx.open_entry(cx.value(item).term))])
    return True


def _draw_somehow(cx: Context, item: Node, shape: Shape | None) -> Draw:
    """Under `E_\\sigma`, the `\\sigma_i` are drawn too."""
    cx.note(f"{quoted(item)} read as drawn from some distribution")
    indexed = "" if shape and shape.kind == "matrix" else _is_indexed(cx, item)
    unnamed = Node("symbol", rf"\mathcal{{D}}_{{{spelled(item)}}}", (), item.span)
    shape = map_shape(NUMBER, shape or NUMBER) if indexed and not (shape and shape.kind == "map") else shape
    variable, law = _draw(cx, [item], distribution(cx, unnamed, shape))
    if indexed and law.shape.parts[0].kind == "map":
        cx.bind(item.text + indexed, Value(variable, law.shape.parts[0]), subscripts=int(indexed == "_"))
    return variable, law


def _draw(cx: Context, sides: Sequence[Node], law: Value) -> Draw:
    """Draw the sides, which name one thing. A symbol in scope is drawn as itself, so what depends on it varies."""
    shape = law.shape.parts[0]
    first = tuple_items(sides[0])[0] if tuple_items(sides[0]) else sides[0].items[0]
    entry = cx.known(spelled(first)) or (cx.known(peel(first)[0].text + "_") if sample_item(sides[0]) else None)
    behind = (
        cx.scope.random_in(entry.value.term)[-1:]
        if entry and entry.variable is None and entry.value.term.op != "named"
        else []
    )
    variable = entry.value.term if entry and entry.value.term.op == "var" else behind[0] if behind else None
    earlier = cx.scope.laws.get(variable) if variable else None
    if (
        variable
        and earlier
        and earlier.term.op == "power"
        and earlier.term.args[0] is law.term
        and entry
        and entry.variable
    ):
        cx.note(f"{quoted(sides[0])} read as drawn from ${latex(earlier.term)}$")
        return variable, earlier
    if variable is None or variable.type is not shape.type or variable in law.term.variables:
        whole = is_letter(sides[0]) and not (shape.kind == "pair" and bare_letter(peel(sides[0])[0].text) == "x")
        variable = fresh(shape.type, spelled(sides[0]) if whole else "S" if shape.kind == "map" else "z")
    value = Value(variable, shape)
    cx.elements[variable] = law
    for side in sides:
        if found := sample_item(side):
            name_sample(cx, found[0], value)
        elif not _name_marginal(cx, side, value):
            name_parts(cx, side, value)
    return variable, law


def _name_marginal(cx: Context, subject: Node, example: Value) -> bool:
    """Where `D` is on labelled examples, `x \\sim D` is the input of one, and `y` is its label."""
    core = peel(subject)[0]
    if example.shape.kind != "pair" or not is_letter(subject) or bare_letter(core.text) != "x":
        return False

    def meaning(node: Node) -> Entry | None:
        return cx.known(spelled(node)) or cx.known(peel(node)[0].text + {"sub": "_", "sup": "^"}.get(node.kind, ""))

    earlier = meaning(subject)
    if earlier and example.shape in (earlier.value.shape, *earlier.value.shape.parts[1:]):
        return False
    cx.note(f"{quoted(subject)} read as drawn from the marginal distribution")
    point, label = components(example)
    letter = replace(core, text="y")
    partner = replace(subject, args=(letter, *subject.args[1:])) if subject.args else letter
    if (known := meaning(partner)) is None or (known.variable is None and cx.scope.random_in(known.value.term)):
        name_parts(cx, partner, label)
    name_parts(cx, subject, point)
    return True


def draw_as_before(cx: Context, argument: Node) -> None:
    """A bare `E[f(S)]` after `E_{S \\sim D}` draws `S` in the same way."""
    earlier = cx.scope.draws | cx.draws
    for name in filter(earlier.__contains__, names(argument)):
        clause, entry = earlier[name], cx.known(name)
        standing = cx.scope.laws.get(entry.value.term) if entry else None
        if entry and (standing is None or entry.value.term in cx.scope.held):
            continue
        law = law_for(cx, clause.args[:-2:2], clause.args[-1])
        variable, law = _draw(cx, clause.args[:-2:2], law)
        if standing is None or standing.term is not law.term:
            cx.note(f"${name}$ read as drawn as before, {quoted(clause)}")
            cx.scope.laws[variable] = law
