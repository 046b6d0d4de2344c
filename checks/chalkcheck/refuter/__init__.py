"""Looks for exact counterexamples. It shares nothing with the prover or the kernel, so that each tests the other."""

from .evaluation import bounds, describe_value, evaluate, holds
from .failures import CannotTell, NoValue, Undefined
from .model import Model
from .ordinary import needs_stand_ins, ordinary_models, seems_true, with_stand_ins, work_of
from .problem import pose
from .refuting import Counterexample, NotFound, can_be_met, find_model, refute
from .search import Effort

__all__ = [
    "CannotTell", "Counterexample", "Effort", "Model", "NoValue", "NotFound", "Undefined", "bounds", "describe_value",
    "can_be_met", "evaluate", "find_model", "holds", "ordinary_models", "pose", "refute", "seems_true",
    "needs_stand_ins", "with_stand_ins", "work_of",
]  # fmt: skip
