"""`make bench`: chalkcheck beside Math-Verify on the project's cases, then each speed target. Prints Markdown.

A folder of other cases may be given as the argument.
"""

import gc
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path
from string import Template

from cases.test_cases import CASES, Case, cases_in
from chalkcheck.cli import COLLECTION_THRESHOLDS
from chalkcheck.judge import judge
from chalkcheck.reader import read
from chalkcheck.reader.source import load_text
from chalkcheck.theorems.no_free_lunch.labelings import enumerate_risks
from chalkcheck.theorems.no_free_lunch.learners import MEMORISE

from . import editing
from .marking import BROKEN, MARKS, mark

HERE = Path(__file__).resolve().parent
CHALKCHECK = Path(sys.executable).with_name("chalkcheck")
NAMED_RESULTS = ("finite_class_bound", "nfl_markov_step", "normal_equations")
PROBLEM = Template(r"""
## Problem $k

Let \(x\) be real and assume \(x > $k\).
Then \((x + $k)^2 = x^2 + $twice x + $square > $twice x\). So \(x^2 > $square\).
""")


def run(*command: str | Path, statuses: Sequence[int] = (0,)) -> tuple[str, float]:
    """What a whole process prints, and its wall time. A process that failed has no time worth reporting."""
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in statuses or not done.stdout:
        sys.exit(f"{command[0]} {command[1]} failed with status {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout, time.perf_counter() - start


def median_seconds(repeats: int, *arguments: str | Path) -> float:
    return statistics.median(run(CHALKCHECK, *arguments)[1] for _ in range(repeats))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def score(tool: str, cases: Sequence[Case], verdicts: Sequence[Sequence[str]], seconds: float) -> None:
    marks = Counter(mark(case.expectation, found) for case, found in zip(cases, verdicts, strict=True))
    row(tool, *(marks[name] for name in MARKS), f"{seconds:.1f} s")


def compare(cases: Sequence[Case]) -> float:
    """Print both tools' scores, each from one call on all cases, and give our time as a multiple of the peer's."""
    header(f"{len(cases)} cases", *MARKS, "wall time")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.md") for number in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(case.text, encoding="utf-8")
        output, ours = run(CHALKCHECK, "check", "--json", *files, statuses=(0, 1))
        documents = json.loads(output)["documents"]
        score("chalkcheck", cases, [[step["verdict"] for step in document["steps"]] for document in documents], ours)
        output, peers = run(sys.executable, HERE / "peer.py", *files)
        score("Math-Verify with sympy", cases, [[verdict] for verdict in output.split()], peers)
    return ours / peers


def step_seconds(text: str) -> list[float]:
    """The time that each step takes to judge, with an even share of the time that reading took."""
    start = time.perf_counter()
    derivation = read(load_text(text))
    moments = [time.perf_counter()]
    judge(derivation, progress=lambda *_: moments.append(time.perf_counter()))
    return [end - begin + (moments[0] - start) / len(derivation.steps) for begin, end in pairwise(moments)]


def growth() -> float:
    """How many times as long a whole process takes on 500 problems as on 50. No two problems are alike."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (50, 500):
            problems = (PROBLEM.substitute(k=k, twice=2 * k, square=k * k) for k in range(1, count + 1))
            Path(folder, "long.md").write_text("".join(problems), encoding="utf-8")
            seconds.append(median_seconds(1, "check", "--strict", Path(folder, "long.md")))
    return seconds[1] / seconds[0]


def errors_by_plain_loop(n: int) -> list[int]:
    points = range(2 * n)
    errors = []
    for labeling in range(4**n):
        labels = [labeling >> x & 1 for x in points]
        hypotheses = (MEMORISE.learn([(x, labels[x]) for x in sample]) for sample in product(points, repeat=n))
        errors.append(sum(hypothesis(x) != labels[x] for hypothesis in hypotheses for x in points))
    return errors


def enumeration_speed_up(n: int) -> float:
    start = time.perf_counter()
    errors = errors_by_plain_loop(n)
    plain = time.perf_counter() - start
    if errors != enumerate_risks(n, MEMORISE.answers).errors.tolist():
        sys.exit("the enumeration and the plain loop disagree")
    return plain / statistics.median(timeit.repeat(lambda: enumerate_risks(n, MEMORISE.answers), number=1, repeat=21))


def target(what: str, measured: float, goal: float, unit: str, *, at_least: bool = False) -> None:
    reached = measured >= goal if at_least else measured <= goal
    digits = 0 if measured >= 100 else 2
    row(what, f"{measured:,.{digits}f}{unit}", f"{'≥' if at_least else '≤'} {goal:,}{unit}", "yes" if reached else "no")


def main() -> None:
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    given = (
        [case for path in sorted(Path(sys.argv[1]).glob("*.md")) for case in cases_in(path)] if sys.argv[1:] else CASES
    )
    cases = [case for case in given if case.expectation in BROKEN]
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    against_peer = compare(cases)
    header("figure", "measured", "target", "reached")
    target("all cases in one call, against the peer's time", against_peer, 1, "×")
    steps = [seconds for case in cases for seconds in step_seconds(case.text)]
    target(f"median of {len(steps)} steps", 1000 * statistics.median(steps), 20, " ms")
    target("95th percentile of those steps", 1000 * statistics.quantiles(steps, n=20)[-1], 500, " ms")
    target("`check` on ten steps, whole process", median_seconds(5, "check", HERE / "ten_steps.md"), 1, " s")
    target("a document ten times as long", growth(), 12, "×")
    edits = editing.measure()
    target("the verdict on an edited step in five pages, median of 1,000 edits", edits.median, 0.5, " s")
    target("the slowest of those", edits.worst, 2, " s")
    target("the language server's memory after 1,000 edits, against 200", edits.growth, 1.1, "×")
    target("`--help`", median_seconds(11, "--help"), 0.2, " s")
    target("`verify` on the three named results", median_seconds(3, "verify", *NAMED_RESULTS), 10, " s")
    target("labelings at n = 4, against a plain loop", enumeration_speed_up(4), 1000, "×", at_least=True)


if __name__ == "__main__":
    main()
