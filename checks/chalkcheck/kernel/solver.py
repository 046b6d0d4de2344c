"""The z3 program, in a process that can be killed. An answer depends only on the questions of its own session."""

import atexit
import os
import re
import sysconfig
import threading
from functools import cache, lru_cache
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
_sessions: dict[_Owner, object] = {}
# With this check on, z3 can spend minutes on a small problem of high degree and count no work for it.
_SETTINGS = "(set-option :smt.arith.nl.nra_check_assignment false)"
_RESET = "(reset)(set-option :produce-unsat-cores true)(set-logic QF_NIRA)(push)"
_NEW = object()  # in place of a session: z3 was reset, and has been asked nothing since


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
    _sessions.clear()
    while _running:
        _running.popitem()[1].end()


def _leave_to_parent() -> None:
    _sessions.clear()
    while _running:
        _running.popitem()[1].let_go()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


Answer = tuple[str, tuple[int, ...]]  # `sat`, `unknown`, or `unsat` with the numbers of the assertions that clash


def _check(script: str, command: str, work: int, owner: _Owner) -> Answer:
    answer = _run(f"{script}(set-option :rlimit {work}){command}(set-option :rlimit 0)(get-unsat-core)", owner)
    if answer[:1] == ["unsat"] and answer[1].startswith(("(p", "()")):
        return "unsat", tuple(sorted(int(name[1:]) for name in " ".join(answer[1:]).strip("()").split()))
    return "sat" if answer[:1] == ["sat"] else "unknown", ()


def may_hang(problem: str, degree: int) -> bool:
    """Whether the method for mixed problems is not to be asked."""
    return degree >= VERY_HIGH_DEGREE or (degree >= HIGH_DEGREE and len(problem) > LONG_PROBLEM)


def _command(problem: str, theory: Theory) -> str:
    if theory == "mixed" and _LONG_PRODUCT.search(problem):
        return "(check-sat-using (using-params smt :arith.nl.nra false :arith.nl.tangents false))"
    return f"(check-sat-using {'qfnra-nlsat' if theory == 'real' else 'smt'})"


@lru_cache(maxsize=2048)
def _alone(problem: str, theory: Theory, work: int) -> Answer:
    """A session that is under way must not notice it, so a spare z3 answers then."""
    thread = threading.get_ident()
    owner = thread, _sessions.get((thread, True), _NEW) in (_NEW, is_unsatisfiable)
    try:
        return _ask(problem, theory, work, object(), owner)
    finally:
        _reset(owner)


def ask(problem: str, theory: Theory, work: int, session: object = None) -> Answer:
    """Within `work` of z3's own steps. The problems of one `session` share a reset, which costs most."""
    if session is None:
        return _alone(problem, theory, work)
    return _ask(problem, theory, work, session, (threading.get_ident(), True))


def end_session() -> None:
    """Lets z3 get ready for the next one while Python works on, and ends the spare, which takes 40 MB."""
    thread = threading.get_ident()
    _reset((thread, True))
    _sessions.pop((thread, False), None)
    if spare := _running.pop((thread, False), None):
        spare.end()


def _reset(owner: _Owner) -> None:
    if _sessions.get(owner, _NEW) is not _NEW:
        del _sessions[owner]
        _running[owner].tell(_RESET)
        _sessions[owner] = _NEW


def _ask(problem: str, theory: Theory, work: int, session: object, owner: _Owner) -> Answer:
    before = _sessions.pop(owner, None)
    start = "" if before is _NEW else "(pop)(push)" if before is session else _RESET
    command = "(check-sat)" if theory == "linear" else _command(problem, theory)
    answer = _check(start + problem.partition(")")[2], command, work, owner)
    if answer[0] != "unknown":
        _sessions[owner] = session
    return answer


def is_unsatisfiable(problem: str) -> bool:
    """For a problem that was found so before. Here alone an answer may depend on the questions before it."""
    theory = next(theory for theory, logic in LOGICS.items() if problem.startswith(f"(set-logic {logic})"))
    return ask(problem, theory, 600_000, is_unsatisfiable)[0] == "unsat"
