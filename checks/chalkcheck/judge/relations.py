"""The shape of a claim: the relation at its heart, and that relation's sides."""

from ..terms import EQUATIONS, ORDERS, Term

RELATIONS = EQUATIONS | ORDERS | {"ne", "subset"}


def conclusion_of(claim: Term) -> Term:
    """The claim without the "if"s in front of it."""
    while claim.op == "implies":
        claim = claim.args[1]
    return claim


def relation_of(claim: Term) -> Term:
    """The claim below any "if" and "for all"."""
    while claim.op in ("implies", "forall", "lambda"):
        claim = claim.args[-1]
    return claim


def sides_of(claim: Term) -> tuple[Term, ...]:
    """The two sides of the relation that the claim asserts, below any quantifiers; or nothing."""
    claim = relation_of(claim)
    return claim.args[:2] if claim.op in (*RELATIONS, "iff") else ()


def subject_of(claim: Term) -> Term | None:
    """The symbol that an equation gives a value or a formula."""
    left = claim.args[0] if claim.op in EQUATIONS else claim
    while (left.op == "apply" and left.args[1].op in ("var", "num", "table", "pair")) or (
        left.op == "pow" and left.args[1].op == "num"
    ):
        left = left.args[0]
    return left if claim.op in EQUATIONS and left.op in ("named", "var", "pi") else None
