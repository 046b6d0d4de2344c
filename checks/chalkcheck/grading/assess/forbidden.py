"""Steps that apply a result which the sheet forbids, without its name."""

from collections.abc import Sequence

from ...judge import Ruling
from ...results import StepResult
from ...terms import Term, conjuncts
from ..sheet.citation_rules import mentions
from ..sheet.problems import Problem
from .named_results import applies, forms_of, names
from .reasoners import counts, put_to_use


def forbidden_step(problem: Problem, steps: Sequence[Ruling]) -> tuple[str, StepResult] | None:
    """The first such step, with the result's name. An instance of a result that the sheet allows is none."""
    citing = problem.citing
    allowed = [form for name in (*citing.allowed, *(citing.only or ())) for form in forms_of(name)]
    unlisted = [name for name in names() if citing.only and not any(mentions(one, name) for one in citing.only)]
    banned = {name: forms_of(name) for name in (*citing.forbidden, *unlisted)}
    given = list(dict.fromkeys(fact.term for goal in problem.goals for fact in goal.given))
    earlier: list[Term] = []
    for ruling in steps if any(banned.values()) else ():
        for claim in conjuncts(ruling.claim) if ruling.claim else ():
            for name, forms in banned.items():
                if applies(forms, claim, earlier, given) and not applies(allowed, claim, [], given):
                    return name, ruling.result
            uses = [use for goal in problem.goals for use in put_to_use(claim, goal.term)]
            earlier += [claim, *uses, *(size for use in uses for size in counts(use, given))]
    return None
