"""`make bench`: each speed target, beside the released version and Math-Verify. Prints Markdown."""

import argparse
import gc
import json
import os
import platform
import statistics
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

from . import documents, editing, grade_class, sameness
from .marking import BROKEN, MARKS, mark
from .processes import CHALKCHECK, Run, run
from .tables import header, row, target, targets

HERE = Path(__file__).resolve().parent
PARTS = ("documents", "cases", "commands", "editing", "class", "sameness")
NAMED_RESULTS = ("finite_class_bound", "nfl_markov_step", "normal_equations")
PROBLEM = Template(r"""
## Problem $k

Let \(x\) be real and assume \(x > $k\).
Then \((x + $k)^2 = x^2 + $twice x + $square > $twice x\). So \(x^2 > $square\).
""")


def median_seconds(repeats: int, *arguments: str | Path, program: Path = CHALKCHECK) -> float:
    return statistics.median(run(program, *arguments, statuses=(0,)).wall for _ in range(repeats))


def score(tool: str, cases: Sequence[Case], verdicts: Sequence[Sequence[str]], done: Run) -> None:
    marks = Counter(mark(case.expectation, found) for case, found in zip(cases, verdicts, strict=True))
    row(tool, *(marks[name] for name in MARKS), f"{done.wall:.1f} s", f"{done.cpu:.1f} s")


def compare(cases: Sequence[Case], files: Sequence[Path], released: Path) -> float:
    """Print each tool's score, from one call on all cases, and give our time as a multiple of the peer's."""
    header(f"{len(cases)} cases", *MARKS, "wall time", "CPU time")
    for name, program in (("the release", released), ("chalkcheck", CHALKCHECK)):
        ours = run(program, "check", "--json", *files)
        checked = json.loads(ours.output)["documents"]
        score(name, cases, [[step["verdict"] for step in document["steps"]] for document in checked], ours)
    peers = run(sys.executable, HERE / "peer.py", *files, statuses=(0,))
    score("Math-Verify with sympy", cases, [[verdict] for verdict in peers.output.split()], peers)
    return ours.wall / peers.wall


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


def measure_cases(cases: Sequence[Case], files: Sequence[Path], released: Path) -> None:
    against_peer = compare(cases, files, released)
    targets()
    target("all cases in one call, against the peer's time", against_peer, 0.5, "×")
    steps = [seconds for case in cases for seconds in step_seconds(case.text)]
    target(f"median of {len(steps)} steps", 1000 * statistics.median(steps), 20, " ms")
    target("95th percentile of those steps", 1000 * statistics.quantiles(steps, n=20)[-1], 500, " ms")


def measure_commands(released: Path) -> None:
    targets()
    for name, program in (("", CHALKCHECK), (", by the release", released)):
        seconds = median_seconds(5, "check", HERE / "ten_steps.md", program=program)
        target(f"`check` on ten steps, whole process{name}", seconds, 1, " s")
    target("a document ten times as long", growth(), 12, "×")
    target("`--help`", median_seconds(11, "--help"), 0.2, " s")
    target("`verify` on the three named results", median_seconds(3, "verify", *NAMED_RESULTS), 10, " s")
    target("labelings at n = 4, against a plain loop", enumeration_speed_up(4), 1000, "×", at_least=True)


def measure_editing() -> None:
    targets()
    edits = editing.measure()
    target("the verdict on an edited step in five pages, median of 1,000 edits", edits.median, 0.5, " s")
    target("the slowest of those", edits.worst, 2, " s")
    target("the language server's memory after 1,000 edits, against 200", edits.growth, 1.1, "×")


def measure_class(released: Path) -> None:
    targets()
    with tempfile.TemporaryDirectory() as name:
        grade_class.write_class(folder := Path(name), 150)
        for number, (by, program) in enumerate((("", CHALKCHECK), (", by the release", released))):
            done = run(program, "grade", folder / "sheet.md", folder / "submissions", "--out", folder / f"out{number}")
            target(f"150 submissions{by}", done.wall, 30, " s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path, help="folders or files of whole documents")
    parser.add_argument("--released", type=Path, required=True, help="the chalkcheck program of the release")
    parser.add_argument("--cases", type=Path, help="a folder of cases, in place of tests/cases")
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--result", action="append", default=[], help="for sameness, in place of the whole library")
    options = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Load average at the start: {os.getloadavg()[0]:.1f}")
    given = [case for path in sorted(options.cases.glob("*.md")) for case in cases_in(path)] if options.cases else CASES
    cases = [case for case in given if case.expectation in BROKEN]
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.md") for number in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(case.text, encoding="utf-8")
        parts = {
            "documents": lambda: options.documents and documents.measure(options.documents, options.released),
            "cases": lambda: measure_cases(cases, files, options.released),
            "commands": lambda: measure_commands(options.released),
            "editing": measure_editing,
            "class": lambda: measure_class(options.released),
            "sameness": lambda: sameness.measure(files, options.result),
        }
        for name in options.only or PARTS:
            parts[name]()


if __name__ == "__main__":
    main()
