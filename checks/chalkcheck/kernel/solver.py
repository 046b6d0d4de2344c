"""The z3 program, in a process that can be killed. An answer depends only on the questions of its own session."""

import atexit
import os
import re
import sysconfig
import threading
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from .errors import SolverFailed
from .obligation import LOGICS, Theory
from .process import SolverProcess

# From this degree on, z3's method for mixed problems can compute for minutes and count no work, unless its complete
# part is off, and its tangents, whose digits multiply in each round. Its method for reals is then asked first.
HIGH_DEGREE = 5
LONG_PROBLEM = 3000  # characters. In a longer one of such a degree, the rest of that method can do the same.
VERY_HIGH_DEGREE = 8  # from which it can in a short problem too
_LONG_PRODUCT = re.compile(rf"\(\*( c\d+){{{HIGH_DEGREE}}}")
SECONDS = 30.0  # of CPU time for one question, which is far beyond any budget of work

_Owner = tuple[int, bool]  # a thread, and whether this is its usual z3 and not the spare
_running: dict[_Owner, SolverProcess] = {}
_states: dict[_Owner, bytes] = {}  # a digest of all that each was asked since its reset, where that is known
_FRESH, _USED = b"", b"used"  # the states after a reset, and after questions of `ANY_SESSION`
_MOST_ANSWERS = 1 << 14
# With this check on, z3 can spend minutes on a small problem of high degree and count no work for it.
_SETTINGS = "(set-option :smt.arith.nl.nra_check_assignment false)"
_RESET = "(reset)(set-option :produce-unsat-cores true)(set-logic QF_NIRA)(push)"
_NEXT = "(pop)(push)"


@cache
def _program() -> str:
    """The z3-solver package installs it beside its environment's scripts."""
    spec = find_spec("z3")
    above = Path(spec.origin).parents if spec and spec.origin else ()
    folders = [sysconfig.get_path("scripts"), *(str(folder / "bin") for folder in above), *os.get_exec_path()]
    # Not `shutil.which`, which on Windows looks first in the current folder, among a class's files.
    for path in (Path(folder, "z3.exe" if os.name == "nt" else "z3") for folder in folders):
        if path.is_absolute() and os.path.isfile(path):
            return str(path)
    raise SolverFailed("the z3 program of the z3-solver package was not found")


def _run(script: str, owner: _Owner) -> list[str]:
    if owner not in _running or _running[owner].ended.is_set():
        _running[owner] = SolverProcess([_program(), "-in", "-memory:700"], SECONDS)
        _running[owner].run(_SETTINGS)  # an older z3 answers that it lacks them, and goes on
    return _running[owner].run(script)


@atexit.register
def stop() -> None:
    """End this process's solvers. The next question starts one again."""
    _states.clear()
    while _running:
        _running.popitem()[1].end()


def _leave_to_parent() -> None:
    _states.clear()
    while _running:
        _running.popitem()[1].let_go()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


Answer = tuple[str, tuple[int, ...]]  # `sat`, `unknown`, or `unsat` with the numbers of the assertions that clash


_answers: dict[bytes, Answer] = {}  # by the state that the question leaves z3 in


class Session:
    """Questions that share one reset of z3, which costs most.

    An answer depends only on the questions before it. So z3 is not asked again what an earlier session began with.
    """

    def __init__(self) -> None:
        self._states = [_FRESH]  # before the first question, and after each
        self._scripts: list[str] = []

    def answer(self, script: str, owner: _Owner) -> Answer:
        script = _NEXT + script if self._scripts else script
        state = blake2b(self._states[-1] + script.encode(), digest_size=20).digest()
        if (answer := _answers.get(state)) is None:
            self._catch_up(owner)
            answer = _answer_in(_run(script, owner))
            if len(_answers) > _MOST_ANSWERS:
                _answers.clear()
            _answers[state] = answer
            if answer[0] != "unknown":
                _states[owner] = state
        if answer[0] == "unknown":  # z3 may have been left in the middle of its work
            self._states, self._scripts = [_FRESH], []
        else:
            self._states.append(state)
            self._scripts.append(script)
        return answer

    def _catch_up(self, owner: _Owner) -> None:
        state = _states.pop(owner, None)
        missed = self._scripts[self._states.index(state) :] if state in self._states else [_RESET, *self._scripts]
        for script in missed:
            _run(script, owner)


ANY_SESSION = Session()  # for problems that are known to be unsatisfiable, whatever z3 was asked before


def _answer_in(lines: list[str]) -> Answer:
    if lines[:1] == ["unsat"] and lines[1].startswith(("(p", "()")):
        return "unsat", tuple(sorted(int(name[1:]) for name in " ".join(lines[1:]).strip("()").split()))
    return "sat" if lines[:1] == ["sat"] else "unknown", ()


def may_hang(problem: str, degree: int) -> bool:
    """Whether the method for mixed problems is not to be asked."""
    return degree >= VERY_HIGH_DEGREE or (degree >= HIGH_DEGREE and len(problem) > LONG_PROBLEM)


def _command(problem: str, theory: Theory) -> str:
    if theory == "linear":
        return "(check-sat)"
    if theory == "mixed" and _LONG_PRODUCT.search(problem):
        return "(check-sat-using (using-params smt :arith.nl.nra false :arith.nl.tangents false))"
    return f"(check-sat-using {'qfnra-nlsat' if theory == 'real' else 'smt'})"


def ask(problem: str, theory: Theory, work: int, session: Session | None = None) -> Answer:
    """Within `work` of z3's own steps."""
    limited = f"(set-option :rlimit {work}){_command(problem, theory)}(set-option :rlimit 0)"
    script = f"{problem.partition(')')[2]}{limited}(get-unsat-core)"
    thread = threading.get_ident()
    if session and session is not ANY_SESSION:
        return session.answer(script, (thread, True))
    # A spare z3 answers while a session is under way, which would otherwise have to catch up.
    owner = thread, _states.get((thread, True), _FRESH) in (_FRESH, _USED)
    if session:
        return _after_anything(script, owner)
    answer = Session().answer(script, owner)
    if _states.get(owner) != _USED:
        _reset(owner)
    return answer


def _after_anything(script: str, owner: _Owner) -> Answer:
    state = _states.pop(owner, None)
    answer = _answer_in(_run(("" if state == _FRESH else _NEXT if state == _USED else _RESET) + script, owner))
    if answer[0] != "unknown":
        _states[owner] = _USED
    return answer


def end_session() -> None:
    """Lets z3 get ready for the next one while Python works on, and ends the spare, which takes 40 MB."""
    thread = threading.get_ident()
    _reset((thread, True))
    _states.pop((thread, False), None)
    if spare := _running.pop((thread, False), None):
        spare.end()


def _reset(owner: _Owner) -> None:
    if _states.get(owner, _FRESH) != _FRESH:
        del _states[owner]
        _running[owner].tell(_RESET)
        _states[owner] = _FRESH


def is_unsatisfiable(problem: str) -> bool:
    """For a problem that was found so before."""
    theory = next(theory for theory, logic in LOGICS.items() if problem.startswith(f"(set-logic {logic})"))
    return ask(problem, theory, 600_000, ANY_SESSION)[0] == "unsat"
