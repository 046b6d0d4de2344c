""" "Holds by" gives the reason that a lecturer would, and none that only serves a side condition."""

from functools import cache
from importlib.resources import files

import pytest
from chalkcheck.checking import check_document
from chalkcheck.reader.source import load_text

RANDOM = "Let $X$ and $Y$ be random variables. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $x$ be real. Then $(x + 1)^2 = x^2 + 2x + 1$.", "algebra"),
        ("Let $n$ be a positive integer. Then $2^{2n} > 0$.", "laws of powers"),
        (r"Let $x \in (0, 1)$ and $n$ be a positive integer. Then $(1 - x)^n \le e^{-x n}$.", r"$1 + x \le e^x$"),
        (r"Let $t > 0$. Then $\ln(1 + t) \le t$.", r"$\ln x \le x - 1$ at $x = 1 + t$"),
        (RANDOM + r"Then $\mathbb{E}[X + Y] = \mathbb{E}[X] + \mathbb{E}[Y]$.", "linearity of expectation"),
        (RANDOM + r"Then $\Pr[X > 2] \le \Pr[X > 1]$.", "one event implies the other"),
        (RANDOM + r"Then $\Pr[X > 2] = 1 - \Pr[X \le 2]$.", "the rules of probability"),
        (RANDOM + r"Suppose $\mathbb{E}[X] \ge 2$. Then $\mathbb{E}[X] \ge 1$.", "the assumptions; algebra"),
        (RANDOM + r"Then $\Pr[X > Y] \le 1$.", "a probability lies between 0 and 1"),
        (r"Let $a$ be real. Define $f(x) = x^2$. Then $f(a) = a^2$.", "the definition of $f$"),
    ],
)
def test_the_reason_of_a_step(text, expected):
    assert "; ".join(check_document(load_text(text)).steps[-1].by) == expected


@cache
def shipped(path):
    return check_document(files("chalkcheck.theorems") / path)


def test_a_theorem_holds_by_the_ideas_of_its_proof():
    reasons = shipped("no_free_lunch/proof.md").goals[-1].by
    assert reasons[:3] == ("the steps of its proof", "max ≥ mean", "the result “a quarter on average”")
    assert "linearity of expectation" not in reasons


def test_a_cited_lemma_is_the_whole_reason():
    [step] = [step for step in shipped("no_free_lunch/proof.md").steps if step.source.startswith(r"\max")]
    assert step.by == ("max ≥ mean",)
    assert "no value exceeds the maximum" in shipped("lemmas/max_mean.md").goals[0].by


@pytest.mark.parametrize(
    ("assumption", "expected"),
    [
        (
            r"Let $A$ be a set. Suppose $\lnot (|A| < \infty)$. Let $B \subseteq A$ be a finite set.",
            "make a set infinite",
        ),
        (r"Let $B$ be a finite set. Suppose $|B| > 10^6$.", "those proofs say nothing"),
    ],
)
def test_assumptions_without_a_finite_model_are_described_truly(assumption, expected):
    claim = r"There is $p \in A$ such that $p \notin B$." if "A" in assumption else "Then $|B| > 5$."
    result = check_document(load_text(f"{assumption} {claim}"))
    assert result.steps[-1].verdict == "proved"
    assert [expected in note for note in result.notes] == [True]
