"""Things written item by item: sets, tuples, matrices, and functions by cases or by a formula."""

from collections import Counter
from dataclasses import replace

from ....terms import ONE, REAL, ZERO, Term, beta, fresh, lam, make, num, op
from ..parse.ellipses import (
    Progression,
    counts_from,
    has_dots,
    one_changed,
    range_ends,
    runs_and_items,
    whole_run,
    with_indices_apart,
)
from ..parse.numerals import evaluated
from ..patterns import bound_by, clauses, is_subject, names, quoted, subjects, tuple_items
from ..shapes import NUMBER, TRUTH, Value, integers_from, map_shape, matrix, set_shape
from ..syntax import Misfit, Node, Unread, branch, listed, quantified, spelled
from .algebra import Operand, negative, transpose
from .binders import Binder, bind
from .coercion import (
    NOTHING,
    alike,
    as_columns,
    as_rows,
    as_vector,
    by_rows,
    entrywise,
    fit,
    for_unknown,
    number,
    paired,
    suspect_matrix,
    truth,
)
from .context import Context
from .functions import is_statement

EMPTY = Value(make("empty", (), set_shape(NOTHING).type), set_shape(NOTHING))


def braces(cx: Context, node: Node) -> Value:
    if not node.args:
        return EMPTY
    inner = node.args[0]
    if functions := _functions_by_formula(inner):
        return indexed(cx, *functions, None, as_set=True)
    if inner.is_("infix", ":", r"\mid"):
        return _builder(cx, *inner.args)
    if is_statement(inner):
        parts = [truth(cx, item) for item in inner.items]
        return Value(op("and", *parts) if len(parts) > 1 else parts[0], TRUTH)
    if (least := counts_from(inner.items)) is not None:
        return Value(integers_from(least), set_shape(NUMBER))
    if ends := range_ends(inner.items):
        return Value(op("range", *(number(cx, end) for end in ends)), set_shape(NUMBER))
    sets: list[Value] = []
    items: list[tuple[Value, Node]] = []
    for item in runs_and_items(inner.items):
        if isinstance(item, Progression):
            sets.append(indexed(cx, item.general, item.pattern, None, as_set=True))
        elif item.kind == "sum" and len(item.args) == 2 and item.args[0].text == r"\pm":
            value = Value(number(cx, item.args[1]))
            items += [(negative(value), item), (value, item)]
        else:
            items.append((cx.value(item), item))
    if items:
        shape = items[0][0].shape
        sets.insert(
            0,
            Value(
                op("listed", *(for_unknown(cx, fit(cx, value, shape, item)) for value, item in items)), set_shape(shape)
            ),
        )
    result = sets[0]
    for other in sets[1:]:
        result = Value(op("union", result.term, fit(cx, other, result.shape, node).term), result.shape)
    return result


def _functions_by_formula(inner: Node) -> tuple[Node, Node] | None:
    """`\\{h_w(x) = w^T x : w \\in W\\}` as the general function and the pattern that its parameter runs over."""
    first, *rest = inner.args if inner.kind == "list" or inner.is_("infix", ":", r"\mid") else (inner,)
    if not (rest and first.kind == "chain" and len(first.args) == 3 and first.args[1].text in ("=", ":=")):
        return None
    call, _, body = first.args
    if call.kind != "product" or len(call.args) != 2 or not (call.args[1].is_("group", "()") and call.args[1].args):
        return None
    point, pattern = call.args[1].args[0], listed(rest)
    bound = set(bound_by(pattern))
    own = bound.isdisjoint(names(point)) and (inner.kind == "infix" or bound & set(names(call)))
    return (branch("infix", r"\mapsto", point, body), pattern) if point.kind == "symbol" and bound and own else None


def _builder(cx: Context, head: Node, condition: Node) -> Value:
    if head.is_("symbol", r"\omega") or (head.kind == "chain" and head.args[0].is_("symbol", r"\omega")):
        return Value(truth(cx, condition), TRUTH)
    simple = head.kind == "symbol" or (head.kind == "chain" and is_subject(head.args[0]))
    ranged = all(clause.kind == "chain" and clause.args[1].text == r"\in" for clause in clauses(condition)[:1])
    if tuple_items(head) and all(item.kind == "symbol" for item in tuple_items(head)) and not ranged:
        return _tuples_such_that(cx, head, condition)
    if not simple:
        return indexed(cx, head, condition, None, as_set=True)
    with cx.nested():
        if head.kind == "chain":
            binder = bind(cx, head, [condition])
            own = subjects(head)
            binder.conditions += [
                truth(cx, _for_each_entry(cx, clause, own, condition)) for clause in clauses(condition)
            ]
        else:
            binder = bind(cx, branch("infix", ":", head, condition), [])
    if len(binder.variables) > 1:
        (variable, domain), others = binder.variables[0], replace(binder, variables=binder.variables[1:])
        binder = Binder([(variable, domain)], [others.quantify("exists", op("true"))])
    variable, whole = binder.ranges()[0]
    return Value(whole, set_shape(variable.shape, binder.variables[0][1]))


def _for_each_entry(cx: Context, clause: Node, own: list[str], condition: Node) -> Node:
    """In `\\{w : w_i \\ge 0\\}`, an index that stands nowhere else means every entry."""
    inside = Counter(part.text for part in condition.walk())
    everywhere = Counter(part.text for part in cx.parts)
    indices = {
        part.args[1].text: part.args[1]
        for part in clause.walk()
        if part.kind == "sub" and part.args[0].is_("symbol", *own, "") and part.args[1].is_("symbol", *"ijk")
    }
    free = [name for name in names(clause) if name in indices and not cx.known(name)]
    return quantified(r"\forall", [indices[name] for name in free if inside[name] == everywhere[name]], clause)


def _tuples_such_that(cx: Context, head: Node, condition: Node) -> Value:
    with cx.nested():
        parts = [cx.bind_fresh(spelled(item), None) for item in tuple_items(head)]
        holds = [truth(cx, clause) for clause in clauses(condition)]
    ((point, whole),) = Binder([(part, part.shape.everything) for part in parts], holds).joined().ranges()
    return Value(whole, set_shape(point.shape))


def indexed(cx: Context, item: Node, pattern: Node, upper: Node | None, as_set: bool) -> Value:
    """`\\{t_i\\}_{i \\in A}`, or the tuple `(t_i)_{i \\in A}`."""
    with cx.nested():
        binder = bind(cx, pattern, [item], upper=upper)
        value = cx.value(item)
    *outer, (variable, domain) = binder.ranges()
    if not as_set:
        if outer:
            raise Unread("a tuple with several indices is not read", pattern.span)
        return Value(
            op("restrict", domain, lam(variable.term, value.term)), map_shape(variable.shape, value.shape, domain)
        )
    term = domain if value.term is variable.term else op("image", domain, lam(variable.term, value.term))
    return Value(Binder(outer).fold("big_union", term), set_shape(value.shape))


def tuple_of(cx: Context, items: tuple[Node, ...], node: Node) -> Value:
    if not has_dots(items):
        return paired([cx.value(item) for item in items])
    if (
        len(shown := {item for item in items if item.kind != "dots"}) == 1
        and items[0] == items[-1]
        and evaluated(items[0], {}) is not None
    ):
        return Value(op("constant_matrix", number(cx, shown.pop())), matrix(cx.open_size()))
    if changed := one_changed(items):
        members_run, place, item = changed
        whole = indexed(cx, members_run.general, members_run.pattern, None, as_set=False)
        (places, members), index = whole.term.args, fresh(REAL, "j")
        new = fit(cx, cx.value(item), whole.shape.parts[1], item).term
        member = op("ite", op("eq", index, number(cx, place)), new, beta(members, index))
        return Value(op("restrict", places, lam(index, member)), whole.shape)
    run, *others = runs_and_items(items)
    if others or not isinstance(run, Progression):
        raise Unread("a tuple with dots must follow one rule throughout", node.span)
    return indexed(cx, run.general, run.pattern, None, as_set=False)


def matrix_by_rows(cx: Context, node: Node) -> Value:
    rows = [row.args for row in node.args]
    if len(rows) > 2 and has_dots(rows[0]) and any(row[0].kind == "dots" for row in rows):
        return _by_general_entry(cx, rows, node)
    if len({len(row) for row in rows}) > 1:
        raise Unread("the rows of the matrix have different lengths", node.span)
    cells = tuple(cell for row in rows for cell in row)
    if has_dots(cells) and 1 in (len(rows), len(rows[0])):
        return _in_a_line(cx, tuple_of(cx, cells, node), node, across=len(rows) == 1)
    if node.text == "pmatrix" and len(rows) == len(cells) == 2 and _may_count(*cells):
        ways = [f"two entries in round brackets read as {what}" for what in ("a vector", "a binomial coefficient")]
        if cx.choose("binomial", *ways, remote={*"nmN"}.isdisjoint(names(cells[0]))):
            return Value(op("binom", *(number(cx, cell) for cell in cells)))
    values = [[(cx.value(cell), cell) for cell in row] for row in rows]
    if any(value.shape.kind == "matrix" for row in values for value, _ in row):
        return _of_blocks(cx, values)
    return by_rows([[fit(cx, value, NUMBER, cell).term for value, cell in row] for row in values])


def _of_blocks(cx: Context, cells: list[list[Operand]]) -> Value:
    """A 0 has the size that its row and its column leave, and any other number is one entry."""
    cx.presumed = True  # a text may lay its blocks out otherwise
    heights, widths = [cx.open_size() for _ in cells], [cx.open_size() for _ in cells[0]]
    rows = []
    for row, height in zip(cells, heights, strict=True):
        blocks = []
        for (value, cell), width in zip(row, widths, strict=True):
            if value.shape == NUMBER and value.term is not ZERO:
                suspect_matrix(cx, cell, vector=len(widths) == 1)
                if not (cx.same_size(height, ONE) and cx.same_size(width, ONE)):
                    raise Misfit(f"{quoted(cell)} is a number, and its place is a larger block", cell.span)
            blocks.append(fit(cx, value, matrix(height, width), cell).term)
        rows.append(_joined("beside", blocks, widths))
    return Value(_joined("stacked", rows, heights), matrix(_total(cx, heights), _total(cx, widths)))


def _joined(joint: str, blocks: list[Term], sizes: list[Term]) -> Term:
    return op(joint, blocks[0], _joined(joint, blocks[1:], sizes[1:]), sizes[0]) if blocks[1:] else blocks[0]


def _total(cx: Context, sizes: list[Term]) -> Term:
    known = [cx.size(size) for size in sizes]
    if all(size.op == "num" for size in known):
        return num(sum(size.value for size in known))
    return op("add", *known) if known[1:] else known[0]


def _may_count(top: Node, bottom: Node) -> bool:
    """Whether they may be the two numbers of a binomial coefficient."""
    values = [evaluated(cell, {}) for cell in (top, bottom)]
    if values[0] is not None and values[1] is not None:
        return values[0] >= values[1] >= 0 and top.text.isdigit() and bottom.text.isdigit()
    return not {*"nmNk"}.isdisjoint(names(top)) or (top.text.isdigit() and bottom.is_("symbol", *"ijkr"))


def _by_general_entry(cx: Context, rows: list[tuple[Node, ...]], node: Node) -> Value:
    """A matrix with dots across and down."""
    runs = [None if row[0].kind == "dots" else whole_run([*map(with_indices_apart, row)]) for row in rows]
    if not any(runs):
        raise Unread("the rule behind the dots is not clear", node.span)
    across, *others = filter(None, runs)
    down = whole_run([run.general if run else row[0] for run, row in zip(runs, rows, strict=True)])
    if any((run.index, run.last) != (across.index, across.last) for run in others):
        raise Unread("the rule behind the dots is not clear", node.span)
    with cx.nested():
        row, column = (cx.bind_fresh(run.index.text, NUMBER).term for run in (down, across))
        term = entrywise(row, column, number(cx, down.general))
    return Value(term, matrix(number(cx, down.last), number(cx, across.last)))


def _in_a_line(cx: Context, items: Value, node: Node, across: bool) -> Value:
    vector = items if items.shape.is_vector else as_vector(items)
    whole = (vector and transpose(cx, vector, node)) or as_columns(items) if across else vector or as_rows(items)
    if whole is None:
        raise Misfit("block matrices are not in the language", node.span)
    return whole


def cases(cx: Context, node: Node) -> Value:
    result: Value | None = None
    values = [cx.value(row.args[0]) for row in node.args]
    shape = next((value.shape for value in values if value.shape.kind == "matrix"), None)
    for row, value in zip(reversed(node.args), reversed(values), strict=True):
        if shape and value.term is ZERO:
            value = Value(op("constant_matrix", 0), shape)
        if len(row.args) == 1 and result is not None:
            raise Unread("a case other than the last has no condition", row.span)
        if len(row.args) == 2:
            value, other = alike(
                cx,
                value,
                result or Value(make("undefined", (), value.term.type), value.shape),
                (row.args[0], node.args[-1].args[0]),
                "cases of one thing",
            )
            conditions = [truth(cx, clause) for clause in clauses(row.args[1])]
            value = Value(
                op("ite", op("and", *conditions) if len(conditions) > 1 else conditions[0], value.term, other.term),
                value.shape,
            )
        result = value
    assert result is not None
    return result


def mapping(cx: Context, node: Node) -> Value:
    """`x \\mapsto t`, or `x \\in A \\mapsto t`."""
    pattern, body = node.args
    with cx.nested():
        binder = bind(cx, pattern, [body])
        value = cx.value(body)
    for variable, domain in reversed(binder.ranges()):
        value = Value(lam(variable.term, value.term), map_shape(variable.shape, value.shape, domain))
    return value
