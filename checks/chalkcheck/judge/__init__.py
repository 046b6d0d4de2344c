"""From statements to verdicts.

`in_order` takes the steps one by one. For each step:

- `context` gathers what bears on it: the premises, earlier steps and lemmas;
- `search` looks for a proof or a counterexample of one reading;
- `mistakes` tries a step on examples, and looks for the small edit that mends it;
- `verdict` weighs what they found, and writes the ruling.
"""

from .context.consistency import contradiction
from .context.lemmas import Library
from .in_order import judge
from .rulings import Judgement, Ruling

__all__ = ["Judgement", "Library", "Ruling", "contradiction", "judge"]
