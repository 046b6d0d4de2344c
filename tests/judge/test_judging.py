"""What the case files cannot say: citing, the theorems behind verdicts, and failures inside the search."""

from pathlib import Path

import pytest
from chalkcheck.judge import Judgement, Library, judge
from chalkcheck.judge.clock import OutOfTime, time_limit
from chalkcheck.judge.context.lemmas import names
from chalkcheck.judge.search import findings
from chalkcheck.kernel import ClockStopped
from chalkcheck.reader import read
from chalkcheck.reader.source import load_text
from chalkcheck.runtime.searches import prove

# Its proof needs an induction, so the prover does not find it unaided.
LEMMA = r"""
**Lemma (tower bound).** Let $a : \mathbb{R} \to \mathbb{R}$ be a function with $a(0) \ge 0$.
Suppose $a(j+1) \ge a(j)$ for all integers $j \ge 0$. Let $n \ge 0$ be an integer. Then $a(n) \ge 0$.

*Proof.* By induction on $n$, we have $a(n) \ge 0$. ∎
"""
USE = r"""
Let $b : \mathbb{R} \to \mathbb{R}$ be a function with $b(0) \ge 0$.
Suppose $b(j+1) \ge b(j)$ for all integers $j \ge 0$. By the tower bound, we have $b(1000) \ge 0$.
"""


def judged(text: str, library: Library | None = None) -> Judgement:
    return judge(read(load_text(text)), library=library or Library())


def library_with(folder: Path, lemma: str, *forbidden: str) -> Library:
    (folder / "lemmas").mkdir()
    (folder / "lemmas" / "tower.md").write_text(lemma, encoding="utf-8")
    return Library((folder,), forbidden)


def test_a_cited_lemma_is_checked_and_used(tmp_path: Path) -> None:
    ruling = judged(USE, library_with(tmp_path, LEMMA)).rulings[-1]
    assert (ruling.result.verdict, ruling.cited) == ("proved", ("tower bound",))


def test_a_forbidden_lemma_is_not_used(tmp_path: Path) -> None:
    library = library_with(tmp_path, LEMMA, "the tower bound")
    assert "tower bound" in dict(library.catalogue())
    assert judged(USE, library).rulings[-1].cited == ()


def test_a_false_lemma_that_cites_itself_proves_nothing(tmp_path: Path) -> None:
    lemma = "**Lemma (tower bound).** Let $n$ be a positive integer. Then $n! \\le 100^n$.\n\n"
    library = library_with(tmp_path, lemma + "*Proof.* By the tower bound, $n! \\le 100^n$. ∎\n")
    assert library.cited_by(["by the tower bound"]) == []


@pytest.mark.parametrize(
    ("hint", "title", "named"),
    [
        ("by Markov", "Markov's inequality", True),
        ("Cauchy-Schwarz", "Cauchy–Schwarz inequality", True),
        ("by Markov", "reverse Markov inequality", False),
        ("by the bound above", "union bound", False),
        ("by the lemma", "lemma", False),
    ],
)
def test_hints_name_titles(hint: str, title: str, named: bool) -> None:
    assert names(hint, title) is named


def test_a_proof_rests_on_stated_assumptions_alone() -> None:
    last = judged("Let $x > 2$. Let $y > 0$.\nThen $x^2 > 4$.\nSo $x^2 + 1 > 5$.").rulings[-1]
    assert last.theorem is not None and last.theorem.hypotheses
    assert {variable.name for fact in last.assumptions for variable in fact.term.variables} == {"x"}
    assert all(fact.kind != "claimed" for fact in last.assumptions)


@pytest.mark.parametrize(("error", "words"), [(ClockStopped("late"), "late"), (KeyError("bug"), "internal error")])
def test_a_failed_search_costs_only_a_verdict(monkeypatch: pytest.MonkeyPatch, error: Exception, words: str) -> None:
    def fail(*_: object, **__: object) -> None:
        monkeypatch.setattr(findings, "prove", prove)
        raise error

    monkeypatch.delenv("CHALKCHECK_DEBUG", raising=False)
    monkeypatch.setattr(findings, "prove", fail)
    first, second = judged("Let $x$ be real. Then $x^2 \\ge 0$. Hence $1 + 1 = 3$.").result.steps
    assert first.verdict == "undecided" and words in first.message and words in first.fault
    assert second.verdict == "refuted"


def test_the_clock_stops_a_search_that_catches_errors() -> None:
    with pytest.raises(OutOfTime), time_limit(0.01):
        while True:
            try:
                sum(range(1000))
            except Exception:
                continue
