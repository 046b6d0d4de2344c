"""Looks for exact counterexamples. It shares nothing with the prover or the kernel, so that each tests the other."""

from .evaluation import bounds, describe_value, evaluate, holds
from .failures import CannotTell, NoValue, Undefined
from .model import Model
from .refuting import Counterexample, NotFound, find_model, models_of, refute
from .search import Effort

__all__ = [
    "CannotTell", "Counterexample", "Effort", "Model", "NoValue", "NotFound", "Undefined", "bounds", "describe_value",
    "evaluate", "find_model", "holds", "models_of", "refute",
]  # fmt: skip
