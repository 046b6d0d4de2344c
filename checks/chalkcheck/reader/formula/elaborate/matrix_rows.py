r"""A matrix and the family of its rows or columns: "the matrix $X$ with rows $x_1^T, \dots, x_n^T$"."""

from dataclasses import replace

from ....terms import TRUE, Term, named, op
from ..parse.ellipses import Progression, runs_and_items
from ..patterns import is_letter, peel, quoted
from ..scope import Entry
from ..shapes import Value, matrix
from ..syntax import Node, Unread
from .algebra import matrix_of
from .coercion import as_columns, length_of, lines_of, number
from .context import Context


def has_lines(cx: Context, subject: Node, items: Node, across: bool) -> Term:
    """Whichever of the matrix and the family is new becomes a name for the other; else it is a fact about both."""
    first, *others = runs_and_items(items.items)
    line = first.general if isinstance(first, Progression) else first
    transposed = line.kind == "sup" and line.args[1].text in ("T", r"\top")
    line = line.args[0] if transposed else line
    if (
        others
        or not is_letter(line)
        or len(peel(line)[1]) != 1
        or (isinstance(first, Progression) and first.first.text != "1")
    ):
        raise Unread(f"{quoted(items)} is not one family of vectors", items.span)
    key = peel(line)[0].text + ("_" if line.kind == "sub" else "^")
    family, own = cx.known(key), cx.known(subject.text)
    count = number(cx, first.last) if isinstance(first, Progression) else length_of(family.value) if family else None
    made = None
    if family and count:
        made = as_columns(replace(family.value, shape=replace(family.value.shape, domain=op("range", 1, count))))
    if family and not made:
        raise Unread(f"{quoted(line)} is not declared as a vector for each index up to some number", items.span)
    if made and across:
        made = Value(op("transpose", made.term), matrix(*made.shape.size[::-1]))
    if made and subject.kind == "symbol" and not (own and own.settled):
        cx.aliases.append(Entry(subject.text, Value(named(subject.text, made.term), made.shape)))
        return TRUE
    whole = matrix_of(cx, subject, vector=False)
    fits = whole.shape.kind == "matrix" and (not count or cx.same_size(count, whole.shape.size[not across]))
    if not fits or (made and not cx.same_shape(made.shape, whole.shape)):
        raise Unread(f"{quoted(items)} do not fit the size of {quoted(subject)}", items.span)
    if made is None:
        settled = transposed or not across  # "rows $x_i$" may be meant as row vectors
        cx.aliases.append(Entry(key, lines_of(whole, across), subscripts=int(line.kind == "sub"), settled=settled))
        return TRUE
    return op("mat_eq", whole.term, made.term, *whole.shape.size)
