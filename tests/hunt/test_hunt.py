"""A quick slice of the hunt."""

from collections import Counter
from types import SimpleNamespace

import pytest
from chalkcheck.kernel import assume
from chalkcheck.terms import eq, op, var

from . import duel
from .hunting import damage, infer, mutate, print_and_read, prover_against_evaluator, reword
from .propositions import TOPICS
from .statements import THEORIES


@pytest.fixture(autouse=True)
def _crashes_are_raised(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CHALKCHECK_DEBUG", "1")


def _seeds(kind: str, kinds: tuple[str, ...], count: int) -> range:
    return range(kinds.index(kind) + 2 * len(kinds), (count + 2) * len(kinds), len(kinds))


@pytest.mark.parametrize("theory", THEORIES)
def test_no_statement_is_both_proved_and_refuted(theory: str) -> None:
    outcomes = Counter(map(prover_against_evaluator, _seeds(theory, THEORIES, 10)))
    assert outcomes["proved"] and outcomes["refuted"], outcomes


def test_a_statement_too_large_to_multiply_out_is_undecided() -> None:
    letters = [var(letter) for letter in "abcdefgh"]
    total = op("add", *letters)
    claim = eq((total + 1) ** 30 * (total - 1) ** 30, (total**2 - 1) ** 30)
    assert duel.duel(SimpleNamespace(claim=claim, facts=()), "quick") == "undecided"


def test_no_inference_is_both_proved_and_refuted() -> None:
    outcomes = Counter(infer(seed) for topic in TOPICS for seed in _seeds(topic, TOPICS, 5))
    assert outcomes["proved"] and outcomes["refuted"], outcomes


@pytest.mark.parametrize("theory", THEORIES)
def test_printing_and_reading_gives_a_term_back(theory: str) -> None:
    assert len(list(map(print_and_read, _seeds(theory, THEORIES, 10)))) == 10


@pytest.mark.parametrize("theory", THEORIES)
def test_letters_and_spellings_change_no_verdict(theory: str) -> None:
    assert reword(_seeds(theory, THEORIES, 1)[0]) != "unread"


def test_no_slip_of_the_pen_crashes_the_reader() -> None:
    assert {"read", "unread"} <= set(map(damage, range(200)))


def test_no_edited_case_is_both_proved_and_refuted() -> None:
    assert {"proved", "refuted"} <= set(map(mutate, range(16)))


def test_a_prover_that_proves_everything_is_caught(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(duel, "_proof", lambda goal, facts, effort: assume(goal))
    with pytest.raises(duel.Disagreement, match="proved, but"):
        for seed in range(2, 20):
            prover_against_evaluator(seed)
