"""Total functions whose laws are outside the language: `\\sin`, `\\det`, a spectral norm, a normal distribution.

Each is read as an unknown function. What is proved of every function is true of it, and nothing with it is accused.
"""

from collections.abc import Sequence

from ....terms import var
from ..lex.spellings import upright
from ..scope import OMEGA, Entry
from ..shapes import NUMBER, TRUTH, Shape, Value, map_shape, shape_of
from ..syntax import Node, Unread
from .coercion import for_unknown
from .context import Context

_REACHING = frozenset(("neither", "either", "both", "between"))  # over an "or" or an "and", where the phrase was cut


def unknown(cx: Context, name: str, arguments: Sequence[Value], result: Shape = NUMBER) -> Value:
    shape = result
    for argument in reversed(arguments):
        shape = map_shape(argument.shape, shape)
    variable = var(f"{name}#?{len(cx.guessed)}", shape.type)
    doubt = f"${name}$ is outside the language, so it was read as an unknown function"
    cx.guessed[variable.name] = Entry(name, Value(variable, shape), variable, "guessed", doubt=doubt)
    return Value(variable(*(for_unknown(cx, argument) for argument in arguments)), result)


def described_event(cx: Context, phrase: Node) -> Value:
    """Words under `\\Pr` name some event, which depends on the formulas among them and on all that is drawn."""
    if not cx.measuring or not _REACHING.isdisjoint(phrase.text.split()):
        raise Unread(f"the words “{phrase.text.strip('… ')}” stand inside it", phrase.span)
    cx.presume(f"“{phrase.text}” read as the name of an event")
    drawn = cx.drawing or list(cx.scope.laws)[-1:] or [OMEGA]
    given = [*map(cx.value, phrase.args), *(Value(variable, shape_of(variable.type)) for variable in drawn)]
    return unknown(cx, upright(" ".join(phrase.text.replace("…", r"\cdot").split())), given, TRUTH)
