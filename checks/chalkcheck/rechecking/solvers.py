"""The second solver. Each SMT-LIB problem goes to a worker process, which is killed if it overruns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from importlib.util import find_spec

from ..errors import internal_error
from ..runtime.pool import WorkerLost, WorkerPool
from .results import Outcome

SECONDS = 20.0  # of CPU time for one attempt; the limits on work below usually end it long before
_CVC5_WORK, _Z3_WORK = 600_000, 20_000_000

Solver = Callable[[str], str]  # gives "unsat", "sat" or "unknown"


def second_solver() -> str:
    return "cvc5" if find_spec("cvc5") else "z3"


def decide(
    problems: Sequence[str], solver: str, progress: Callable[[int, int], None], faults: list[str]
) -> dict[str, Outcome]:
    """Each problem is confirmed if `solver` finds it unsatisfiable. Failures join `faults`."""
    outcomes: dict[str, Outcome] = {}
    attempts: list[tuple[Solver, Collection[str]]] = [(_z3, ("sat", "unsat"))]
    if solver == "cvc5":
        # z3 may still expose a forgery that cvc5 gave up on, but it cannot stand in as a second opinion.
        attempts = [
            (_cvc5_over_reals, ("unsat",)),
            (_cvc5, ("sat", "unsat")),
            (_cvc5_with_tangents, ("sat", "unsat")),
            (_z3, ("sat",)),
        ]
    with WorkerPool() as pool:
        for attempt, believed in attempts:
            for problem, answer in _answers(pool, attempt, [one for one in problems if one not in outcomes], faults):
                if answer in believed:
                    outcomes[problem] = "confirmed" if answer == "unsat" else "rejected"
                    progress(len(outcomes), len(problems))
    return {problem: outcomes.get(problem, "second solver gave up") for problem in problems}


def _answers(pool: WorkerPool, solver: Solver, problems: Sequence[str], faults: list[str]) -> Iterator[tuple[str, str]]:
    for problem, future in pool.as_done({problem: partial(solver, problem) for problem in problems}, SECONDS):
        try:
            yield problem, future.result()
        except (TimeoutError, WorkerLost):
            yield problem, "unknown"
        except Exception as error:
            faults.append(f"the second solver failed with {internal_error(error)}")


def _cvc5(problem: str, *options: tuple[str, str]) -> str:
    import cvc5

    terms = cvc5.TermManager()
    solver = cvc5.Solver(terms)
    for name, value in (("rlimit-per", str(_CVC5_WORK)), *options):
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, problem, "obligation")
    try:
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, parser.getSymbolManager())
        answer = solver.checkSat()
    except RuntimeError:  # it refuses some problems that are outside what it can decide
        return "unknown"
    return "unsat" if answer.isUnsat() else "sat" if answer.isSat() else "unknown"


def _cvc5_over_reals(problem: str) -> str:
    """Its complete method for polynomials cannot work with integers. Forgetting them leaves `unsat` true, not `sat`."""
    _, assertions = problem.replace("(is_int ", "(whole ").split("\n", 1)
    opening = "(set-logic QF_UFNRA)(declare-fun whole (Real) Bool)"
    return _cvc5(opening + assertions, ("nl-cov", "true"), ("nl-ext", "none"))


def _cvc5_with_tangents(problem: str) -> str:
    return _cvc5(problem, ("nl-cov", "false"), ("nl-ext", "full"), ("nl-ext-tplanes", "true"))


def _z3(problem: str) -> str:
    import z3

    context = z3.Context()  # its own, so that no answer depends on an earlier problem
    tactic = "qfnra-nlsat" if problem.startswith("(set-logic QF_NRA)") else "smt"
    solver = z3.Tactic(tactic, context).solver()
    solver.set(rlimit=_Z3_WORK)
    solver.from_string(problem)
    return str(solver.check())
