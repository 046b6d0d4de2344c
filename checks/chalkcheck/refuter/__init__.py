"""Looks for exact counterexamples. It shares nothing with the prover or the kernel, so that each tests the other."""

from .evaluation import bounds, describe_value, evaluate, holds
from .failures import CannotTell, NoValue, Undefined
from .model import Model
from .problem import pose
from .refuting import Counterexample, NotFound, can_be_met, find_model, models_of, refute
from .search import Effort

__all__ = [
    "CannotTell", "Counterexample", "Effort", "Model", "NoValue", "NotFound", "Undefined", "bounds", "describe_value",
    "can_be_met", "evaluate", "find_model", "holds", "models_of", "pose", "refute",
]  # fmt: skip
