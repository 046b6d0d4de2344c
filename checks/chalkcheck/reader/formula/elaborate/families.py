"""A letter with scripts: a member of a family, an entry, a row, or a symbol of its own."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from ....terms import REAL, fresh, lam, make, op
from ..patterns import bare_letters, is_usual_index, peel, quoted, unbracketed
from ..scope import Entry
from ..shapes import NUMBER, TRUTH, Value, map_shape, matrix
from ..syntax import Node, spelled
from .coercion import (
    bare_letter,
    entrywise,
    is_capital,
    lines_of,
    number,
)
from .context import Context
from .indices import entry_of, index_nodes, is_sequence, is_time, line_of, member, notice_index, size_of, sums_over
from .sets import event
from .symbols import IDENTITIES, barred, likely_shape, symbol


def scripted(cx: Context, node: Node) -> Value | None:
    """A symbol with the scripts that belong to it; None if the outer script is an operation such as a power."""
    if entry := cx.find(spelled(node)):
        return entry.value
    base, above = node.args
    if node.kind == "sub":
        return _subscripted(cx, node) if base.kind == "symbol" else None
    core, layers = peel(base)
    if core.kind != "symbol" or len(layers) > 1 or (layers and base.kind != "sub"):
        return None
    key = core.text + "_" * len(layers) + "^"
    entry = cx.find(key)
    bracketed = above.is_("group", "()") and bool(above.args)
    if entry is None and bracketed and layers and cx.find(core.text + "^"):  # x_j^{(i)} is entry j of x^{(i)}
        return entry_of(cx, cx.value(Node("sup", "", (core, above), node.span)), base.args[1], node)
    if entry is None:
        plain = cx.known(core.text) or cx.known(core.text + "_")
        has_powers = plain is not None and not plain.value.shape.is_vector
        indexes = bracketed and (above.args[0].kind in ("symbol", "number") or not has_powers) and core.text != "e"
        if not indexes and (layers or not _is_iterate(cx, core, above)):
            return None
    elif (
        not bracketed
        and not _is_iterate(cx, core, above)
        and (
            above.kind == "number"
            or above.is_("name", r"\top")
            or above.is_("symbol", "T")
            or entry.origin != "declared"
        )
    ):
        return None
    indices = [*(index_nodes(cx, base.args[1], entry.subscripts if entry else 0) if layers else []), unbracketed(above)]
    return member(cx, entry or _guess_family(cx, key, indices, len(indices) - 1), indices, node)


def entry_of_power(cx: Context, node: Node) -> Value | None:
    """`A^T_{ij}` is an entry of the transpose. `A^{-1}_{ij}` and `A^2_{ij}` may be entries of a power."""
    base, above = node.args
    whole = cx.find(base.args[0].text) if node.kind == "sup" and base.kind == "sub" else None
    if not whole or whole.value.shape.kind != "matrix" or whole.value.shape.is_vector:
        return None
    letter, below = base.args
    if len(index_nodes(cx, below, 2)) != 2:
        return None
    if not (above.is_("name", r"\top") or above.is_("symbol", "T")):
        is_inverse, power = spelled(above) == "-1", replace(node, args=(letter, above))
        is_first = above.span.first.start < below.span.first.start
        ways = [f"{quoted(node)} read as {what}" for what in ("a power of an entry", f"an entry of {quoted(power)}")]
        if not (is_inverse or is_first) or not cx.choose("power of an entry", *ways, remote=not is_inverse):
            return None
    return entry_of(cx, cx.value(replace(node, args=(letter, above))), below, node)


def _is_iterate(cx: Context, letter: Node, above: Node) -> bool:
    """A vector has no powers, so `\\theta^k` and `\\theta^{k+1}` are members of a sequence."""
    family, plain = cx.find(letter.text + "^"), cx.find(letter.text)
    shape = family.value.shape.parts[1] if family else plain.value.shape if plain else None
    shape = shape or cx.hints.shapes.get(letter.text) or likely_shape(cx, letter.text)
    index = above.args[1] if above.kind == "sum" and len(above.args) == 4 else above
    transposes = (
        above.is_("symbol", "t")
        and not family
        and not any(part.kind == "sup" and part.args[0] == letter and part.args[1].kind == "sum" for part in cx.parts)
    )
    return shape.is_vector and not transposes and (index.is_("symbol", *"ijkt") or above.is_("number", "0", "1"))


def _subscripted(cx: Context, node: Node) -> Value:
    base, below = node.args
    name = base.text
    family, plain = cx.find(name + "_"), cx.find(name)
    if family and below.is_("group", "()") and below.args and below.args[0].kind in ("symbol", "number"):
        cx.presume(f"{quoted(node)} read as ${name}_{{{spelled(below.args[0])}}}$, not as an order statistic")
    if not (cx.known(name) or cx.known(name + "_")) and (standard := _kronecker(cx, node)):
        return standard
    if family and is_other_family(cx, family, below):
        name = namesake(name)
        family, plain = cx.find(name + "_"), None
    if family is None and re.fullmatch(r"\\bar\{.*\}", name) and below.is_("symbol", "n", "m", "N"):
        mean = barred(cx, name, name[5:-1]) if not plain else None
        if mean and mean.term.args[0].args[-1:] == (cx.value(below).term,):
            return mean
    if not (family or plain) and (inner := re.fullmatch(r"\\bar\{([A-GW])\}", name)) and cx.measuring:
        happens = replace(node, args=(replace(base, text=inner[1]), below))
        return Value(op("not", event(cx, cx.value(happens), happens).term), TRUTH)
    guessed_family = family is None or family.origin != "declared"
    if guessed_family and not cx.known(name) and (vector := _guessed_vector(cx, node, family is not None)):
        return entry_of(cx, vector, below, node)
    if not (family or plain or is_label(cx, below)) and (numbered := _numbered(cx, name)):
        return member(cx, numbered, [below], node)
    if not (family or plain) and (bold := _bold_vector(cx, node)):
        return entry_of(cx, bold, below, node)
    if plain and guessed_family and (plain.origin == "declared" or family is None):
        shape = plain.value.shape
        if shape.kind == "matrix" and (shape.is_vector or len(index_nodes(cx, below, 2)) == 2):
            is_entry = (plain.origin == "declared" or not shape.is_vector) and not is_time(below)
            if is_entry and not (shape.is_vector and _is_data_point(cx, node, family)):
                return entry_of(cx, plain.value, below, node)
        elif shape.kind == "matrix" and plain.origin == "declared" and below.is_("symbol", "i", "j"):
            ways = ("a row", "a row, stood up as a column", "a column")
            way = cx.choose(f"line of {name}", *(f"{quoted(node)} read as {what}" for what in ways))
            line, cx.presumed = line_of(cx, base, below, across=way < 2), True
            return Value(op("transpose", line.term), matrix(shape.size[1])) if way == 1 else line
        elif shape.kind == "pair" and below.is_("number", "1", "2"):
            return entry_of(cx, plain.value, below, node)
        elif shape.kind == "map" and plain.origin == "declared":
            if is_sequence(shape):
                return member(cx, plain, index_nodes(cx, below), node)
            if plain.variable is None and below.kind == "symbol" and is_capital(below.text):
                cx.note(f"{quoted(node)} read as ${name}$")
                return plain.value
    if family is None and name in IDENTITIES and plain is None and not _has_members(cx, node):
        side = size_of(cx, below.args[0] if below.kind in ("term", "list") else below)
        return Value(op("identity"), matrix(side, side))
    if family is None and name in (r"\mathbf{1}", r"\mathbf{0}"):
        return Value(op("constant_matrix", int(bare_letter(name))), matrix(size_of(cx, below)))
    whole = cx.find(_capital(name)) if family is None and _capital(name) != name else None
    if whole and len(index_nodes(cx, below)) == 2 and whole.value.shape.kind == "matrix":
        cx.note(f"{quoted(node)} read as an entry of ${whole.name}$")
        return entry_of(cx, whole.value, below, node)
    if family is None and (rows := _rows_of(cx, name)):
        return member(cx, rows, [below], node)
    indices = index_nodes(cx, below, family.subscripts if family else 0)
    is_name = is_label(cx, below) or _names_its_argument(cx, node)
    if family is None and is_name and not _is_indexed_elsewhere(cx, name, node):
        return symbol(cx, Node("symbol", spelled(node), (), node.span))
    if family and len(indices) != family.subscripts:
        has_entries = family.origin == "declared" or family.value.shape.parts[-1].is_vector
        if len(indices) == family.subscripts + 1 and has_entries:
            return entry_of(cx, member(cx, family, indices[:-1], node), indices[-1], node)
        if is_label(cx, below):
            return symbol(cx, Node("symbol", spelled(node), (), node.span))
        cx.presume(f"{quoted(node)} read as unrelated to the ${name}$ with another number of indices")
        name = namesake(name)
        family = cx.find(name + "_")
    return member(cx, family or _guess_family(cx, name + "_", indices, len(indices)), indices, node)


def _has_members(cx: Context, node: Node) -> bool:
    """The index set in `i \\in I_k`."""
    chains = (part for part in cx.parts if part.kind == "chain")
    return any(sign.is_("sign", r"\in") and side == node for part in chains for sign, side in pairwise(part.args))


def _kronecker(cx: Context, node: Node) -> Value | None:
    """`\\delta_{ij}`, and `e_i` where it must be a vector."""
    base, indices = node.args[0], index_nodes(cx, node.args[1])
    if base.text == r"\delta" and len(indices) == 2:
        cx.presume(f"{quoted(node)} read as Kronecker's delta")
        for index in indices:
            notice_index(cx, index, NUMBER, None)
        return Value(op("ind", op("eq", *(number(cx, index) for index in indices))))
    hinted = cx.hints.shapes.get("e_", map_shape(NUMBER, NUMBER)).parts[-1]
    if len(indices) != 1 or not (base.text == r"\mathbf{e}" or (base.text == "e" and hinted.is_vector)):
        return None
    cx.presume(f"{quoted(node)} read as a vector of the standard basis")
    side, row = cx.open_size(), fresh(REAL, "i")
    notice_index(cx, indices[0], NUMBER, None)
    return Value(entrywise(row, None, op("ind", op("eq", row, number(cx, indices[0])))), matrix(side))


def _is_data_point(cx: Context, node: Node, family: Entry | None) -> bool:
    """Beside a vector `x`, the `x_i` are its entries unless only vectors fit."""
    if bare_letter(node.args[0].text) != "x" or not node.args[1].is_("symbol", "i", "n"):
        return False
    if family and family.value.shape.parts[-1].is_vector:
        return True
    return cx.falls_back("data point", f"{quoted(node)} read as a vector of its own")


def _guessed_vector(cx: Context, node: Node, has_family: bool) -> Value | None:
    """The undeclared vector of which `w_j` is an entry, rather than one vector of many."""
    base, below = node.args
    whole = base.text in bare_letters(cx.root)
    if below.kind != "symbol" or not (whole or (cx.find(base.text) and not has_family)):
        return None
    is_coordinate = _is_coordinate(cx, node)
    if is_time(below) and not (is_coordinate and whole):
        return None
    is_usual = below.text == "j" or (below.text == "i" and (whole or bare_letter(base.text) != "x"))
    if sums_over(cx.parts, base.text) or not (is_coordinate or is_usual):
        return None
    value = cx.value(base)
    if is_coordinate:
        if value.shape == NUMBER and whole:
            cx.revise(value, cx.open_matrix(base.text, True))
        return value if value.shape.is_vector else None
    is_entry = value.shape.is_vector and not cx.falls_back(f"entry of {base.text}", f"{quoted(node)} read as a vector")
    return value if is_entry else None


def _numbered(cx: Context, name: str) -> Entry | None:
    """The family of `A_1, A_2, A_3`, which were declared one by one."""
    values = [entry.value for entry in takewhile(bool, (cx.known(f"{name}_{at}") for at in range(1, 10))) if entry]
    if len(values) < 3 or cx.known(name + "_0") or any(value.shape != values[0].shape for value in values):
        return None
    index, term = fresh(REAL, "i"), make("undefined", (), values[0].term.type)
    for at, value in reversed(list(enumerate(values, 1))):
        term = op("ite", op("eq", index, at), value.term, term)
    shape = map_shape(NUMBER, values[0].shape, op("range", 1, len(values)))
    return Entry(name + "_", Value(lam(index, term), shape), subscripts=1)


def _bold_vector(cx: Context, node: Node) -> Value | None:
    """The `\\mathbf{w}` of which a light `w_j` is an entry."""
    base, below = node.args
    bold = Node("symbol", rf"\mathbf{{{base.text}}}", (), base.span)
    if not (below.is_("symbol", "i", "j", "k") and (cx.find(bold.text) or bold in cx.parts)):
        return None
    value = cx.value(bold)
    if not value.shape.is_vector or cx.falls_back(f"entry of {bold.text}", f"{quoted(node)} read as a vector"):
        return None
    cx.note(f"{quoted(node)} read as an entry of {quoted(bold)}")
    return value


def _is_coordinate(cx: Context, node: Node) -> bool:
    """Whether the formula takes a partial derivative in a subscripted form of this letter."""
    return any(
        sign.is_("name", r"\partial") and variable.kind == "sub" and variable.args[0] == node.args[0]
        for part in cx.parts
        if part.kind == "product"
        for sign, variable in pairwise(part.args)
    )


def _capital(name: str) -> str:
    return name.upper() if len(name) == 1 else re.sub(r"\{(\w)\}", lambda found: found[0].upper(), name)


def namesake(letter: str) -> str:
    """The name of a second family with the same letter: `L_D` beside `L_S`."""
    return f"{{{letter}}}"


def is_other_family(cx: Context, family: Entry, index: Node) -> bool:
    """Whether the index is of a kind that the family cannot take."""
    found = cx.known(index.text) if index.kind == "symbol" else None
    if found is None or family.value.shape.kind != "map":
        return False
    kinds = {found.value.shape.kind, family.value.shape.parts[0].kind}
    return len(kinds) == 2 and "distribution" in kinds


def is_label(cx: Context, below: Node) -> bool:
    """Whether a subscript only names the symbol, as in `c_1` or `L_D`."""
    return all(
        part.kind in ("number", "name") or (part.kind == "symbol" and not cx.known(part.text) and _only_names(cx, part))
        for part in below.items
    )


def _only_names(cx: Context, letter: Node) -> bool:
    if is_capital(letter.text):
        return letter.text not in "TNK"
    as_script = sum(
        part.kind == "sub" and part.args[0].kind == "symbol" and part.args[1] == letter for part in cx.parts
    )
    return not is_usual_index(letter.text) and as_script == cx.parts.count(letter)


def _names_its_argument(cx: Context, node: Node) -> bool:
    """The density `f_x(x)`."""
    below = node.args[1]
    if below.kind != "symbol" or below.text in "ijklmnrst":
        return False
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    return any(head == node and after.is_("group", "()") and after.args == (below,) for head, after in pairs)


def _is_indexed_elsewhere(cx: Context, name: str, node: Node) -> bool:
    others = (part for part in cx.parts if part.kind == "sub" and part.args[0].is_("symbol", name) and part != node)
    return any(not (is_label(cx, part.args[1]) or _names_its_argument(cx, part)) for part in others)


def _rows_of(cx: Context, name: str) -> Entry | None:
    """Undeclared `x_i` beside a data matrix `X` are its rows, or its columns if it is d×n."""
    data = cx.known(_capital(name))
    if data is None or data.name == name or data.value.shape.kind != "matrix" or data.value.shape.is_vector:
        return None
    rows, columns = data.value.shape.size
    across = columns.name[:1] in ("n", "m", "N") and rows.name[:1] not in ("n", "m", "N")
    ways = [f"${name}_i$ read as {line} $i$ of ${data.name}$" for line in ("row", "column")[:: -1 if across else 1]]
    is_data = bare_letter(data.name) == "X" and rows is not columns
    way = 0 if is_data else cx.choose(f"lines of {data.name}", *ways, remote=True)
    across ^= bool(way)
    cx.note(ways[way])
    return Entry(name + "_", lines_of(data.value, across=not across), subscripts=1)


def _guess_family(cx: Context, key: str, indices: list[Node], subscripts: int) -> Entry:
    letter = key.rstrip("_^")
    relative = cx.find(letter[1:-1] if letter.startswith("{") else letter)
    shape = (
        relative.value.shape
        if relative and relative.value.shape.kind in ("matrix", "set", "distribution")
        else likely_shape(cx, letter)
    )
    for index in reversed(indices):
        found = cx.find(index.text) if index.kind == "symbol" else None
        shape = map_shape(found.value.shape if found else NUMBER, shape)
    return cx.guess(key, shape, subscripts)
