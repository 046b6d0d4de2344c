"""Making a value fit where it stands: as a number, a statement, an argument, or beside another value."""

from collections.abc import Callable, Sequence
from functools import partial

from ....terms import BOOL, ONE, REAL, ZERO, Term, beta, fresh, lam, make, op, sort
from ..lex.spellings import words
from ..patterns import quoted
from ..shapes import NUMBER, TRUTH, Shape, Value, map_shape, matrix, set_shape
from ..syntax import Misfit, Node, Unread, branch, spelled
from .context import Context
from .intervals import lies_outside

NOTHING = Shape("element", sort=sort("nothing"))  # the element of ∅, until its neighbour tells
FUNCTION_VIEW = r"\mathrm{as\ function}"
# Letters that stand for numbers even among vectors.
SCALARS = words(r"\alpha \gamma \delta \epsilon \eta \kappa \lambda \rho \sigma \tau c d i j k m n t N T")


def number(cx: Context, node: Node) -> Term:
    return fit(cx, cx.value(node), NUMBER, node).term


def truth(cx: Context, node: Node) -> Term:
    return fit(cx, cx.value(node), TRUTH, node).term


def fit(cx: Context, value: Value, shape: Shape, node: Node) -> Value:
    if fitted := converted(cx, value, shape):
        return fitted
    if shape == NUMBER and value.shape == TRUTH and node.is_("group", "[]"):
        return Value(op("ind", value.term))
    if shape.kind != "map" and (full := at_own_parameters(cx, value, node)):
        return fit(cx, full, shape, node)
    cx.revise(value, shape)
    if shape.kind == "matrix" and value.shape.kind == "number":
        suspect_matrix(cx, node, shape)
    viewable = value.shape.kind == "element" and shape.kind in ("number", "matrix", "map")
    if viewable and (fitted := converted(cx, viewed(cx, value, shape), shape)):
        return fitted
    if (
        value.shape == NUMBER
        and shape.kind == "element"
        and not value.term.variables.isdisjoint([*cx.scope.laws, *cx.elements])
    ):
        return viewed(cx, value, shape)  # drawn from a distribution whose set the text did not give
    found = cx.resolved(value.shape).described
    cause = f"{quoted(node)} is {found}, where {_told_from(found, _needed(cx.resolved(shape)))} is needed"
    if {value.shape.kind, shape.kind} <= {"number", "matrix"}:
        raise cx.misfit(cause, node, value)
    raise Misfit(cause, node.span)


def at_own_parameters(cx: Context, function: Value, node: Node) -> Value | None:
    """After `L(w, b) = …`, a bare `L` is `L(w, b)`."""
    definition, scripts = function.term, 0
    while definition.op == "apply":
        definition, scripts = definition.args[0], scripts + 1
    if function.shape.kind != "map" or definition.op != "named":
        return None
    letters, body = [], definition.args[0]
    while body.op == "lambda" and body.name:
        letters.append(Node("symbol", body.name, (), node.span))
        body = body.args[0]
    shape, given = function.shape, []
    for letter in letters[scripts:]:
        if shape.kind == "map":
            given.append((cx.value(letter), letter))
            shape = shape.parts[1]
    if shape.kind == "map":
        return None
    cx.note(f"{quoted(node)} read as taken at ${', '.join(letter.text for _, letter in given)}$")
    return applied(cx, function, given, node)


def _needed(shape: Shape) -> str:
    return f"a {shape.described} matrix" if shape.kind == "matrix" and not shape.is_vector else shape.described


def _told_from(first: str, second: str) -> str:
    """Two sets, functions or pairs have the same description even where their parts differ."""
    return f"{second} of another kind" if second == first else second


def is_empty(value: Value) -> bool:
    """A symbol may get the shape of `\\emptyset` by standing where that stood, and is not empty for it."""
    return value.shape == set_shape(NOTHING) and not (value.term.variables or value.term.loose)


def converted(cx: Context, value: Value, shape: Shape) -> Value | None:
    """The value in the shape, where that takes no guess."""
    term, given = value.term, value.shape
    if cx.same_shape(given, shape):
        return value
    if is_empty(value) and shape.kind in ("set", "truth"):
        return Value(make("empty", (), shape.type) if shape.kind == "set" else make("false", (), BOOL), shape)
    if given.kind == "matrix" and shape.kind == "number" and all(cx.size(side) is ONE for side in given.size):
        return Value(op("entry", term, 1, 1))
    if shape.kind == "matrix":
        is_zero = term is ZERO or (term.op == "named" and term.args[0] is ZERO)  # `x_0 = 0`
        if given.kind == "number" and (is_zero or all(cx.size(side) is ONE for side in shape.size)):
            return Value(op("constant_matrix", term), shape)
        if (vector := as_vector(value) or as_columns(value)) and cx.same_shape(vector.shape, shape):
            return vector
    if term.op == "pair" and shape.kind == "pair":
        parts = [converted(cx, part, wanted) for part, wanted in zip(components(value), shape.parts, strict=True)]
        return Value(op("pair", parts[0].term, parts[1].term), shape) if parts[0] and parts[1] else None
    return None


def length_of(value: Value) -> Term | None:
    """The `n` of a tuple `(a_1, …, a_n)`."""
    places = value.shape.domain if value.shape.kind == "map" else None
    return places.args[1] if places and places.op == "range" and places.args[0] is ONE else None


def _item(items: Value, index: Term) -> Term:
    return beta(items.term.args[1] if items.term.op == "restrict" else items.term, index)


def as_columns(value: Value) -> Value | None:
    """A tuple of vectors as the matrix that has them side by side."""
    if not (length := length_of(value)) or not value.shape.parts[1].is_vector:
        return None
    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    entry = op("entry", _item(value, column), row, 1)
    return Value(entrywise(row, column, entry), matrix(value.shape.parts[1].size[0], length))


def as_rows(value: Value) -> Value | None:
    """A tuple of row vectors as the matrix that has them one below the other."""
    item = value.shape.parts[1] if (length := length_of(value)) else NUMBER
    if not length or item.kind != "matrix" or item.size[0] is not ONE:
        return None
    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    return Value(entrywise(row, column, op("entry", _item(value, row), 1, column)), matrix(length, item.size[1]))


def lines_of(whole: Value, across: bool) -> Value:
    """The rows or the columns of a matrix, as a tuple of column vectors."""
    count, length = whole.shape.size if across else whole.shape.size[::-1]
    index, place = fresh(REAL, "i"), fresh(REAL, "j")
    entry = op("entry", whole.term, *((index, place) if across else (place, index)))
    return Value(lam(index, entrywise(place, None, entry)), map_shape(NUMBER, matrix(length), op("range", 1, count)))


def as_vector(value: Value) -> Value | None:
    """A tuple of numbers as a column."""
    if (length := length_of(value)) and value.shape.parts[1] == NUMBER:
        row = fresh(REAL, "i")
        return Value(entrywise(row, None, _item(value, row)), matrix(length))
    entries = []
    while value.shape.kind == "pair" and value.shape.parts[0] == NUMBER:
        first, value = components(value)
        entries.append([first.term])
    return by_rows([*entries, [value.term]]) if entries and value.shape == NUMBER else None


def entrywise(row: Term, column: Term | None, entry: Term) -> Term:
    return lam(row, lam(column or fresh(REAL, "j"), entry))


def of_each_entry(value: Value, function: Callable[[Term], Term]) -> Value:
    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    return Value(entrywise(row, column, function(op("entry", value.term, row, column))), value.shape)


def by_rows(rows: list[list[Term]]) -> Value:
    def select(index: Term, options: list[Term]) -> Term:
        result = options[-1]
        for place in range(len(options) - 1, 0, -1):
            result = op("ite", op("eq", index, place), options[place - 1], result)
        return result

    row, column = fresh(REAL, "i"), fresh(REAL, "j")
    term = entrywise(row, column, select(row, [select(column, entries) for entries in rows]))
    return Value(term, matrix(make("num", (), REAL, len(rows)), make("num", (), REAL, len(rows[0]))))


def components(pair: Value) -> tuple[Value, Value]:
    term = pair.term
    first, second = term.args if term.op == "pair" else (op("first", term), op("second", term))
    return Value(first, pair.shape.parts[0]), Value(second, pair.shape.parts[1])


def paired(values: list[Value]) -> Value:
    first, *rest = values
    if not rest:
        return first
    second = paired(rest)
    return Value(op("pair", first.term, second.term), Shape("pair", (first.shape, second.shape)))


def viewed(cx: Context, element: Value, shape: Shape) -> Value:
    """An element of an abstract set used as a number or a function. Which one it is stays unknown."""
    key = FUNCTION_VIEW if shape.kind == "map" else rf"\mathrm{{as\ {shape.kind}}}"
    view = cx.find(key)
    if view is None or (view.value.shape.parts[0] != element.shape and key not in cx.guessed):
        view = cx.guess(key, map_shape(element.shape, shape))
    if not cx.same_shape(view.value.shape.parts[0], element.shape):
        raise Unread("elements of two abstract sets are used as functions or numbers", cx.root.span)
    return Value(view.value.term(element.term), view.value.shape.parts[1])


def alike(cx: Context, left: Value, right: Value, nodes: tuple[Node, Node], verb: str) -> tuple[Value, Value]:
    """Two values in one shape, to be added or compared."""
    if fitted := converted(cx, right, left.shape):
        return left, fitted
    if fitted := converted(cx, left, right.shape):
        return fitted, right
    if (left.shape.kind == "map") != (right.shape.kind == "map"):
        full = [at_own_parameters(cx, *side) for side in zip((left, right), nodes, strict=True)]
        if any(full):
            return alike(cx, full[0] or left, full[1] or right, nodes, verb)
    pairs = sorted([(left, right, nodes[0]), (right, left, nodes[1])], key=lambda pair: pair[0].shape.kind != "number")
    for value, other, node in pairs:
        cx.revise(value, other.shape)
        if value.shape.kind == "number" and other.shape.kind == "matrix":
            suspect_matrix(cx, node, other.shape)
    for value, other in ((left, right), (right, left)):
        has_identity = op("identity") in (value.term, *value.term.args) and value.term.op in ("identity", "scale")
        if has_identity and other.shape == NUMBER and cx.may_guess("unit", "the identity beside a number read as 1"):
            one = Value(value.term.args[0] if value.term.args else ONE)
            return (one, other) if value is left else (other, one)
    if left.shape.kind == "element" and right.shape.kind in ("number", "matrix"):
        return fit(cx, viewed(cx, left, right.shape), right.shape, nodes[0]), right
    if right.shape.kind == "element" and left.shape.kind in ("number", "matrix"):
        return left, fit(cx, viewed(cx, right, left.shape), left.shape, nodes[1])
    first, second = (cx.resolved(value.shape).described for value in (left, right))
    sides = f"{quoted(nodes[0])} is {first} and {quoted(nodes[1])} is {_told_from(first, second)}"
    cause = f"{sides}, so they cannot be {verb}"
    whole = Node("list", "", nodes, nodes[0].span.to(nodes[1].span))
    if {left.shape.kind, right.shape.kind} <= {"number", "matrix"}:
        raise cx.misfit(cause, whole, left, right)
    raise Misfit(cause, whole.span)


def suspect_matrix(cx: Context, node: Node, shape: Shape | None = None, vector: bool = True) -> None:
    """The node was read as a number but stands where a matrix should. Start again if some guess can be blamed."""
    vector = shape.is_vector if shape else vector
    if node.kind in ("product", "term"):
        factors = [factor for factor in node.args if factor.kind != "sign"]
        called = len(factors) > 1 and factors[-1].is_("group", "()") and _is_function(cx, factors[-2])
        for factor in reversed(factors[:-1] if called else factors):
            suspect_matrix(cx, factor, None, vector)
    elif node.kind == "sum" or node.is_("group", "()", "[]", "{}", r"\underbrace"):
        for part in node.args:
            suspect_matrix(cx, part, None, vector)
    elif node.is_("apply", r"\frac") or (node.kind == "sup" and not node.args[1].is_("group", "()") and not vector):
        suspect_matrix(cx, node.args[0], None, vector)
    elif key := key_of(node):
        letter = key.rstrip("_^")
        key = spelled(node) if cx.find(spelled(node)) else key  # `\Sigma_0` may be no member of a family
        entry = cx.find(key)
        if (
            entry
            and entry.value.shape == NUMBER == cx.shape_behind(entry.value.term)
            and letter not in SCALARS - {r"\epsilon"}
        ):
            cx.revise(entry.value, cx.open_matrix(key, vector and not is_capital(letter)))
        if entry and (entry.variable or entry.value.term) in cx.open and letter not in SCALARS:
            result, term = entry.value.shape, entry.value.term
            while result.kind == "map":
                result, term = result.parts[1], beta(term, fresh(result.parts[0].type))
            is_loss = entry.value.shape.kind == "map" and not key.endswith(("_", "^")) and letter.isupper()
            if result.kind == "number" and not is_loss:
                cx.revise(Value(term), cx.open_matrix(key, vector and not is_capital(letter)))


def _is_function(cx: Context, node: Node) -> bool:
    entry = cx.find(key_of(node))
    if entry is None or entry.value.shape.kind != "map":
        return False
    return node.kind == "symbol" or entry.value.shape.parts[1].kind == "map"


def key_of(node: Node) -> str:
    """The name of the entry that a letter with its indices would have; empty for all else."""
    if node.kind == "sub" or (node.kind == "sup" and node.args[1].is_("group", "()")):
        key = key_of(node.args[0])
        return key and key + ("_" if node.kind == "sub" else "^")
    return node.text if node.kind == "symbol" else ""


def bare_letter(name: str) -> str:
    """`w` for `\\hat{\\mathbf{w}}^*`."""
    core = name.partition("_")[0].partition("^")[0].rstrip("'}")
    return core.rpartition("{")[2]


def is_capital(name: str) -> bool:
    return bare_letter(name).lstrip("\\")[:1].isupper()


def for_unknown(cx: Context, value: Value) -> Term:
    """The term to give to an unknown function or set, which must not see the entries outside a matrix."""
    if value.shape.kind == "matrix":
        return op("table", value.term, *value.shape.size)
    if value.term.op == "pair":
        return op("pair", *(for_unknown(cx, part) for part in components(value)))
    return value.term


def is_unknown(term: Term) -> bool:
    while term.op == "apply":
        term = term.args[0]
    return term.op not in ("named", "lambda") and (term.op == "var" or term.op in ("first", "second"))


def applied(cx: Context, function: Value, arguments: list[tuple[Value, Node]], node: Node) -> Value:
    """A call, whether the function takes its arguments one after another or as a tuple."""
    while arguments:
        if function.shape.kind != "map":
            wanted = NUMBER
            for argument, _ in reversed(arguments):
                wanted = map_shape(argument.shape, wanted)
            cx.revise(function, wanted)
            if function.shape.kind != "element":
                raise Misfit(f"{quoted(node)} has more arguments than its declaration allows", node.span)
            function = viewed(cx, function, wanted)
        wanted = function.shape.parts[0]
        (argument, place), *arguments = arguments
        if wanted.kind == "pair" and argument.shape.kind != "pair" and arguments:
            argument, arguments = _tupled(cx, [(argument, place), *arguments], wanted), []
        elif wanted.kind != "pair" and argument.shape.kind == "pair" and function.shape.parts[1].kind == "map":
            argument, second = components(argument)
            arguments.insert(0, (second, place))
        if (
            not arguments
            and function.shape == map_shape(NUMBER, NUMBER)
            and _is_entrywise(cx, function, argument, node)
        ):
            return of_each_entry(argument, partial(beta, function.term))
        if converted(cx, argument, wanted) is None:
            cx.revise(argument, wanted)
            cx.revise(function, map_shape(argument.shape, function.shape.parts[1]))
            # A function of numbers may be meant entry by entry, and a definition does not say what it takes.
            cx.presumed |= wanted == NUMBER or function.term.op != "var" or function.term in cx.open
        argument = fit(cx, argument, wanted, place)
        if function.term.op == "named" and lies_outside(argument.term, function.shape.domain):
            raise Unread(f"{quoted(node)} is outside the range for which the function was defined", node.span)
        term = for_unknown(cx, argument) if is_unknown(function.term) else argument.term
        function = Value(beta(function.term, term), function.shape.parts[1])
    return function


def _is_entrywise(cx: Context, function: Value, argument: Value, node: Node) -> bool:
    """The sigmoid of a vector, as in `\\sigma(Xw)`."""
    name = function.term.name.partition("#")[0]
    if argument.shape.kind != "matrix" or converted(cx, argument, NUMBER):
        return False
    if name != r"\sigma":
        return function.term not in cx.open and cx.may_guess("entries", f"{quoted(node)} read entry by entry")
    cx.presume(f"{quoted(node)} read entry by entry")
    return True


def _tupled(cx: Context, arguments: list[tuple[Value, Node]], shape: Shape) -> Value:
    (first, node), *rest = arguments
    if not rest:
        return fit(cx, first, shape, node)
    if shape.kind != "pair":
        raise Unread("the function has more arguments than its declaration allows", node.span)
    return paired([fit(cx, first, shape.parts[0], node), _tupled(cx, rest, shape.parts[1])])


def as_term(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else branch("term", "", *factors)
