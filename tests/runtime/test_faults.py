"""A run that could not finish writes all its results, names the cause and ends with status 2."""

import json
import signal
import subprocess
import sys
import time

import chalkcheck
import psutil
import pytest
from chalkcheck.kernel import ClockStopped
from chalkcheck.kernel.process import SolverProcess
from chalkcheck.kernel.solver import _program

TEXT = "Let $x > 2$. Then $x + 3 > 4$.\n\nHence $1 + 1 = 3$.\n"
BUG = "def bug(*_, **__): raise KeyError('planted')\n"
# Each is run as `sitecustomize`, so that it reaches the workers too.
SABOTAGE = {
    "prover": (
        BUG + "from chalkcheck.prover.search import Search\nprove = Search.prove\n"
        "Search.prove = lambda s, goal, *a, **k: (bug if goal.variables else prove)(s, goal, *a, **k)",
        "KeyError: 'planted'",
    ),
    "no solver": ("from chalkcheck.kernel import solver; solver._program = lambda: 'no-z3'", "no-z3 cannot start"),
    "dead solver": (
        "import sys; from chalkcheck.kernel import solver; solver._program = lambda: sys.executable",
        "the solver ended with status 2",
    ),
}
HARD = (
    "(declare-const u Int)(declare-const v Int)(declare-const w Int)(assert (= (+ (* u u u) (* v v v) (* w w w)) 33))"
)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.delenv("CHALKCHECK_DEBUG", raising=False)
    monkeypatch.setenv("CHALKCHECK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a.md").write_text(TEXT)
    (tmp_path / "site").mkdir()

    def sabotaged(code, *arguments):
        (tmp_path / "site" / "sitecustomize.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
        command = [sys.executable, "-B", "-m", "chalkcheck", *arguments, "--json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, json.loads(done.stdout), done.stderr

    return sabotaged


@pytest.mark.parametrize("kind", SABOTAGE)
def test_check_loses_one_step_and_a_later_run_does_not(run, tmp_path, kind):
    code, cause = SABOTAGE[kind]
    status, data, errors = run(code, "check", "a.md", "--report", "out")
    lost, false = data["documents"][0]["steps"]
    assert (status, lost["verdict"], false["verdict"], false["fault"]) == (2, "undecided", "refuted", None)
    assert cause in lost["fault"] and cause in errors and (tmp_path / "out" / "index.html").exists()
    status, data, _ = run("", "check", "a.md")
    assert (status, data["documents"][0]["steps"][0]["verdict"]) == (1, "proved")


def test_a_fault_in_the_context_counts(run, tmp_path):
    (tmp_path / "b.md").write_text("No steps.\n")
    status, _, errors = run(SABOTAGE["prover"][0], "check", "b.md", "--context", "a.md")
    assert status == 2 and "planted" in errors


def test_a_file_that_breaks_the_reader_costs_no_other(run, tmp_path):
    (tmp_path / "b.md").write_text(TEXT)
    code = (
        BUG
        + "from chalkcheck.reader import Reader\nread = Reader.read\n"
        + "Reader.read = lambda r, d, *a: (bug if d.path == 'b.md' else read)(r, d, *a)"
    )
    status, data, errors = run(code, "check", "a.md", "b.md")
    assert [[step["verdict"] for step in one["steps"]] for one in data["documents"]] == [
        ["proved", "refuted"],
        ["undecided"],
    ]
    assert status == 2 and "b.md: an internal error" in errors


@pytest.mark.parametrize("kind", ["prover", "no solver"])
def test_verify(run, tmp_path, kind):
    (tmp_path / "course" / "one").mkdir(parents=True)
    (tmp_path / "course" / "one" / "proof.md").write_text("Let $x > 2$. Then $x + 3 > 4$.\n")
    status, data, errors = run(SABOTAGE[kind][0], "verify", "--library", "course")
    assert (status, data["results"][0]["verdict"]) == (2, "undecided") and SABOTAGE[kind][1] in errors


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            BUG + "from chalkcheck.rechecking import replaying; replaying.mismatch = lambda *_: 1 / 0",
            "ZeroDivisionError",
        ),
        (BUG + "import cvc5; cvc5.TermManager = bug", "the second solver failed"),
    ],
)
def test_recheck(run, tmp_path, code, cause):
    chalkcheck.check(tmp_path / "a.md", report=tmp_path / "out")
    status, data, errors = run(code, "recheck", "out")
    assert (status, [step["outcome"] for step in data["steps"]]) == (2, ["second solver gave up"]) and cause in errors


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to pause a process")
def test_the_clock_counts_computing_and_not_waiting():
    z3 = SolverProcess([_program(), "-in"], 0.2)
    z3._solver.send_signal(signal.SIGSTOP)
    waker = subprocess.Popen(["sh", "-c", f"sleep 2.5; kill -CONT {z3._solver.pid}"])
    assert z3.run("(check-sat)") == ["sat"]
    waker.wait()
    with pytest.raises(ClockStopped):
        z3.run(HARD + "(check-sat)")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal for a crash")
def test_a_solver_that_crashes_gives_no_answer():
    crashing = SolverProcess([sys.executable, "-c", "import os; input(); os.abort()"], 5)
    assert crashing.run("(check-sat)\n") == []
    assert crashing.ended.is_set()


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_busy_solver_ends_with_its_parent(ending):
    code = (
        "from chalkcheck.kernel.solver import SolverProcess, _program\n"
        "z3 = SolverProcess([_program(), '-in'], 1000)\n"
        f"print(z3._solver.pid, flush=True); z3.run({HARD + '(check-sat)'!r})"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        z3 = psutil.Process(int(parent.stdout.readline()))
        while z3.cpu_times().user < 0.1:
            time.sleep(0.02)
        getattr(parent, ending)()
    for _ in range(1000):
        try:
            if z3.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.02)
    z3.kill()
    pytest.fail("z3 is still running")
