"""How soon an editor has the verdict on an edited step, and whether the server's memory grows.

`python -m bench.editing [EDITS]`, from tests/, measures this alone.
"""

import random
import statistics
import subprocess
import sys
import time
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lsp.editor import Editor

URI = "untitled:homework"
PROBLEMS = 15  # three fill a page
PROBLEM = Template(r"""
\section*{Problem $k}
Let \(x\) be real and assume \(x > $k\). Then
\begin{align*}
(x + $a)^2 &= (x + $a)(x + $a) \\
  &= x^2 + $twice x + $square \\
  &> $twice x.
\end{align*}
Let \(X\) be a non-negative random variable. By Markov's inequality,
\[ P(X \ge $k) \le \frac{E[X]}{$k}. \]
Let \(u, v \in \mathbb{R}^d\). Then
\begin{align*}
\|u - $k v\|^2 &= (u - $k v)^T (u - $k v) \\
  &= \|u\|^2 - 2 \cdot $k u^T v + $k^2 \|v\|^2.
\end{align*}
""")


class Editing(NamedTuple):
    median: float  # seconds
    worst: float
    growth: float  # the memory at the end, as a multiple of that after a fifth of the edits


def homework(numbers: list[int], wrong: int | None) -> str:
    return "".join(
        PROBLEM.substitute(k=at + 2, a=a, twice=2 * a, square=a * a + (at == wrong)) for at, a in enumerate(numbers)
    )


def memory(pid: int) -> int:
    """The resident kilobytes of a process and all that it started."""
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,rss="], capture_output=True, text=True, check=True).stdout
    rows = [tuple(map(int, row.split())) for row in listed.splitlines()]
    family = {pid}
    while children := {child for child, parent, _ in rows if parent in family} - family:
        family |= children
    return sum(size for process, _, size in rows if process in family)


def measure(edits: int = 1000) -> Editing:
    """Edits take turns to break a problem with numbers that were never seen, and to mend it."""
    chance, numbers, seconds, early = random.Random(0), list(range(2, PROBLEMS + 2)), [], 0
    with TemporaryDirectory() as cache, Editor(cache=cache) as editor:
        editor.open(URI, homework(numbers, None))
        if editor.marks(URI):
            sys.exit("the correct homework has marks")
        for edit in range(edits):
            breaking = edit % 2 == 0
            if breaking:
                problem = chance.randrange(PROBLEMS)
                numbers[problem] = 100 + edit
            start = time.perf_counter()
            editor.type(URI, homework(numbers, problem if breaking else None))
            editor.marks(URI, bool if breaking else lambda marks: not marks)
            seconds.append(time.perf_counter() - start)
            if edit == edits // 5:
                early = memory(editor.process.pid)
        return Editing(statistics.median(seconds), max(seconds), memory(editor.process.pid) / early)


if __name__ == "__main__":
    print(measure(*map(int, sys.argv[1:])))
