"""What an `experiments.py` is written with. See docs/theorems.md."""

from .enumeration import all_tuples, grid_distributions, surjections
from .errata import Erratum, Lecture
from .intervals import Rate, rate_series
from .lab import Lab, experiment
from .parameters import Parameter
from .results import Plot, Series

__all__ = [
    "Erratum",
    "Lab",
    "Lecture",
    "Parameter",
    "Plot",
    "Rate",
    "Series",
    "all_tuples",
    "experiment",
    "grid_distributions",
    "rate_series",
    "surjections",
]
