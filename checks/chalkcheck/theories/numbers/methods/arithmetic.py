"""What the solver is not told by itself about roots, rounding, factorials and integers."""

from contextlib import suppress
from itertools import combinations

from ....kernel import KernelError, axiom, enclose, polynomial
from ....kernel.polynomial import value_of
from ....prover.pool import Pool, parts_of
from ....terms import INTEGERS, REAL, TRUE, Term, le, op, substitute


def definitions(pool: Pool) -> None:
    for term in pool.new("definitions", "floor", "pow", "exp", "log", "pi", "binom"):
        if term.op == "floor":
            pool.use("floor", term.args[0], quiet=True)
        elif term.op == "exp":
            pool.use("exp_positive", term.args[0], quiet=True)
        elif term.op == "pow" and is_root(term):
            pool.use("root", term.args[0], term.args[1].value.denominator, quiet=True)
        elif term.op == "binom":
            pool.use("binomial", *term.args)
        if not term.variables and term.op not in ("floor", "binom"):
            with suppress(KernelError):
                pool.add(enclose(term), about=TRUE)
    _factorials(pool)
    for product in pool.new("exponentials", "mul"):
        exponents = [factor.args[0] for factor in product.args if factor.op == "exp"]
        for place in range(1, len(exponents)):
            pool.use("exp_of_sum", op("add", *exponents[:place]), exponents[place], quiet=True)


def unrounded(pool: Pool) -> None:
    """From n ≥ ⌈x⌉, n ≥ x: what is done to a comparison can then reach x."""
    for literal, _ in list(pool.literals):
        floors = [part for part in parts_of(literal) if part.op == "floor"][-1:]
        if floors and literal in pool.known and literal.op in ("le", "eq") and pool.first("unrounded", literal):
            gap = substitute(literal.args[0], {floors[0]: floors[0].args[0]})
            for claim in (le(gap, 0), le(0, gap)):
                if theorem := pool.search.solve(claim, [pool.known[literal], axiom("floor", floors[0].args[0])], 5000):
                    pool.add(theorem)
                    pool.attend(claim)
                    break


def is_root(power: Term) -> bool:
    return power.args[1].op == "num" and power.args[1].value.numerator == 1


def _factorials(pool: Pool) -> None:
    """Unfold each factorial down to the smallest of those that differ from it by a constant."""
    arguments = [term.args[0] for term in pool.each("factorial")]
    for argument in arguments:
        gaps = [value_of(polynomial(argument - other)) for other in arguments]
        for step in range(max(int(gap) for gap in (*gaps, 1) if gap and 0 < gap <= 4)):
            if pool.first("factorial", argument, step):
                pool.use("factorial", argument - step, quiet=True)


def integers(pool: Pool) -> None:
    """No integer lies strictly between 0 and 1."""
    for term in pool.new("integers", "apply"):
        if term.args[0] is INTEGERS:
            pool.use("integer_gap", term.args[1], quiet=True)
    floors = pool.each("floor")
    for floor in floors:
        if pool.first("gap", floor):
            pool.use("integer_gap", floor, quiet=True)
    for literal, _ in list(pool.literals):
        is_rounded = literal.op in ("le", "eq") and any(floor in parts_of(literal) for floor in floors)
        if is_rounded and literal.args[0].type is REAL and pool.first("gap", literal):
            pool.use("integer_gap", literal.args[0], quiet=True)
    for left, right in combinations(floors[:4], 2):
        if pool.first("gap", left, right):
            pool.use("integer_gap", left - right, quiet=True)
