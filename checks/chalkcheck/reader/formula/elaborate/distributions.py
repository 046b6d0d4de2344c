"""Distributions that the text calls by name, and what a variable with a given law is known to do."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ....printing import letter
from ....terms import AMBIENT, ONE, Term, Trait, conjunction, fresh, having, lam, op
from ....terms.laws import consequences
from ..patterns import peel
from ..scope import OMEGA
from ..shapes import NUMBER, Shape, Value
from ..syntax import Node, spelled
from .algebra import numeric
from .coercion import bare_letter
from .context import Context
from .unknowns import unknown

_NAMES = {
    **dict.fromkeys(("N", "Normal", "Gaussian"), r"\mathcal{N}"),
    **dict.fromkeys(("Bin", "Binom", "Binomial", "B"), r"\mathrm{Binomial}"),
    **dict.fromkeys(("Poi", "Pois", "Poisson"), r"\mathrm{Poisson}"),
    **dict.fromkeys(("Exp", "Expo", "Exponential"), r"\mathrm{Exp}"),
    **dict.fromkeys(("U", "Unif"), r"\mathrm{Unif}"),
}
_OPERATORS = {
    (r"\mathcal{N}", 2): "normal",
    (r"\mathrm{Binomial}", 2): "binomial",
    (r"\mathrm{Poisson}", 1): "poisson",
    (r"\mathrm{Unif}", 2): "uniform_between",
    (r"\mathrm{Exp}", 1): "exponential",
}
_LETTERS = {
    r"\mathcal{N}": (r"\\mu(_.)?", r"\\sigma(_.)?\^2"),
    r"\mathrm{Binomial}": ("n", "p"),
    r"\mathrm{Poisson}": (r"\\lambda",),
}
_WITH_MOMENTS = (
    "Beta",
    "Gamma",
    "Laplace",
    "Lap",
    "Geom",
    "Geometric",
    "Dirichlet",
    "Dir",
    "Multinomial",
    "Categorical",
)


def named_law(cx: Context, node: Node) -> Value | None:
    """`\\mathcal{N}(\\mu, \\sigma^2)` and the like. One that is no operator is read as an unknown function."""
    if node.kind != "product":
        return None
    *letters, group = node.args
    if not group.is_("group", "()", "[]") or not group.args or any(peel(part)[0].args for part in letters):
        return None
    word = "".join(bare_letter(peel(part)[0].text) for part in letters)
    if len(letters) == 1 and (entry := cx.known(peel(letters[0])[0].text)) and entry.value.shape != NUMBER:
        return None
    name, items = _NAMES.get(word, rf"\mathrm{{{word.lstrip(chr(92))}}}"), group.args[0].items
    if word == "Bernoulli" or (name == r"\mathrm{Unif}" and len(items) != 2) or word == "lambda":
        return None
    items = _values(items, _LETTERS.get(name, ()))
    parameters = [numeric(cx, cx.value(item), item) for item in items]
    sized = next((value.shape for value in parameters if value.shape.kind == "matrix"), None)
    if not sized and (operator := _OPERATORS.get((name, len(items)))) and not _has_a_rival(operator, word, items):
        return Value(op(operator, *(value.term for value in parameters)), Shape("distribution", (NUMBER,)))
    element = NUMBER if sized is None else Shape("matrix", size=(sized.size[0], ONE))
    return unknown(cx, name, parameters, Shape("distribution", (element,)))


def _values(items: Sequence[Node], letters: Sequence[str]) -> tuple[Node, ...]:
    """The 4 of `\\sigma^2 = 4`, if it has the usual letter for its place."""
    return tuple(
        item.args[2] if letter and item.kind == "chain" and re.fullmatch(f"{letter}=[^=]+", spelled(item)) else item
        for item, letter in zip_longest(items, letters[: len(items)])
    )


def _has_a_rival(operator: str, word: str, parameters: Sequence[Node]) -> bool:
    """Whether some texts mean another law by this: a deviation, a mean, a range of integers, or Beta."""
    first, last = parameters[0], parameters[-1]
    return {
        "normal": peel(last)[0].text.startswith(r"\sigma") and last.kind != "sup",
        "exponential": not peel(first)[0].is_("symbol", r"\lambda") and not first.is_("number", "1"),
        "uniform_between": first.is_("number", "1") or last.is_("symbol", *"kmnKMN"),
        "binomial": word == "B" and not first.is_("symbol", *"mnN"),
    }.get(operator, False)


def may_lack_moments(law: Term) -> bool:
    """Whether it is called by a name that is not known to go with a mean and a variance, such as Cauchy's."""
    while law.op == "apply":
        law = law.args[0]
    name = law.name.partition("#")[0]
    is_a_name = name.startswith(r"\mathrm{") and name not in _NAMES.values() and name[8:-1] not in _WITH_MOMENTS
    return law.op == "var" and (is_a_name or name.partition("_")[0] == "t")  # Student's


def has_law(cx: Context, value: Value, law: Value) -> Term:
    """That a random variable of the ambient space is distributed as the law says."""
    variable = lam(OMEGA, value.term)
    point = fresh(value.term.type, "x")

    def chance(at: Term) -> Term:
        return op("prob", AMBIENT, lam(OMEGA, op("eq", value.term, at)))

    if law.term.op == "bernoulli":
        return conjunction([op("member", value.term, op("listed", 0, 1)), op("eq", chance(ONE), law.term.args[0])])
    if law.term.op == "uniform":
        whole = law.term.args[0]
        if whole.op == "listed" and all(item.op == "num" for item in whole.args):
            even = [op("eq", chance(item), op("div", 1, len(set(whole.args)))) for item in whole.args]
        else:
            share = op("eq", chance(point), op("div", 1, op("card", whole)))
            even = [op("finite", whole), op("forall", whole, lam(point, share))]
        return conjunction([op("member", value.term, whole), *even])
    same = op("eq", op("law", AMBIENT, variable), op("law", law.term, lam(point, point)))
    if law.term.op in having(Trait.NAMED_LAW):
        return conjunction([*consequences(law.term, OMEGA, value.term), same])
    if may_lack_moments(law.term):
        cx.scope.heavy_tailed |= {letter(variable) for variable in value.term.variables - {OMEGA}}
    return conjunction([*(_moments(value, law.term) or [op("member", value.term, op("carrier", law.term))]), same])


def _moments(value: Value, law: Term) -> list[Term]:
    parameters: list[Term] = []
    while law.op == "apply":
        law, parameter = law.args
        parameters.insert(0, parameter)
    is_normal = law.name.partition("#")[0] == r"\mathcal{N}" and len(parameters) == 2
    return _normal_moments(value, *parameters) if is_normal else []


def _normal_moments(value: Value, mean: Term, spread: Term) -> list[Term]:
    variable = lam(OMEGA, value.term)
    if value.shape == NUMBER:
        return [op("eq", op("expect", AMBIENT, variable), mean)]  # the second parameter may be the deviation
    side = value.shape.size[0]
    centre = mean.args[0] if mean.op == "table" else op("constant_matrix", mean)
    facts = [op("mat_eq", op("mat_expect", AMBIENT, variable), centre, side, 1)]
    if spread.op == "table" and spread.args[2] is not ONE:
        error = value.term if centre is op("constant_matrix", 0) else op("mat_sub", value.term, centre)
        outer = op("mat_expect", AMBIENT, lam(OMEGA, op("matmul", error, op("transpose", error), 1)))
        facts.append(op("mat_eq", outer, spread.args[0], side, side))
    return facts
