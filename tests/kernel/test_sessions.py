"""z3 is not asked twice what two sessions begin with, and no answer shows it."""

import pytest
from chalkcheck.kernel import solver
from chalkcheck.kernel.obligation import obligation
from chalkcheck.kernel.process import SolverProcess
from chalkcheck.terms import le, var

x = var("x")
PROBLEMS = [obligation([le(k, x), le(x, 5), le(x, 2)], "linear").text for k in range(5)]


@pytest.fixture
def questions(monkeypatch):
    """The scripts that reach a new z3, which remembers no answer."""
    asked, run = [], SolverProcess.run
    solver.stop()
    monkeypatch.setattr(solver, "_answers", {})
    monkeypatch.setattr(SolverProcess, "run", lambda z3, script: (asked.append(script), run(z3, script))[1])
    return asked


def answers_to(*numbers):
    session = solver.Session()
    found = [solver.ask(PROBLEMS[number], "linear", 10_000, session) for number in numbers]
    solver.end_session()
    return found


def test_a_repeated_session_asks_nothing(questions):
    first = answers_to(0, 3, 1)
    assert [answer for answer, _ in first] == ["sat", "unsat", "sat"]
    questions.clear()
    assert answers_to(0, 3, 1) == first
    assert questions == []


def test_a_session_that_goes_its_own_way_first_puts_z3_where_it_would_have_been(questions):
    alone = answers_to(0, 3, 4)
    asked_alone = questions[-3:]
    solver._answers.clear()
    answers_to(0, 3, 1)
    questions.clear()
    assert answers_to(0, 3, 4) == alone
    assert questions == asked_alone


def test_a_session_that_another_interrupts_starts_again_from_a_reset(questions):
    session = solver.Session()
    solver.ask(PROBLEMS[0], "linear", 10_000, session)
    first = questions[-1]
    solver.ask(PROBLEMS[1], "linear", 10_000, solver.Session())
    questions.clear()
    assert solver.ask(PROBLEMS[3], "linear", 10_000, session) == ("unsat", (0, 2))
    assert questions[0].startswith("(reset)")
    assert questions[1] == first
