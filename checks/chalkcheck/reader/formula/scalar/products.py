"""Factors side by side, among which functions and operators take what follows them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from ....scalar.expressions import INDICES, ONE_LAW, SLOT, Expr, derivative, letter, multiplied, number, written
from ..patterns import bound_by, is_letter, names, peel, script
from ..syntax import Node, branch, spelled
from .operands import Operands, content_of, factors_of, head_of, holds_arguments, opaque

Taken = tuple[Expr, Sequence[Node]]  # a factor, and the nodes after it

_MOST_NODES = 600
_TIMES = (r"\cdot", "*", r"\times", r"\odot")
# The trace and the determinant of one number are that number.
_FUNCTIONS = {rf"\{name}": name for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh")}
_FUNCTIONS |= {r"\ln": "log", r"\mathrm{abs}": "abs", r"\mathrm{tr}": "trace", r"\det": "determinant"}
_FUNCTIONS[r"\mathrm{erf}"] = "erf"
_OPTIMA = {r"\max": "max", r"\sup": "max", r"\min": "min", r"\inf": "min", r"\argmin": "argmin", r"\argmax": "argmax"}
_MOMENTS = {r"\mathbb{E}": 1, r"\mathbf{E}": 1, "E": 1, r"\mathrm{Var}": 2, r"\mathrm{Cov}": 2}
_USUAL_FUNCTIONS = frozenset(("f", "g", "h", r"\ell", r"\phi", r"\psi", r"\varphi", r"\Phi", r"\Gamma"))
_WORD = re.compile(r"\\mathrm\{\w\w")


def read_as_numbers(link: Node, called: Collection[str]) -> list[Expr]:
    """The likeliest reading of a link or an expression, and its rival if it has one. `called` are known functions."""
    if len(list(link.walk())) > _MOST_NODES:
        return []
    first = _Products(link, called, other_way=False)
    found = [first.whole()]
    return [*found, _Products(link, called, other_way=True).whole()] if first.is_ambiguous else found


class _Products(Operands):
    def __init__(self, root: Node, called: Collection[str], *, other_way: bool) -> None:
        super().__init__(called, other_way=other_way)
        self._root = root
        pairs = (pair for part in root.walk() if part.kind == "product" for pair in pairwise(part.args))
        heads = {id(peel(head)[0]) for head, after in pairs if content_of(after)}
        self._alone = {part.text for part in root.walk() if part.kind == "symbol" and id(part) not in heads}

    def whole(self) -> Expr:
        root = self._root
        if root.kind != "chain":
            return self.read(root)
        sign = root.args[1].text
        return written("relation", f"§ {sign} §", *map(self.read, root.args[::2]), name=sign)

    def product(self, factors: Sequence[Node]) -> Expr:
        signs = {one.text for one in factors if one.kind == "sign"}
        may_be_crossed = {r"\cdot", r"\times"} <= signs
        if may_be_crossed or not signs <= {*_TIMES, "/"} or any(one.kind == "dots" for one in factors):
            return opaque(*factors)
        parts: list[Expr] = []
        while factors:
            first, *rest = factors
            if first.is_("sign", "/") and parts and rest:
                end = next((at for at, one in enumerate(rest) if one.kind == "sign"), len(rest))
                bottom, left = self._next(rest[:end])
                if left and self.prefers_the_usual():
                    bottom, left = self.product(rest[:end]), []
                parts, factors = [written("div", "§ / §", multiplied(parts), bottom)], [*left, *rest[end:]]
            elif first.kind == "sign" and rest:
                factors = rest
            else:
                part, factors = self._next(factors)
                parts.append(part)
        return multiplied(parts)

    def _next(self, factors: Sequence[Node]) -> Taken:
        first, *rest = factors
        core = peel(first)[0]
        if core.is_("apply", r"\frac") and (found := self._leibniz(first, rest)):
            return found
        if not rest or core.kind not in ("name", "symbol"):
            return self.operand(first), rest
        if core.text in _MOMENTS and (found := self._moment(first, rest)):
            return found
        if take := _PREFIXES.get(core.text):
            return take(self, first, rest) or (opaque(*factors), [])
        if core.kind == "name" and core.text not in (r"\mathrm{e}", r"\infty"):
            return opaque(first, rest[0]), rest[1:]
        if self._is_called(first, rest[0]):
            return self._call(first, rest[0]), rest[1:]
        return self.operand(first), rest

    def _is_called(self, head: Node, bracket: Node) -> bool:
        name, inner = head_of(head), content_of(bracket)
        if not name or inner is None or (script(head, "sup") and not is_letter(head) and name in self._alone):
            return False
        if holds_arguments(bracket):
            return name != "e"
        if name in self._alone or name in names(inner):
            return False
        is_likely = name in self.called or name in _USUAL_FUNCTIONS or bool(_WORD.match(name))
        is_likely = is_likely or (inner.kind != "sum" and not peel(bracket)[1] and not script(head, "sup"))
        return is_likely and self.prefers_the_usual()

    def _call(self, head: Node, bracket: Node) -> Expr:
        inner = content_of(bracket)
        assert inner
        is_given = inner.is_("infix", r"\mid")
        groups = [side.items for side in inner.args] if is_given else [inner.items]
        form = "(" + r" \mid ".join(", ".join("§" * len(group)) for group in groups) + ")"
        atom, layers = self.atom(head, [item for group in groups for item in group], form)
        order = len(atom.name) - len(atom.name.replace("'", ""))
        if order and len(atom.shown) == 1:
            atom = _slope(Expr("atom", atom.name.replace("'", ""), atom.args, atom.pieces), order, atom.pieces)
        return self.scripted(self.scripted(atom, peel(bracket)[1]), layers)

    def _operand_of(self, rest: Sequence[Node]) -> Taken:
        """What a function or a mean is applied to: a bracket, or else the factors up to the next function or sign."""
        stops = (at for at, one in enumerate(rest) if at and (one.kind == "sign" or peel(one)[0].kind == "name"))
        run = rest[: next(stops, len(rest))] if peel(rest[0])[0].kind != "name" else rest
        first, left = self._next(run)
        if left and not content_of(rest[0]) and self.prefers_the_usual():
            return self.product(run), rest[len(run) :]
        return first, [*left, *rest[len(run) :]]

    def function(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        core, layers = peel(head)
        name, outer = _FUNCTIONS[core.text], list[Node]()
        if any(layer.kind != "sub" and not layer.args[-1].is_("number") for layer in layers):
            return None  # it may be applied twice, or inverted
        if content_of(rest[0]) and peel(rest[0])[1] and (name != "log" or not self.prefers_the_usual()):
            bracket, outer = peel(rest[0])
            rest = [bracket, *rest[1:]]
        operand, left = self._operand_of(rest)
        base = self.read(layers.pop(0).args[1]) if name == "log" and layers and layers[0].kind == "sub" else None
        form = f"{core.text}_{{{base}}} §" if base else f"{core.text} §"
        base = base or (number(2) if core.text == r"\log" and not self.prefers_the_usual() else None)
        value = written("function", form, operand, *filter(None, [base]), name=name)
        return self.scripted(value, [*outer, *layers]), left

    def _moment(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        core, (bracket, outer), inner = peel(head)[0], peel(rest[0]), content_of(rest[0])
        is_error_function = inner and bracket.text == "()" and not any(name[:1].isupper() for name in names(inner))
        if core.text == "E" and (is_error_function or (inner is None and not bracket.is_("group", "||"))):
            return None
        below = script(head, "sub")
        name, form = (
            ONE_LAW + (spelled(below) if below else ""),
            core.text + (f"_{{{spelled(below)}}}" if below else ""),
        )
        if inner is None:
            operand, left = self._operand_of(rest)
            operands, form = [operand], f"{form} §"
        else:
            inner, given = inner.args if inner.is_("infix", r"\mid") else (inner, None)
            operands, left, condition = list(map(self.read, inner.items)), rest[1:], spelled(given) if given else ""
            form += "[" + ", ".join("§" * len(operands)) + (rf" \mid {condition}]" if given else "]")
            name += condition
        if len(operands) > _MOMENTS[core.text]:
            return None
        value = written("mean" if _MOMENTS[core.text] == 1 else "covariance", form, *operands, name=name)
        layers = [*(outer if inner else ()), *(layer for layer in peel(head)[1] if layer.kind == "sup")]
        return self.scripted(value, layers), left

    def big_operator(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        core, below, above = peel(head)[0], script(head, "sub"), script(head, "sup")
        if len(peel(head)[1]) > bool(below) + (bool(above) and core.text in (r"\sum", r"\prod")):
            return None
        if not below and core.text in (r"\max", r"\min") and (inner := content_of(rest[0])) and inner.kind == "list":
            form = core.text + "(" + ", ".join("§" * len(inner.args)) + ")"
            value = written("function", form, *map(self.read, inner.args), name=_OPTIMA[core.text])
            return self.scripted(value, peel(rest[0])[1]), rest[1:]
        end = next((at for at, one in enumerate(rest) if one.is_("sign", "/") and _is_sum(rest[at + 1 :])), len(rest))
        body, form = self.product(rest[:end]), f"{spelled(head)} §"
        first = below.args[0] if below and below.kind == "chain" and len(below.args) == 3 else below
        if core.text in (r"\sum", r"\prod"):
            index = self.read(first) if first else _index_in(body)
            start = below.args[2] if below and below is not first and below.args[1].text == "=" else None
            if index.is_letter and (below is first or (start and above)):
                limits = [self.read(start) if start else number(1), self.read(above)] if above else []
                return written(core.text[1:], form, body, index, *limits), rest[end:]
        if core.text == r"\prod":
            return None
        op = _OPTIMA.get(core.text, "total")
        bound = [self.read(one) for one in (first.items if first else ()) if is_letter(one)]
        if op == "total" and below is first and len(bound) == len(first.items if first else ()) > 0 and not above:
            for at, one in enumerate(bound, 1):  # each letter has a range of its own
                body = written(op, form if at == len(bound) else "§", body, one, name=f"{core.text} {one.key}")
            return body, rest[end:]
        bound = bound or [letter(name) for name in (bound_by(below) if below else ())]
        name = f"{op.removeprefix('arg') if op == 'total' else ''} {spelled(below) if below else ''}"
        name += core.text + (spelled(above) if above else "") if op == "total" else ""
        return (written(op, form, body, *bound, name=name), rest[end:]) if bound else None

    def integral(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        opened, end = 1, len(rest)
        for at, one in enumerate(rest[:-1]):
            opened += peel(one)[0].is_("name", r"\int") - one.is_("symbol", "d")
            if not opened:
                end = at
                break
        after, limits = rest[end + 1 :], [script(head, "sub"), script(head, "sup")]
        length = 1 + (len(after) > 1 and holds_arguments(after[1]))
        measure, left = [one for one in after[:length] if one.kind != "sign"], after[length:]
        variable = content_of(measure[-1]) if length > 1 else measure[0] if measure else None
        body = self.product(rest[:end]) if end else number(1, " ")
        differential = "".join(rf" \, d {spelled(branch('product', '', *measure))}" for _ in measure[:1])
        form, name = f"{spelled(head)} §{differential}", spelled(head) + differential
        if variable and not is_letter(variable):
            return None
        if variable and length == 1 and all(limits):
            ends = [self.read(one) for one in limits if one]
            return written("integral", form, body, self.read(variable), *ends, name=name), left
        if variable and any(part.key == self.read(variable).key for part in body.parts):
            return written("total", form, body, self.read(variable), name=name), left
        return written("mul", "§", written("mean", form, body, name=name), letter(f"size {name}")), left

    def gradient(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        below, above = script(head, "sub"), script(head, "sup")
        order, (body, left) = 2 if above and above.text == "2" else 1, self._next(rest)
        if left and content_of(rest[0]) and peel(rest[0])[1] and self.prefers_the_usual():  # `\nabla (x - m)^T A x`
            body, left = self.product(rest), []
        outer: list[Expr] = []
        while body.op in ("same", "pow") and not content_of(rest[0]):  # in `\nabla f(x)^T` the gradient is transposed
            outer, body = [body, *outer], body.args[0]
        variable, form = self.read(below) if below else None, f"{spelled(head)} §"
        point = body.args[0] if body.op == "atom" and len(body.shown) == 1 else None
        if variable and point and variable.name in INDICES and point.is_letter and point.name != variable.name:
            variable = Expr("atom", point.name + "_", (variable,), (f"{point}_{variable}",))
        letters = {part.key: part for part in body.parts if part.is_letter}
        if point and not variable:
            value = _slope(body, order, (f"{spelled(head)} {body.pieces[0]}", body.pieces[1]))
        elif variable or (len(letters) == 1 and body.op != "atom"):
            value = _derivatives(form, body, [variable or letters.popitem()[1]] * order)
        else:
            value = written("atom", form, body, name=spelled(head))
        for layer in outer:
            value = layer.with_arg(0, value)
        return value, left

    def _leibniz(self, head: Node, rest: Sequence[Node]) -> Taken | None:
        fraction, layers = peel(head)
        top, bottom = map(factors_of, fraction.args)
        if top[0].kind == "sum" and len(top[0].args) == 4 and _is_differential(top[0].args[1]):  # `\partial -\log p`
            top = [top[0].args[1], branch("sum", "", *top[0].args[2:])]
        starts = [at for at, one in enumerate(bottom) if _is_differential(one)]
        if not (_is_differential(top[0]) and starts[:1] == [0] and bottom[1:]):
            return None
        order, variables = script(top[0], "sup"), []
        for start, end in pairwise([*starts, len(bottom)]):
            part = self.product(bottom[start + 1 : end] or bottom)
            is_repeated = order and part.op == "pow" and str(part.args[1]) == order.text == "2"
            variables += [part.args[0]] * 2 if is_repeated else [part]
        sign, below = spelled(top[0]), spelled(fraction.args[1])
        if top[1:]:
            inner = content_of(rest[0]) if rest else None
            is_at_its_point = inner is not None and any(self.read(inner).key == one.key for one in variables)
            value = _derivatives(rf"\frac{{{sign} §}}{{{below}}}", self.product(top[1:]), variables)
            return self.scripted(value, layers), rest[is_at_its_point:]
        if not rest:
            return None
        body, left = self._next(rest)
        if left and (content_of(rest[0]) is None) == self.prefers_the_usual():
            body, left = self.product(rest), []
        return _derivatives(rf"\frac{{{sign}}}{{{below}}} §", body, variables), left


_PREFIXES: dict[str, Callable[[_Products, Node, Sequence[Node]], Taken | None]] = {
    **dict.fromkeys(_FUNCTIONS, _Products.function),
    **dict.fromkeys((r"\sum", r"\prod", r"\lim", *_OPTIMA), _Products.big_operator),
    r"\int": _Products.integral,
    r"\nabla": _Products.gradient,
}


def _derivatives(form: str, body: Expr, variables: Sequence[Expr]) -> Expr:
    for variable in variables[1:]:
        body = written("derivative", "§", body, variable)
    return written("derivative", form, body, variables[0])


def _slope(call: Expr, order: int, pieces: tuple[str, ...]) -> Expr:
    """`f'(u)` is the derivative of `f` in a letter of its own, at the value of `u`."""
    point = letter(SLOT)
    lower = call.with_arg(0, point)
    if order > 1:
        lower = _slope(lower, order - 1, lower.pieces)
    whole = Expr("atom", call.name + "'" * order, call.args, pieces)
    return written("let", "§", whole, derivative(lower, point), point)


def _is_differential(node: Node) -> bool:
    return peel(node)[0].text in (r"\partial", "d")


def _is_sum(factors: Sequence[Node]) -> bool:
    return any(peel(one)[0].is_("name", r"\sum") for one in factors[:1])


def _index_in(body: Expr) -> Expr:
    scripts = (part for atom in body.parts if atom.op == "atom" for part in atom.hidden)
    return next((one for one in scripts if one.is_letter and one.name in INDICES), letter("i"))
