"""Steps that people take, right and wrong alike. Which is which is for the prover and the evaluator to say."""

from collections.abc import Iterator
from random import Random

from chalkcheck.terms import MATRIX, ONE, REAL, Term, beta, eq, fresh, lam, le, num, op

_BINDERS = ("sum", "prod", "max_over", "min_over", "expect", "variance")


def rewritten(term: Term, random: Random) -> Term:
    """The term with one step taken somewhere in it."""
    if term.op == "lambda":
        point = fresh(term.type.args[0])
        return lam(point, rewritten(beta(term, point), random), term.name)
    places = [place for place, part in enumerate(term.args) if part.args and _may_change(term, place)]
    steps = list(_steps(term))
    if places and (not steps or random.random() < 0.4):
        place = random.choice(places)
        return term.with_args((*term.args[:place], rewritten(term.args[place], random), *term.args[place + 1 :]))
    return random.choice(steps) if steps else term


def _may_change(term: Term, place: int) -> bool:
    part = term.args[place]
    if term.op in ("apply", "derivative", "gradient") or (term.op == "pow" and place):
        return False
    return part.type in (REAL, MATRIX) or part.op == "lambda" or term.op == "ind"


def _steps(term: Term) -> Iterator[Term]:
    if term.op in _BINDERS:
        yield from _on_binders(term)
    elif term.type is MATRIX or any(part.type is MATRIX for part in term.args):
        yield from _on_matrices(term)
    elif term.op in ("prob", "cond_prob", "card"):
        yield from _on_measures(term)
    elif term.op == "derivative":
        yield _slope(term.args[0], term.args[1])
    else:
        yield from _on_numbers(term)


def _on_numbers(term: Term) -> Iterator[Term]:
    a, b = (*term.args, term, term)[:2]
    match term.op, a.op:
        case "add", _:
            yield from (b + a, a - -b, op("max", a, b) + op("min", a, b), num(2) * op("max", a, b), a)
        case "sub", _:
            yield from (-(b - a), b - a, op("abs", a) + op("abs", b))
        case "mul", "add" | "sub":
            yield from (op(a.op, a.args[0] * b, a.args[1] * b), op(a.op, a.args[0] * b, a.args[1]))
        case "mul", "exp" if b.op == "exp":
            yield op("exp", a.args[0] + b.args[0])
        case "mul", _:
            yield from (b * a, (a**2 + b**2) / 2, op("abs", a) * op("abs", b), a * b * b / b, (a + b) ** 2 / 4)
        case "div", "add":
            yield a.args[0] / b + a.args[1] / b
        case "div", _:
            yield from (a * (ONE / b), ONE / (b / a), a * b / b**2, a / (b + 1), a)
        case "pow", "add" if b is num(2):
            x, y = a.args
            yield from (x**2 + num(2) * x * y + y**2, x**2 + y**2, num(2) * x**2 + num(2) * y**2)
        case "pow", "mul" | "div":
            yield op(a.op, a.args[0] ** b, a.args[1] ** b)
        case "pow", "sqrt" if b is num(2):
            yield a.args[0]
        case "pow", _:
            yield from (op("exp", b * op("log", a)), a ** (b - 1) * a, ONE + b * (a - 1), op("exp", b * (a - 1)), a * b)
        case "sqrt", "pow" if a.args[1] is num(2):
            yield from (a.args[0], op("abs", a.args[0]))
        case "sqrt" | "abs" | "floor" | "ceil" | "neg", "add" | "mul" | "div":
            yield op(a.op, op(term.op, a.args[0]), op(term.op, a.args[1]))
        case "sqrt", _:
            yield from ((a + 1) / 2, a, a / term)
        case "abs", _:
            yield from (a, op("max", a, -a), op("sqrt", a**2), a**2)
        case "floor" | "ceil", _:
            yield from (a, a + 1, a - 1, -op("ceil" if term.op == "floor" else "floor", -a))
        case "exp", "add" | "sub":
            yield op("mul" if a.op == "add" else "div", op("exp", a.args[0]), op("exp", a.args[1]))
        case ("exp", "log") | ("log", "exp"):
            yield a.args[0]
        case "exp", _:
            yield from (ONE + a, ONE + a + a**2, ONE / op("exp", -a), ONE / (ONE - a))
        case "log", "mul" | "div" | "add":
            yield op("sub" if a.op == "div" else "add", op("log", a.args[0]), op("log", a.args[1]))
        case "log", "pow":
            yield a.args[1] * op("log", a.args[0])
        case "log", _:
            yield from (a - 1, ONE - ONE / a, -op("log", ONE / a))
        case "max" | "min", _:
            yield from (a, (a + b) / 2, (a + b + op("abs", a - b)) / 2, -op("min", -a, -b), a + b)
        case "ind", _:
            yield from (ONE - op("ind", ~a), term**2, ONE, op("ind", op("lt", *a.args)) if a.op == "le" else term)
        case "factorial", _:
            yield from (a * op("factorial", a - 1), a**a, num(2) ** (a - 1))
        case "binom", _:
            yield from (op("binom", a, a - b), a**b, op("binom", a - 1, b) + op("binom", a - 1, b - 1))


def _on_binders(term: Term) -> Iterator[Term]:
    domain, function = term.args
    point = fresh(function.type.args[0])
    body = beta(function, point)

    def around(inner: Term, binder: str = term.op, where: Term = domain) -> Term:
        return op(binder, where, lam(point, inner, function.name))

    def lifted(part: Term) -> Term:
        return around(part) if point in part.variables else part

    if body.op in ("add", "sub", "mul", "div", "max", "min", "abs", "exp", "log", "sqrt", "neg"):
        yield body.with_args(tuple(map(around, body.args)))
        yield body.with_args(tuple(map(lifted, body.args)))
    if body.op == "pow":
        yield lifted(body.args[0]) ** lifted(body.args[1])
    if body.op in _BINDERS and point not in body.args[0].variables:
        inner = fresh(body.args[1].type.args[0])
        yield op(body.op, body.args[0], lam(inner, around(beta(body.args[1], inner)), body.args[1].name))
    yield around(op("abs", body))
    if term.op == "variance":
        yield around(body**2, "expect") - around(body, "expect") ** 2
        yield around(body**2, "expect")
    elif term.op == "expect":
        yield op("sqrt", around(body**2))
        yield around(le(1, body), "prob")
    else:
        size = domain.args[1] if domain.op == "range" else op("card", domain)
        yield from (size * around(body, "max_over"), around(body, "sum") / size, -around(-body, "min_over"))
    if domain.op == "range":
        low, high = domain.args
        yield around(body, where=op("range", low, high - 1)) + beta(function, high)
        yield around(
            beta(function, point + 1), where=op("range", num(low.value - 1) if low.op == "num" else low - 1, high - 1)
        )
        yield around(beta(function, high + low - point))


def _on_measures(term: Term) -> Iterator[Term]:
    if term.op == "card":
        if term.args[0].op in ("union", "inter", "diff"):
            a, b = (op("card", part) for part in term.args[0].args)
            yield from (a + b, a - b, a + b - op("card", op("inter", *term.args[0].args)), op("min", a, b))
        return
    law, event = term.args[:2]
    if term.op == "cond_prob":
        yield from (op("prob", law, event), op("prob", law, event) / op("prob", law, term.args[2]))
        return
    point = fresh(event.type.args[0])
    body = beta(event, point)

    def around(inner: Term, binder: str = "prob") -> Term:
        return op(binder, law, lam(point, inner, event.name))

    yield from (ONE - around(~body), around(op("ind", body), "expect"))
    if body.op in ("and", "or"):
        a, b = map(around, body.args)
        yield from (a + b, a * b, a + b - 1, a + b - around(body.args[0] & body.args[1]))
    if body.op in ("ge", "gt") and point not in body.args[1].variables:
        value, level = body.args
        yield around(value, "expect") / level
        yield around(value**2, "expect") / level**2
        yield around(op("exp", value), "expect") * op("exp", -level)


def _on_matrices(term: Term) -> Iterator[Term]:
    a = term.args[0] if term.args else term
    match term.op, a.op:
        case "transpose", "matmul" if _is_square(a):
            x, y = (op("transpose", part) for part in a.args[:2])
            yield from (op("matmul", y, x, a.args[2]), op("matmul", x, y, a.args[2]))
        case "inverse", "matmul":
            x, y = (op("inverse", part, term.args[1]) for part in a.args[:2])
            yield from (op("matmul", y, x, a.args[2]), op("matmul", x, y, a.args[2]))
        case "transpose" | "inverse" | "trace" | "norm" | "matmul" | "inner", "mat_add" | "mat_sub":
            joint = a.op if term.type is MATRIX else a.op.removeprefix("mat_")
            yield op(joint, *(term.with_args((part, *term.args[1:])) for part in a.args))
        case "transpose" | "inverse" | "trace" | "norm" | "matmul" | "inner", "scale":
            yield op("scale" if term.type is MATRIX else "mul", a.args[0], term.with_args((a.args[1], *term.args[1:])))
        case "top_eigenvalue" | "bottom_eigenvalue" | "spectral_norm" | "rank" | "det", _:
            yield from _on_spectra(term)
        case "mat_power", _:
            yield op("matmul", a, term.with_args((a, term.args[1] - 1, term.args[2])), term.args[2])
        case "norm", "stacked":
            halves = [op("norm", half, a.args[2], 1) for half in a.args[:2]]
            yield from (halves[0] + halves[1], op("sqrt", halves[0] ** 2 + halves[1] ** 2))
        case "trace", "matmul":
            x, y, size = a.args
            yield from (op("trace", op("matmul", y, x, size), size), op("trace", x, size) * op("trace", y, size))
        case "trace" | "inverse", _:
            yield term.with_args((op("transpose", a), term.args[1]))
        case "transpose", _ if _is_square(a):
            yield a
        case "matmul", "matmul":
            yield op("matmul", a.args[0], op("matmul", a.args[1], *term.args[1:]), a.args[2])
        case "matmul", _ if _is_square(term):
            yield op("matmul", term.args[1], a, term.args[2])
        case "inner", _:
            b, *shape = term.args[1:]
            yield from (op("inner", b, a, *shape), op("norm", a, *shape) * op("norm", b, *shape))
            if a.op == "matmul":
                for moved in (a.args[0], op("transpose", a.args[0])):
                    yield op("inner", a.args[1], op("matmul", moved, b, a.args[2]), *shape)
        case "norm", _:
            yield op("sqrt", op("inner", a, a, *term.args[1:]))
        case "mat_add", _:
            yield op("mat_add", term.args[1], a)


def _on_spectra(term: Term) -> Iterator[Term]:
    a, size = term.args[:2]

    def of(part: Term) -> Term:
        return term.with_args((part, *term.args[1:]))

    yield from (of(op("transpose", a)), op("norm", a, size, size), op("spectral_norm", a, size, size))
    yield op("trace", a, size) / size
    if a.op in ("mat_add", "matmul"):
        yield op("add" if a.op == "mat_add" else "mul", *map(of, a.args[:2]))
    elif a.op == "scale":
        yield a.args[0] * of(a.args[1])
    elif a.op == "inverse":
        yield ONE / of(a.args[0])


def _is_square(matrix: Term) -> bool:
    """Vectors have small letters and are never transposed, so a product is square if its last factor is."""
    if matrix.op == "var":
        return matrix.name.isupper()
    return not matrix.args or _is_square([part for part in matrix.args if part.type is MATRIX][-1])


def _slope(function: Term, at: Term) -> Term:
    """A derivative as a hasty student takes it: right for sums and products, with the chain rule forgotten."""
    point = fresh(REAL)

    def of(term: Term) -> Term:
        if point not in term.variables or term is point:
            return num(int(term is point))
        a, b = (*term.args, term)[:2]
        match term.op:
            case "add" | "sub":
                return op(term.op, of(a), of(b))
            case "mul":
                return of(a) * b + a * of(b)
            case "pow":
                return b * a ** (b - 1)
            case "log":
                return ONE / a
            case "abs":
                return op("ite", eq(a, 0), 0, a / term)
            case "det":
                return term * op("trace", op("matmul", op("inverse", a, b), a.args[1].args[1], b), b)
            case "trace":
                return -op("trace", op("matmul", op("matmul", a, a.args[0].args[1].args[1], b), a, b), b)
        return term

    return beta(lam(point, of(beta(function, point))), at)
