"""Neither the cache nor the workers change a verdict, and a run can be followed and cancelled."""

import os
import pickle
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import chalkcheck
import psutil
import pytest
from chalkcheck import prover
from chalkcheck.checking import check_inputs
from chalkcheck.engine import Engine
from chalkcheck.inputs import load_inputs
from chalkcheck.judge import ahead
from chalkcheck.kernel import assume
from chalkcheck.refuter.search import ModelSearch
from chalkcheck.runtime import cache, searches
from chalkcheck.runtime.answers import Answers, Cancelled
from chalkcheck.runtime.pool import WorkerLost, WorkerPool
from chalkcheck.terms import le, var

PROBLEM = r"""# Problem {n}

Let $x > {n}$ and let $y$ be real. Then $x^2 + y^2 > {n}$. Hence $(x + y)^2 = x^2 + {n} y^2$.
Then $\frac{{y}}{{y}} + {n} = 1 + {n}$.

"""
TEXT = "".join(PROBLEM.format(n=n) for n in range(1, 4))
HARD = "Let $n$ be a positive integer. Then $1 + 1 = 2$. Then $n^{1/n} \\le \\frac{29}{20}$. Then $2 + 2 = 5$.\n"


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.md").write_text(TEXT)
    return tmp_path / "notes.md"


def stored():
    return Path(os.environ["CHALKCHECK_CACHE"], "answers-1.sqlite")


def forbid_searching(monkeypatch):
    monkeypatch.setenv("CHALKCHECK_DEBUG", "1")
    monkeypatch.setattr(prover, "prove", None)
    monkeypatch.setattr(ModelSearch, "run", None)


def test_a_warm_run_searches_for_nothing_and_certifies_the_same(notes, tmp_path, monkeypatch):
    cold = chalkcheck.check(notes, report=tmp_path / "cold")
    assert [step.verdict for step in cold.documents[0].steps] == ["proved", "refuted", "conditional"] * 3
    forbid_searching(monkeypatch)
    warm = chalkcheck.check(notes, report=tmp_path / "warm")
    assert warm == cold and warm.documents[0].certificate == cold.documents[0].certificate
    assert chalkcheck.recheck(tmp_path / "warm").counts["confirmed"] == 3


def test_an_edit_asks_again_only_what_it_touches(notes):
    with Engine(cache=False, workers=1) as engine:
        check_inputs(load_inputs([notes]), engine=engine)
        before = len(engine.answers.known)
        edited = load_inputs([notes], unsaved={notes: TEXT.replace("y^2 > 2", "y^2 > 3")})
        assert "> 3" in check_inputs(edited, engine=engine).documents[0].steps[3].source
        assert 0 < len(engine.answers.known) - before < before / 4
    assert not stored().exists()


@pytest.mark.parametrize("damage", ["entries", "file", "folder"])
def test_damage_is_a_miss(notes, damage, monkeypatch):
    cold = chalkcheck.check(notes)
    if damage == "entries":
        with closing(sqlite3.connect(stored())) as database, database:
            database.execute("UPDATE answers SET value = ?", (pickle.dumps(False),))
    elif damage == "file":
        stored().write_bytes(b"no database" * 1000)
    else:
        monkeypatch.setenv("CHALKCHECK_CACHE", str(notes))
    assert chalkcheck.check(notes) == cold
    if damage == "file":
        chalkcheck.check(notes)
        forbid_searching(monkeypatch)
        assert chalkcheck.check(notes) == cold


def test_a_wrong_recipe_proves_nothing(monkeypatch):
    x = var("x")
    goal, fact = le(x, 0), assume(le(x, 1))
    for recipe in (((("solve", (0,), (goal,), "linear"),), 1), ((("assume", (), (goal,), ""),), 1), ((), 0)):
        answers = Answers()
        with answers.in_use():
            assert searches.prove(goal, [fact]) is None
            answers.known[list(answers.known)[-1]] = pickle.dumps(recipe)
            assert searches.prove(goal, [fact]) is None


def test_a_stored_answer_runs_no_code():
    answers = Answers()
    assert answers.to(("question",), lambda: 1) == 1
    answers.known = dict.fromkeys(answers.known, pickle.dumps(partial(abs, -3)))
    assert answers.to(("question",), lambda: 2) == 2


def test_the_cache_keeps_to_its_size_and_keeps_the_newest(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 100_000)
    with closing(cache.Cache(tmp_path)) as store:
        for number in range(300):
            store.put({b"%d" % number: bytes(1000)})
        assert (store.get(b"0"), store.get(b"299")) == (None, bytes(1000))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 100_000


def test_the_cache_survives_two_writers_that_are_killed(tmp_path):
    code = (
        "import itertools, pathlib, sys; from chalkcheck.runtime.cache import Cache\n"
        "store = Cache(pathlib.Path(sys.argv[1]))\n"
        "for n in itertools.count():\n"
        "    store.put({sys.argv[2].encode() + b'%d' % n: b'answer'})\n"
        "    if n == 20: print(flush=True)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, tmp_path, name], stdout=subprocess.PIPE) for name in "ab"]
    for writer in writers:
        with writer:
            writer.stdout.readline()
            writer.kill()
    with closing(cache.Cache(tmp_path)) as store:
        store.put({b"c": b"answer"})
        assert [store.get(key) for key in (b"a20", b"b20", b"c")] == [b"answer"] * 3


def test_workers_within_a_document_spare_the_judge_and_change_nothing(notes, monkeypatch):
    inputs, pool = load_inputs([notes]), WorkerPool(3)
    with Engine(cache=False, workers=1) as engine:
        alone = check_inputs(inputs, engine=engine)
    for seconds in ("_TELLING", "_SOME", "_WORTH_IT"):
        monkeypatch.setattr(ahead, seconds, 0)
    monkeypatch.setattr(ahead, "_SHORTEST", 3)
    monkeypatch.setattr(pool, "cut_short", lambda future: None)  # the judge waits for them

    def progress(done, total):
        if done == 3:
            forbid_searching(monkeypatch)

    with Engine(cache=False) as engine:
        engine.pool = pool
        assert check_inputs(inputs, engine=engine, progress=progress) == alone


def test_verdicts_stream_and_the_cheap_ones_do_not_wait(notes):
    notes.write_text(HARD)
    told = []
    with Engine(workers=1) as engine:
        result = check_inputs(load_inputs([notes]), engine=engine, on_step=lambda *news: told.append(news))
    easy, hard, false = result.documents[0].steps
    assert [(step, final) for step, _, final in told] == [(easy, True), (false, False), (hard, True), (false, True)]


def test_a_cancelled_run_stops_and_the_next_goes_on(notes):
    told = []
    with Engine(workers=1, cancelled=lambda: len(told) == 2) as engine:
        with pytest.raises(Cancelled):
            check_inputs(load_inputs([notes]), engine=engine, on_step=lambda *news: told.append(news))
        told.append(None)
        assert check_inputs(load_inputs([notes]), engine=engine) == chalkcheck.check(notes, cache=False)


def test_a_killed_worker_costs_only_its_job():
    with WorkerPool(1) as pool:
        done = dict(pool.as_done({1: partial(abs, -1), 2: partial(os._exit, 1), 3: partial(abs, -3)}))
    assert (done[1].result(), type(done[2].exception()), done[3].result()) == (1, WorkerLost, 3)


def test_a_busy_worker_ends_with_its_parent():
    code = (
        "import functools, os, time; from chalkcheck.runtime.pool import WorkerPool\n"
        "pool = WorkerPool(1); pid = pool.submit(os.getpid).result()\n"
        "job = pool.submit(functools.partial(time.sleep, 100)); print(pid, flush=True); job.result()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(1000):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.02)
    pytest.fail("the worker is still running")


def test_grade_needs_no_main_guard(tmp_path):
    example = Path(__file__).parents[2] / "docs" / "example"
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sys, chalkcheck\nmultiprocessing.set_start_method('spawn')\n"
        "print(chalkcheck.grade(*sys.argv[1:], jobs=1).checked)"
    )
    command = [sys.executable, "script.py", example / "sheet.md", example / "submissions", "out"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == [str(len(list((example / "submissions").iterdir())))], done.stderr
    assert stored().exists()
