"""What the prover can do in the theory of logic."""

from ....prover import citing, definitions, quantifiers
from ....prover.methods import Method
from . import cases, equalities, induction, members, substituting

METHODS = (
    Method("statement", 5, induction.on_a_general_claim),
    Method("statement", 10, induction.as_announced),
    Method("statement", 20, citing.applied),
    Method("atom", 3, substituting.by_equations),
    Method("atom", 6, definitions.with_members_unknown),
    Method("atom", 14, definitions.with_copies_unknown),
    Method("plain", 30, equalities.tables),
    Method("first", 20, citing.matched),
    Method("lemmas 1", 10, quantifiers.witnesses),
    Method("lemmas 1", 40, quantifiers.instances),
    Method("lemmas 1", 50, citing.matched),
    Method("lemmas 1", 340, equalities.cancellations),
    Method("lemmas 2", 100, equalities.arguments),
    Method("outright", 10, members.by_members),
    Method("last 1", 40, cases.both_values),
    Method("last 1", 50, cases.both_signs),
    Method("last 1", 60, cases.all_or_not),
    Method("last 1", 70, induction.on_a_recursion),
    Method("last 2", 10, cases.both_signs),
    Method("last 2", 20, induction.on_a_size),
)
