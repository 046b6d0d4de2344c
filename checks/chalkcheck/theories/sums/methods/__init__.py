"""What the prover can do in the theory of sums."""

from ....prover.methods import Method
from . import cells, closed_forms, covering, descent, extrema, lifting, products, ranges, sizes, steps, summands

METHODS = (
    Method("opening", 10, sizes.for_any_size),
    Method("first", 10, ranges.bijections),
    Method("lemmas 1", 20, extrema.attained),
    Method("lemmas 1", 190, lifting.hypotheses),
    Method("lemmas 1", 200, ranges.ends),
    Method("lemmas 1", 230, cells.indicators),
    Method("lemmas 1", 240, products.laws),
    Method("lemmas 1", 260, summands.logarithms),
    Method("lemmas 1", 300, closed_forms.sums),
    Method("lemmas 1", 310, ranges.shifts),
    Method("lemmas 1", 320, ranges.triangles),
    Method("lemmas 2", 30, cells.signs),
    Method("lemmas 2", 60, products.splittings),
    Method("lemmas 2", 70, lifting.envelopes),
    Method("lemmas 3", 20, descent.comparisons),
    Method("lemmas 3", 30, cells.products),
    Method("by shape", 10, descent.descend_aligned),
    Method("by shape", 20, covering.common_domain),
    Method("by shape", 30, products.factor_by_factor),
    Method("last 1", 30, descent.averaging),
    Method("round", 20, descent.in_its_round),
    Method("round", 30, cells.by_cells),
    Method("lemmas 1", 185, steps.summed, frozenset(("sum",))),
    Method("lemmas 1", 186, steps.telescopes, frozenset(("sum",))),
    Method("first", 15, ranges.subsets, frozenset(("subsets",))),
    Method("statement", 40, extrema.same_optimisers),
)
