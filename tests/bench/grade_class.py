"""Time `chalkcheck grade` on a generated class: python tests/bench/grade_class.py [STUDENTS]

Every submission has about 40 steps. Each student picks their own constants and letters, so that no verdict can simply
be remembered from another's, and about one answer in six has a mistake. Exits 1 if an outcome is not the planted one.
"""

import argparse
import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path
from string import Template

SHEET = r"""# Benchmark

## Problem 1 (10 points)
Let $N \ge 1$ be a real number, let $m$ be a positive integer, and let $\epsilon \in (0,1)$ and $\delta \in (0,1)$.
Assume that $m \epsilon \ge \ln(N/\delta)$. Show that $N (1-\epsilon)^m \le \delta$.

## Problem 2 (10 points)
Let $Z$ be a random variable such that $0 \le Z \le 1$. Assume that $E[Z] \ge 1/2$. Show that $P(Z \ge 1/4) \ge 1/3$.

## Problem 3 (10 points)
Let $n$ be a positive integer and let $x_1, \dots, x_n$ be real numbers. Define $\mu = \frac{1}{n} \sum_{i=1}^n x_i$.
Show that $\sum_{i=1}^n (x_i - \mu)^2 \le \sum_{i=1}^n x_i^2$.

## Problem 4 (10 points)
Let $n$ and $d$ be positive integers, let $X \in \mathbb{R}^{n \times d}$ and let $y \in \mathbb{R}^n$.
Assume that $X^T X$ is invertible. For every $w \in \mathbb{R}^d$, define $L(w) = \|Xw - y\|^2$.
Let $v \in \mathbb{R}^d$ be such that $\nabla L(v) = 0$. Show that $v = (X^T X)^{-1} X^T y$.
"""

# An answer, with @c for the student's constant and @j for their index; and the edit that plants a mistake in it.
ANSWERS = [
    (
        r"""We have $@c m \epsilon \ge @c \ln(N/\delta)$, so $-m \epsilon \le -\ln(N/\delta) = \ln(\delta/N)$.
Note that $0 \le 1 - \epsilon \le e^{-\epsilon}$. Hence
$$@c N (1-\epsilon)^m \le @c N e^{-m \epsilon} \le @c N e^{\ln(\delta/N)} = @c N \frac{\delta}{N} = @c \delta.$$
Therefore $N (1-\epsilon)^m \le \delta$.""",
        (r"^m \le @c N e^{-m", r"^m = @c N e^{-m"),
    ),
    (
        r"""Let $Y = @c (1 - Z)$. Then $Y \ge 0$ and $E[Y] = @c - @c E[Z] \le @half$. By Markov's inequality,
$$P(Z < 1/4) = P(Y > @most) \le P(Y \ge @most) \le \frac{E[Y]}{@most} \le \frac{@half}{@most} = \frac{2}{3}.$$
So $P(Z \ge 1/4) = 1 - P(Z < 1/4) \ge 1 - \frac{2}{3} = \frac{1}{3}$.""",
        (r"E[Z] \le", r"E[Z] \ge"),
    ),
    (
        r"""Note that $\sum_{@j=1}^n @c x_@j = @c n \mu$ and $\sum_{@j=1}^n @c \mu^2 = @c n \mu^2 \ge 0$. Then
\begin{align*}
@c \sum_{@j=1}^n (x_@j - \mu)^2 &= \sum_{@j=1}^n (@c x_@j^2 - @twice x_@j \mu + @c \mu^2) \\
&= @c \sum_{@j=1}^n x_@j^2 - @twice \mu \sum_{@j=1}^n x_@j + @c n \mu^2 \\
&= @c \sum_{@j=1}^n x_@j^2 - @twice n \mu^2 + @c n \mu^2 \\
&= @c \sum_{@j=1}^n x_@j^2 - @c n \mu^2 \\
&\le @c \sum_{@j=1}^n x_@j^2.
\end{align*}
Thus $\sum_{@j=1}^n (x_@j - \mu)^2 \le \sum_{@j=1}^n x_@j^2$.""",
        (r"x_@j + @c n \mu^2", r"x_@j + @c \mu^2"),
    ),
    (
        r"""We have $@c L(v) = @c (Xv - y)^T (Xv - y) = @c v^T X^T X v - @twice y^T X v + @c y^T y$. Then
$$0 = @c \nabla L(v) = @twice X^T (Xv - y) = @twice X^T X v - @twice X^T y.$$
So $@c X^T X v = @c X^T y$, and $X^T X v = X^T y$. Hence $v = (X^T X)^{-1} X^T X v = (X^T X)^{-1} X^T y$.""",
        (r"X v - @twice X^T y", r"X v + @twice X^T y"),
    ),
]


class Blanks(Template):
    delimiter = "@"
    idpattern = "[a-z]+"


def write_class(folder: Path, students: int) -> dict[tuple[str, str], str]:
    """Returns the planted outcomes."""
    chance, planted = random.Random(0), {}
    (folder / "sheet.md").write_text(SHEET)
    (folder / "submissions").mkdir()
    for student in range(students):
        constant = 4 * (student + 1)
        blanks = {"c": constant, "twice": 2 * constant, "half": constant // 2, "most": Fraction(3, 4) * constant}
        parts = []
        for number, (answer, mistake) in enumerate(ANSWERS, 1):
            is_wrong = chance.random() < 1 / 6
            planted[f"s{student}", str(number)] = "flawed" if is_wrong else "correct"
            text = Blanks(answer.replace(*mistake) if is_wrong else answer).substitute(blanks, j=chance.choice("ijk"))
            parts.append(f"## Problem {number}\n\n{text}\n")
        chance.shuffle(parts)
        (folder / "submissions" / f"s{student}.md").write_text("\n".join(parts))
    return planted


def timed(label: str, folder: Path) -> None:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "chalkcheck", "grade", "sheet.md", "submissions", "--out", "out"]
    environment = {**os.environ, "CHALKCHECK_CACHE": str(folder / "cache")}
    if subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, env=environment).returncode > 1:
        sys.exit("chalkcheck grade failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of Python's CPU time")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=150)
    students = parser.parse_args().students
    with tempfile.TemporaryDirectory() as name:
        planted = write_class(Path(name), students)
        timed(f"{students} submissions", Path(name))
        timed("unchanged rerun", Path(name))
        with Path(name, "out", "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")
    misses = [row for row in rows if row["outcome"] != planted[row["student"], row["problem"]]]
    print(f"{len(rows) - len(misses)} of {len(rows)} outcomes as planted")
    for (problem, outcome, reason), count in Counter(
        (row["problem"], row["outcome"], row["reason"]) for row in misses
    ).most_common(5):
        print(f"  problem {problem}, {count} times {outcome}: {reason}")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
