"""The trusted core. It imports only `terms`, and searches for nothing.

| file | trusted for |
|---|---|
| theorem.py | the rules, which alone make a `Theorem` |
| theories/ | what each operator means, where it is defined, and every axiom |
| notation.py, defined.py | unfolding those meanings, and gathering those conditions |
| normal.py, polynomial.py, sums.py, calculus.py | the normal form |
| obligation.py, solver.py, process.py | what z3 is asked |
| enclosure.py | numeric bounds |
| expectations.py | which expectations a proof may rest on |
| certificate.py | replaying a stored proof |
"""

from .defined import definedness, presupposition
from .errors import ClockStopped, KernelError
from .expectations import unwarranted
from .normal import negation, normal, polynomial
from .notation import unfold
from .theorem import (
    Theorem,
    ancestry,
    assume,
    axiom,
    discharge,
    enclose,
    generalise,
    instantiate,
    solve,
    specialise,
)
from .theories import AXIOMS

__all__ = [
    "AXIOMS",
    "ClockStopped",
    "KernelError",
    "Theorem",
    "ancestry",
    "assume",
    "axiom",
    "definedness",
    "discharge",
    "enclose",
    "generalise",
    "instantiate",
    "negation",
    "normal",
    "polynomial",
    "presupposition",
    "solve",
    "specialise",
    "unfold",
    "unwarranted",
]
